package shuffle

import (
	"encoding/binary"
	"errors"
	"hash/crc32"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// A run file is blocks of chunks, then one block that is its index.
//
//	block   stored size, plain size, CRC-32C of both and of the content (4 bytes each), content;
//	        compressed with S2 if the sizes differ
//	chunk   key length, length of the values with two flags, [count], [order, index], key, values
//	index   the start that all keys share, then seek points: key, order, index, offset of a block
//
// All other numbers are varints.
const (
	// layout seeds the checksums. Raise it with any change to runs or to the
	// encoding of values: a run from another build is then made again, not misread.
	layout = 1

	blockBytes  = 64 << 10
	blockHeader = 12
	// maxBlockBytes is far above the largest record with its sort key.
	maxBlockBytes = 8 * record.MaxBytes
	// maxSeekKey bounds the keys in indexes and samples.
	maxSeekKey = 1 << 10

	hasCount    = 1
	hasPosition = 2
	flagBits    = 2
)

// ErrDamaged means that a run is gone or is not what its writer wrote.
var ErrDamaged = errors.New("the run is missing or corrupt")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(parts ...[]byte) uint32 {
	sum := uint32(layout)
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli, part)
	}
	return sum
}

// appendHeader writes all of c but its key and values. runOrder is the order that goes unsaid.
func (c *chunk) appendHeader(dst []byte, runOrder int64) []byte {
	lengthAndFlags := uint64(len(c.Values)) << flagBits
	if c.count != 1 {
		lengthAndFlags |= hasCount
	}
	if c.order != runOrder || c.index != 0 {
		lengthAndFlags |= hasPosition
	}
	dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(len(c.Key))), lengthAndFlags)
	if lengthAndFlags&hasCount != 0 {
		dst = binary.AppendUvarint(dst, uint64(c.count))
	}
	if lengthAndFlags&hasPosition != 0 {
		dst = binary.AppendUvarint(binary.AppendUvarint(dst, uint64(c.order)), uint64(c.index))
	}
	return dst
}

// decode reads the chunk at block[at:] and returns the offset after it.
func (c *chunk) decode(block []byte, at int, runOrder int64) int {
	keyLen, at := record.Uvarint(block, at)
	lengthAndFlags, at := record.Uvarint(block, at)
	count, order, index := uint64(1), uint64(runOrder), uint64(0)
	if lengthAndFlags&hasCount != 0 {
		count, at = record.Uvarint(block, at)
	}
	if lengthAndFlags&hasPosition != 0 {
		order, at = record.Uvarint(block, at)
		index, at = record.Uvarint(block, at)
	}
	keyEnd := at + int(keyLen)
	end := keyEnd + int(lengthAndFlags>>flagBits)
	c.Key, c.Values = block[at:keyEnd], block[keyEnd:end]
	c.count, c.order, c.index = int64(count), int64(order), int64(index)
	return end
}

func (c *chunk) position() protocol.Position {
	return protocol.Position{Key: c.Key, Order: c.order, Index: c.index}
}

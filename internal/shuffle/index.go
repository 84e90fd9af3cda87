package shuffle

import (
	"encoding/binary"
	"sort"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// seekPoint says that the records from offset on are those from Position on.
type seekPoint struct {
	protocol.Position
	offset int64
}

func appendBytes(dst, b []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(b))), b...)
}

func decodeBytes(data []byte, at int) ([]byte, int) {
	n, at := record.Uvarint(data, at)
	return data[at : at+int(n)], at + int(n)
}

func (p seekPoint) appendTo(dst []byte) []byte {
	dst = appendBytes(dst, p.Key)
	for _, n := range []int64{p.Order, p.Index, p.offset} {
		dst = binary.AppendUvarint(dst, uint64(n))
	}
	return dst
}

func decodeSeekPoint(data []byte, at int) (seekPoint, int) {
	key, at := decodeBytes(data, at)
	order, at := record.Uvarint(data, at)
	nth, at := record.Uvarint(data, at)
	offset, at := record.Uvarint(data, at)
	return seekPoint{protocol.Position{Key: key, Order: int64(order), Index: int64(nth)}, int64(offset)}, at
}

// runIndex is the last block of a run, made ready for binary search.
type runIndex struct {
	data []byte
	// common is the start that all of the run's keys share.
	common []byte
	// starts are the offsets of the seek points in data.
	starts []uint32
}

func parseIndex(data []byte) *runIndex {
	common, at := decodeBytes(data, 0)
	x := &runIndex{data: data, common: common}
	for at < len(data) {
		x.starts = append(x.starts, uint32(at))
		_, at = decodeSeekPoint(data, at)
	}
	return x
}

func (x *runIndex) bytes() int { return len(x.data) + 4*len(x.starts) }

func (x *runIndex) point(i int) seekPoint {
	p, _ := decodeSeekPoint(x.data, int(x.starts[i]))
	return p
}

// stretch is the blocks of a run that hold a range.
type stretch struct {
	from, to int64
	// lastSeek is the offset of the last seek point before the range's end.
	lastSeek int64
	// No reader of another range needs the bytes from ownFrom to ownTo.
	ownFrom, ownTo int64
}

// locate finds a range in a run whose blocks end at an offset.
func (x *runIndex) locate(within protocol.Range, end int64) stretch {
	// The points from first up to last lie in the range.
	first, exact := sort.Find(len(x.starts), func(i int) int { return within.From.Compare(x.point(i).Position) })
	last := len(x.starts)
	if !within.Open {
		last = sort.Search(last, func(i int) bool { return x.point(i).Compare(within.To) >= 0 })
	}
	offset := func(i int) int64 {
		switch i {
		case -1:
			return 0
		case len(x.starts):
			return end
		}
		return x.point(i).offset
	}
	s := stretch{from: offset(first - 1), to: offset(last), lastSeek: offset(last - 1), ownFrom: offset(first), ownTo: end}
	if exact && first < last {
		s.from = s.ownFrom
	}
	if within.From.Compare(protocol.Position{}) == 0 {
		s.ownFrom = 0
	}
	if !within.Open {
		s.ownTo = s.lastSeek
	}
	return s
}

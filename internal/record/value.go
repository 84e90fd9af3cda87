package record

import (
	"encoding/binary"
	"math/bits"
)

// Between the mapper and the reducer a value starts with a varint. An even one
// is twice the length of the text that follows. An odd one has one of these
// tags in its low bits and the named argument above them.
const (
	tagNumber = 1 // scale; the coefficient follows, zigzag-encoded
	tagTally  = 3 // how many values were combined into the value that follows
	tagAbsent = 5
	tagKeyed  = 7 // length of the record's own key, which follows, then its value
	tagRepeat = 9 // how many more times the value that follows was emitted
	tagBits   = 4
	tagMask   = 1<<tagBits - 1
)

// Value is a decoded value. Its slices point into the encoded bytes.
type Value struct {
	// Text is nil if the value is absent or IsNumber.
	Text []byte
	// Key is the key as emitted, if the record is sorted under another.
	Key      []byte
	Coef     int64
	Count    int64
	Repeats  int64
	Scale    int32
	IsNumber bool
}

// Uvarint is binary.Uvarint for bytes that we wrote and checksummed, small
// enough to be inlined. It returns the offset after the number.
func Uvarint(data []byte, at int) (uint64, int) {
	var x uint64
	for shift := uint(0); ; shift += 7 {
		b := data[at]
		at++
		x |= uint64(b&0x7f) << (shift & 63)
		if b < 0x80 {
			return x, at
		}
	}
}

// coefficient reads a zigzag varint with no branch on its length, which
// varies too much from one number to the next to be predicted.
func coefficient(data []byte, at int) (int64, int) {
	var x uint64
	if word := Load8(data[at:]); word&highBits != highBits {
		size := bits.TrailingZeros64(^word&highBits) + 1
		word &= ^uint64(0) >> (64 - size)
		word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
		word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
		x, at = word&0x0fffffff|word>>32<<28, at+size/8
	} else {
		x, at = Uvarint(data, at)
	}
	return int64(x>>1) ^ -int64(x&1), at
}

const highBits = 0x8080808080808080

// Load8 returns b's first eight bytes, little-endian. Those past len(b) are unspecified.
func Load8(b []byte) uint64 {
	if cap(b) >= 8 {
		return binary.LittleEndian.Uint64(b[:8])
	}
	var padded [8]byte
	copy(padded[:], b)
	return binary.LittleEndian.Uint64(padded[:])
}

// Decode reads the value at data[at:] and returns the offset after it.
func (v *Value) Decode(data []byte, at int) int {
	v.Key, v.Count, v.Repeats = nil, 1, 0
	for {
		var head uint64
		head, at = Uvarint(data, at)
		if head&1 == 0 {
			end := at + int(head>>1)
			v.Text, v.IsNumber = data[at:end], false
			return end
		}
		switch arg := int(head >> tagBits); head & tagMask {
		case tagNumber:
			v.Text, v.IsNumber, v.Scale = nil, true, int32(arg)
			v.Coef, at = coefficient(data, at)
			return at
		case tagAbsent:
			v.Text, v.IsNumber = nil, false
			return at
		case tagTally:
			v.Count = int64(arg)
		case tagRepeat:
			v.Repeats = int64(arg)
		default:
			v.Key, at = data[at:at+arg], at+arg
		}
	}
}

// SmallInt returns the value of a batch's record if that is an integer that
// encodes to one byte. Otherwise it returns some small number and false.
func SmallInt(data []byte, p Pair) (int64, bool) {
	both := binary.LittleEndian.Uint16(data[p.KeyEnd : p.KeyEnd+2])
	return int64(both >> 9), both&0x81ff == tagNumber
}

// SkipValue returns the offset after the value at data[at:].
func SkipValue(data []byte, at int) int {
	switch word := Load8(data[at:]); {
	case word&0x81 == 0:
		return at + 1 + int(byte(word)>>1)
	case byte(word) == tagAbsent:
		return at + 1
	case word&(0x80|tagMask) == tagNumber && ^word&highBits>>8 != 0:
		return at + 2 + bits.TrailingZeros64(^word&highBits>>8)/8
	}
	var v Value
	return v.Decode(data, at)
}

// SkipValues returns the offset after the n values at data[at:].
func SkipValues(data []byte, at, n int) int {
	for range n {
		at = SkipValue(data, at)
	}
	return at
}

// AppendText encodes text, where nil is an absent value.
func AppendText(dst, text []byte) []byte {
	if text == nil {
		return append(dst, tagAbsent)
	}
	return append(binary.AppendUvarint(dst, uint64(len(text))<<1), text...)
}

// AppendNumber encodes coef / 10^scale.
func AppendNumber(dst []byte, coef int64, scale int32) []byte {
	return binary.AppendVarint(binary.AppendUvarint(dst, uint64(scale)<<tagBits|tagNumber), coef)
}

// AppendTally says that the value appended next stands for count values.
func AppendTally(dst []byte, count int64) []byte {
	return binary.AppendUvarint(dst, uint64(count)<<tagBits|tagTally)
}

// AppendRepeats says that the value appended next was emitted that many more times.
func AppendRepeats(dst []byte, repeats int64) []byte {
	return binary.AppendUvarint(dst, uint64(repeats)<<tagBits|tagRepeat)
}

// AppendKey says that the value appended next was emitted under key.
func AppendKey(dst, key []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(key))<<tagBits|tagKeyed), key...)
}

package record

import (
	"encoding/binary"
	"math/bits"
)

// Between the mapper and the reducer a value starts with a varint. An even one
// is twice the length of the text that follows. An odd one has one of these
// tags in its low bits and the named argument above them.
const (
	tagNumber = 1 // one less than the bytes of the coefficient that follows, little-endian
	tagTally  = 3 // how many values were combined into the value that follows
	tagAbsent = 5
	tagKeyed  = 7  // length of the record's own key, which follows, then its value
	tagRepeat = 9  // how many more times the value that follows was emitted
	tagScale  = 11 // scale of the number that follows, unless that is 0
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

// coefficient returns the signed number in the lowest 1+more bytes of word.
func coefficient(word uint64, more int) int64 {
	unused := (56 - 8*more) & 63
	return int64(word<<unused) >> unused
}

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
	v.Key, v.Count, v.Repeats, v.Scale = nil, 1, 0, 0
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
			v.Text, v.IsNumber, v.Coef = nil, true, coefficient(Load8(data[at:]), arg)
			return at + 1 + arg
		case tagScale:
			v.Scale = int32(arg)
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

// Int returns the value of a batch's record if that is an integer. Otherwise it returns some number and false.
func Int(data []byte, p Pair) (int64, bool) {
	value := (*[9]byte)(data[p.KeyEnd : p.KeyEnd+9])
	return coefficient(binary.LittleEndian.Uint64(value[1:]), int(value[0]>>tagBits)), value[0]&tagMask == tagNumber
}

// valueSizes holds the size of a value by its first byte, or 0 if that does not tell.
var valueSizes = func() (sizes [256]uint8) {
	for length := range uint8(64) {
		sizes[length<<1] = 1 + length
	}
	for more := range uint8(8) {
		sizes[more<<tagBits|tagNumber] = 2 + more
	}
	sizes[tagAbsent] = 1
	return sizes
}()

// SkipValue returns the offset after the value at data[at:].
func SkipValue(data []byte, at int) int {
	if size := valueSizes[data[at]]; size != 0 {
		return at + int(size)
	}
	return skipByDecoding(data, at)
}

func skipByDecoding(data []byte, at int) int {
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
	if scale != 0 {
		dst = binary.AppendUvarint(dst, uint64(scale)<<tagBits|tagScale)
	}
	more := bits.Len64(uint64(coef^coef>>63)) / 8
	return binary.LittleEndian.AppendUint64(append(dst, byte(more<<tagBits|tagNumber)), uint64(coef))[:len(dst)+2+more]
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

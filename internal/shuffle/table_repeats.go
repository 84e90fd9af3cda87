package shuffle

import (
	"encoding/binary"

	"github.com/evenfold/evenfold/internal/record"
)

// A user's combiner cannot be folded into the table, but it is mostly fed one
// value again and again, such as a count of 1. Counting those repeats keeps
// the values in order and spares sorting them.

const (
	maxPackedValue = 7
	// unpackable equals no packed value, since an encoded value is never empty.
	unpackable = 0
)

// packValue returns a short encoded value as a word, with its length in the top byte.
func packValue(data []byte, p record.Pair) int64 {
	n := p.End - p.KeyEnd
	if n > maxPackedValue {
		return unpackable
	}
	return int64(binary.LittleEndian.Uint64(data[p.KeyEnd:p.KeyEnd+8])&shortMasks[n].low | uint64(n)<<56)
}

func (t *table) countRepeats(data []byte, start uint32, pairs []record.Pair) {
	slots, keys, offsets := t.slots, t.keys[:len(pairs)], t.offsets[:len(pairs)]
	for i, p := range pairs {
		packed := packValue(data, p)
		if s := atHome(slots, keys[i], offsets[i]); s != nil && s.coef == packed {
			s.tally += oneValue
		} else {
			t.countRepeat(keys[i], offsets[i], data[start:p.KeyEnd], data[p.KeyEnd:p.End], packed)
		}
		start = p.End
	}
}

func (t *table) countRepeat(k tableKey, offset uint32, key, value []byte, packed int64) {
	s := t.find(k, offset, key, 0)
	if s.key.high != 0 && s.coef == packed {
		s.tally += oneValue
		return
	}
	t.misses++
	t.emit(s)
	if packed == unpackable || len(key) >= maxLongKey {
		record.EmitEncoded(t.out, key, value)
		return
	}
	if s.key.high == 0 {
		t.claim(s, k, key)
	}
	s.coef, s.tally = packed, oneValue
}

func (t *table) emitRepeats(key []byte, s *slot) {
	t.value = t.value[:0]
	if repeats := int64(s.tally/oneValue) - 1; repeats > 0 {
		t.value = record.AppendRepeats(t.value, repeats)
	}
	end := len(t.value) + int(s.coef>>56)
	t.value = binary.LittleEndian.AppendUint64(t.value, uint64(s.coef))
	record.EmitEncoded(t.out, key, t.value[:end])
}

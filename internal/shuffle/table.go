package shuffle

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/evenfold/evenfold/internal/record"
)

// table folds the numbers of equal keys before they reach the sort buffer. It
// is open-addressed, and holds keys of up to 15 bytes in its slots.
type table struct {
	op record.Op
	// out takes the totals, and the records that the table cannot hold.
	out      *record.Emitter
	memory   *[2]slab
	maxSlots int

	slots []slot
	// side is the slab that holds the slots.
	side     int
	used     int
	longKeys []byte
	// seen counts the records since the table was last empty.
	seen int
}

// tableKey is a short key with its length plus one in the top byte, or else a
// long key's hash, then its mark, length and offset in longKeys.
type tableKey struct{ low, high uint64 }

type slot struct {
	key  tableKey
	coef int64
	// tally is the number of values, above a low byte that holds their scale.
	tally uint64
}

const (
	slotBytes   = 32
	maxShortKey = 15
	maxLongKey  = 1 << 12
	longMark    = 0xff << 56
	firstSlots  = 1 << 13
	growth      = 4
	// trialKeys is the size from which a table that is hardly ever hit gives up.
	trialKeys = 1 << 15
)

func newTable(op record.Op, out *record.Emitter, memory *[2]slab, limit int) *table {
	t := &table{op: op, out: out, memory: memory, maxSlots: 1 << bits.Len(uint(max(limit/slotBytes/2, 2*probeBatch)))}
	t.allocate(min(firstSlots, t.maxSlots))
	return t
}

func (t *table) allocate(slots int) {
	t.side = 1 - t.side
	t.slots = view[slot](t.memory[t.side].take(slots*slotBytes), slots)
	clear(t.slots)
}

func (k tableKey) hash() uint64 {
	if k.high >= longMark {
		return k.low
	}
	high, low := bits.Mul64(k.low^0x9e3779b97f4a7c15, k.high^0xd1b54a32d192ed03)
	return high ^ low
}

// shortMasks keeps the first n bytes of two words.
var shortMasks = func() (masks [maxShortKey + 1]tableKey) {
	for n := range masks {
		masks[n] = tableKey{1<<(8*min(n, 8)) - 1, 1<<(8*max(n-8, 0)) - 1}
	}
	return masks
}()

// probeBatch is how many slots are fetched from memory together.
const probeBatch = 128

// add folds a batch in, and reports whether the table is still worth its cost.
func (t *table) add(batch *record.Batch) (pays bool) {
	pays = true
	var start uint32
	for pairs := batch.Pairs; len(pairs) > 0; {
		n := min(len(pairs), probeBatch)
		t.addSome(batch.Data, start, pairs[:n])
		start, pairs = pairs[n-1].End, pairs[n:]
		if t.used*2 >= len(t.slots) && len(t.slots) < t.maxSlots {
			t.grow()
		} else if t.used*2 >= len(t.slots) || len(t.longKeys) >= t.maxSlots*slotBytes/2 {
			pays = t.seen >= 2*t.used
			t.drain()
		}
	}
	return pays && (t.used < trialKeys || t.seen-t.used >= t.used/8)
}

func (t *table) addSome(data []byte, first uint32, pairs []record.Pair) {
	var keys [probeBatch]tableKey
	var offsets [probeBatch]uint32
	slots, mask := t.slots, uint32(len(t.slots)-1)
	start := first
	for i, p := range pairs {
		var k tableKey
		if n := p.KeyEnd - start; n <= maxShortKey {
			words := (*[16]byte)(data[start : start+16])
			k.low = binary.LittleEndian.Uint64(words[:]) & shortMasks[n].low
			k.high = binary.LittleEndian.Uint64(words[8:])&shortMasks[n].high | uint64(n+1)<<56
		} else {
			k = tableKey{xxhash.Sum64(data[start:p.KeyEnd]), longMark | uint64(min(n, maxLongKey))<<32}
		}
		keys[i%probeBatch], offsets[i%probeBatch] = k, uint32(k.hash())&mask*slotBytes
		start = p.End
	}
	prefetch(t.memory[t.side].bytes, offsets[:len(pairs)], slotBytes)

	adds, counts := t.op == record.Sum || t.op == record.Mean, t.op == record.Count
	start = first
	for i, p := range pairs {
		k, home := keys[i%probeBatch], offsets[i%probeBatch]/slotBytes
		s := &slots[home]
		if s.key != k && s.key.high != 0 {
			s = &slots[(home+1)&mask]
		}
		// Nearly always the key is known and its value a small integer or none.
		if small, ok := record.SmallInt(data, p); s.key == k && k.high < longMark && byte(s.tally) == 0 && (counts || adds && ok) {
			if sum, fits := record.AddInts(s.coef, small); fits {
				s.coef = sum
				s.tally += 1 << 8
				start = p.End
				continue
			}
		}
		t.addAny(k, home, data[start:p.KeyEnd], data[p.KeyEnd:p.End])
		start = p.End
	}
	t.seen += len(pairs)
}

// addAny folds in any record. Numbers of different scales get a slot each, and
// meet when the buffer is sorted.
func (t *table) addAny(k tableKey, home uint32, key, value []byte) {
	var v record.Value
	if t.op != record.Count {
		v.Decode(value, 0)
	}
	if len(key) >= maxLongKey || t.op != record.Count && !v.IsNumber {
		record.EmitEncoded(t.out, key, value)
		return
	}
	s := t.find(k, home, key, byte(v.Scale))
	switch sum, fits := record.AddInts(s.coef, v.Coef); {
	case s.key.high == 0:
		if k.high >= longMark {
			k.high |= uint64(len(t.longKeys))
			t.longKeys = append(t.longKeys, key...)
		}
		*s = slot{k, v.Coef, uint64(v.Scale)}
		t.used++
	case t.op == record.Min:
		s.coef = min(s.coef, v.Coef)
	case t.op == record.Max:
		s.coef = max(s.coef, v.Coef)
	case fits:
		s.coef = sum
	default:
		t.emit(s)
		s.coef, s.tally = v.Coef, uint64(v.Scale)
	}
	s.tally += 1 << 8
}

// find returns the key's slot, or the empty one where it belongs.
func (t *table) find(k tableKey, home uint32, key []byte, scale byte) *slot {
	for i := int(home); ; i = (i + 1) & (len(t.slots) - 1) {
		s := &t.slots[i]
		if s.key.high == 0 {
			return s
		}
		if s.key.low != k.low || byte(s.tally) != scale {
			continue
		}
		if k.high < longMark && s.key.high == k.high || k.high >= longMark && s.key.high>>32 == k.high>>32 && bytes.Equal(t.longKey(s.key), key) {
			return s
		}
	}
}

func (t *table) longKey(k tableKey) []byte {
	return t.longKeys[uint32(k.high):][:k.high>>32&0xffff]
}

func (t *table) grow() {
	old := t.slots
	t.allocate(min(len(old)*growth, t.maxSlots))
	mask := uint64(len(t.slots) - 1)
	// Frequent keys came first and so sit at home. Moving those at home first keeps it that way.
	for _, atHome := range []bool{true, false} {
		for i := range old {
			s := &old[i]
			if s.key.high == 0 {
				continue
			}
			at := s.key.hash() & mask
			if (int(at)&(len(old)-1) == i) != atHome {
				continue
			}
			for t.slots[at].key.high != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = *s
		}
	}
}

func (t *table) emit(s *slot) {
	var short [16]byte
	binary.LittleEndian.PutUint64(short[:], s.key.low)
	binary.LittleEndian.PutUint64(short[8:], s.key.high)
	var key []byte
	if s.key.high >= longMark {
		key = t.longKey(s.key)
	} else {
		key = short[:short[15]-1]
	}
	total := record.Total{Op: t.op, Values: int64(s.tally >> 8)}
	number := record.Number{Coef: s.coef, Scale: int32(byte(s.tally))}
	if t.op == record.Count {
		number = record.Number{}
	}
	record.EmitNumber(t.out, key, number, total.Tally())
}

// drain emits every total and empties the table.
func (t *table) drain() {
	if t.used == 0 {
		return
	}
	for i := range t.slots {
		if s := &t.slots[i]; s.key.high != 0 {
			t.emit(s)
			*s = slot{}
		}
	}
	t.used, t.seen, t.longKeys = 0, 0, t.longKeys[:0]
}

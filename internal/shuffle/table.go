package shuffle

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/evenfold/evenfold/internal/record"
)

// table combines the values of equal keys before they reach the sort buffer. It
// is open-addressed, and holds keys of up to 15 bytes in its slots. It folds
// numbers if it has an op, and otherwise counts the repeats of a key's last value.
type table struct {
	op record.Op
	// out takes the totals, and the records that the table cannot hold.
	out      *record.Emitter
	memory   *tableMemory
	maxSlots int

	slots []slot
	// side is the slab that holds the slots.
	side     int
	used     int
	longKeys []byte
	// Of the records seen since the table was last empty, misses did not fold into another.
	seen, misses int

	// keys and offsets, of their home slots, belong to the records being probed.
	keys     [probeBatch]tableKey
	offsets  [probeBatch]uint32
	shortKey [16]byte
	value    []byte
}

// tableKey is a short key with its length plus one in the top byte, or else a
// long key's hash, then its mark, length and offset in longKeys.
type tableKey struct{ low, high uint64 }

type slot struct {
	key tableKey
	// coef is the total, or the packed value that is being repeated.
	coef int64
	// tally is the number of values, above a low byte that holds their scale.
	tally uint64
}

const (
	slotBytes   = 32
	oneValue    = 1 << 8
	maxShortKey = 15
	maxLongKey  = 1 << 12
	longMark    = 0xff << 56
	firstSlots  = 1 << 13
	growth      = 4
	// trialKeys is the number of misses from which a table that is hardly ever hit gives up.
	trialKeys = 1 << 15
)

func newTable(op record.Op, out *record.Emitter, memory *tableMemory, limit int) *table {
	t := &table{op: op, out: out, memory: memory, maxSlots: 1 << bits.Len(uint(max(limit/slotBytes/2, 2*probeBatch)))}
	t.allocate(min(firstSlots, t.maxSlots))
	return t
}

func (t *table) allocate(slots int) {
	t.side = 1 - t.side
	t.slots = view[slot](t.memory.slots[t.side].take(slots*slotBytes), slots)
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
		t.locate(batch.Data, start, pairs[:n])
		if t.op == record.NoOp {
			t.countRepeats(batch.Data, start, pairs[:n])
		} else {
			t.foldNumbers(batch.Data, start, pairs[:n])
		}
		t.seen += n
		start, pairs = pairs[n-1].End, pairs[n:]
		if t.used*2 >= len(t.slots) && len(t.slots) < t.maxSlots {
			t.grow()
		} else if t.used*2 >= len(t.slots) || len(t.longKeys) >= t.maxLongKeyBytes() {
			pays = t.seen >= 2*t.misses
			t.drain()
		}
	}
	// Among k equally likely keys, the first m misses come with about m²/2k hits.
	// So this asks whether all the keys would fit, long before the table is full.
	capacity := t.maxSlots / 2
	return pays && (t.misses < trialKeys || 2*capacity*(t.seen-t.misses) >= t.misses*min(t.misses, capacity))
}

// locate works out where the records belong, and starts fetching those slots.
func (t *table) locate(data []byte, start uint32, pairs []record.Pair) {
	mask := uint32(len(t.slots) - 1)
	keys, offsets := t.keys[:len(pairs)], t.offsets[:len(pairs)]
	var longest uint32
	for i, p := range pairs {
		var k tableKey
		if n := p.KeyEnd - start; n <= maxShortKey {
			words := (*[16]byte)(data[start : start+16])
			k.low = binary.LittleEndian.Uint64(words[:]) & shortMasks[n].low
			k.high = binary.LittleEndian.Uint64(words[8:])&shortMasks[n].high | uint64(n+1)<<56
		} else {
			k = tableKey{xxhash.Sum64(data[start:p.KeyEnd]), longMark | uint64(min(n, maxLongKey))<<32}
			longest = max(longest, n)
		}
		keys[i], offsets[i] = k, uint32(k.hash())&mask*slotBytes
		start = p.End
	}
	prefetch(t.memory.slots[t.side].bytes, offsets, 1)
	if longest > 0 {
		t.fetchLongKeys(keys, int(min(longest, maxPrefetchSpan)))
	}
}

// fetchLongKeys fetches the stored keys that these will be compared with.
func (t *table) fetchLongKeys(keys []tableKey, span int) {
	var stored [probeBatch]uint32
	found := stored[:0]
	for i, k := range keys {
		if k.high < longMark {
			continue
		}
		at := int(t.offsets[i] / slotBytes)
		for t.slots[at].key.low != k.low && t.slots[at].key.high != 0 {
			at = (at + 1) & (len(t.slots) - 1)
		}
		if s := t.slots[at].key; s.high >= longMark {
			found = append(found, uint32(s.high))
		}
	}
	touch(t.longKeys, found, span)
}

// atHome returns the slot of a short key that sits where its hash points, as frequent ones do.
func atHome(slots []slot, k tableKey, offset uint32) *slot {
	if s := &slots[offset/slotBytes]; s.key == k && k.high < longMark {
		return s
	}
	return nil
}

// claim gives a key the empty slot s.
func (t *table) claim(s *slot, k tableKey, key []byte) {
	if k.high >= longMark {
		if t.longKeys == nil {
			t.longKeys = t.memory.longKeys.take(t.maxLongKeyBytes() + probeBatch*maxLongKey)[:0]
		}
		k.high |= uint64(len(t.longKeys))
		t.longKeys = append(t.longKeys, key...)
	}
	s.key = k
	t.used++
}

// find returns the key's slot, or the empty one where it belongs.
func (t *table) find(k tableKey, offset uint32, key []byte, scale byte) *slot {
	for i := int(offset / slotBytes); ; i = (i + 1) & (len(t.slots) - 1) {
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

func (t *table) maxLongKeyBytes() int { return t.maxSlots * slotBytes / 2 }

func (t *table) longKey(k tableKey) []byte {
	return t.longKeys[uint32(k.high):][:k.high>>32&0xffff]
}

func (t *table) grow() {
	old := t.slots
	t.allocate(min(len(old)*growth, t.maxSlots))
	mask := uint64(len(t.slots) - 1)
	// Frequent keys came first and so sit at home. Moving those at home first keeps it that way.
	for _, first := range []bool{true, false} {
		for i := range old {
			s := &old[i]
			if s.key.high == 0 {
				continue
			}
			at := s.key.hash() & mask
			if (int(at)&(len(old)-1) == i) != first {
				continue
			}
			for t.slots[at].key.high != 0 {
				at = (at + 1) & mask
			}
			t.slots[at] = *s
		}
	}
}

// emit passes on what s holds, and leaves it holding nothing.
func (t *table) emit(s *slot) {
	if s.tally < oneValue {
		return
	}
	key := t.shortKey[:]
	if s.key.high >= longMark {
		key = t.longKey(s.key)
	} else {
		binary.LittleEndian.PutUint64(key, s.key.low)
		binary.LittleEndian.PutUint64(key[8:], s.key.high)
		key = key[:key[15]-1]
	}
	if t.op == record.NoOp {
		t.emitRepeats(key, s)
	} else {
		t.emitTotal(key, s)
	}
	s.tally %= oneValue
}

// drain emits every total and empties the table.
func (t *table) drain() {
	for i := 0; i < len(t.slots) && t.used > 0; i++ {
		if s := &t.slots[i]; s.key.high != 0 {
			t.emit(s)
			*s = slot{}
			t.used--
		}
	}
	t.seen, t.misses, t.longKeys = 0, 0, t.longKeys[:0]
}

package shuffle

import (
	"bytes"
	"encoding/binary"

	"github.com/evenfold/evenfold/internal/record"
)

// buffer holds records until they are sorted. Each is its two lengths, its key
// and its value; sorting takes its entries from the room after the last one.
type buffer struct {
	memory *slab
	limit  int
	arena  []byte
	count  int
	// common is the start that all keys share.
	common []byte
	sorter radixSorter
}

const (
	recordHeader = 8
	// recordOverhead covers the header and two entries, since the sort is not in place.
	recordOverhead = recordHeader + 2*entryBytes
	// slack is for aligning the entries and reading the last key as whole words.
	slack = 32
	// firstArena spares a small task the whole buffer.
	firstArena = 1 << 20
)

// add appends the records of a batch from index first on, as many as fit, and
// returns the index after them. An empty buffer takes one record of any size.
func (b *buffer) add(batch *record.Batch, first int) int {
	var start uint32
	if first > 0 {
		start = batch.Pairs[first-1].End
	}
	pairs := batch.Pairs[first:]
	used := len(b.arena) + b.count*2*entryBytes
	need := func(n int) int { return used + int(pairs[n-1].End-start) + n*recordOverhead }
	n := len(pairs)
	for n > 0 && need(n) > b.limit && b.count+n > 1 {
		n--
	}
	if n == 0 {
		return first
	}
	b.reserve(need(n))

	at, arena, data := len(b.arena), b.arena[:cap(b.arena)], batch.Data
	if b.count == 0 {
		b.common = append(b.common[:0], data[start:min(pairs[0].KeyEnd, start+maxSeekKey)]...)
	}
	for _, p := range pairs[:n] {
		binary.LittleEndian.PutUint64(arena[at:], uint64(p.KeyEnd-start)|uint64(p.End-start)<<32)
		at += recordHeader
		at += moveShort(arena[at:], data[start:p.End])
		if key := data[start:p.KeyEnd]; len(b.common) > 0 && !bytes.HasPrefix(key, b.common) {
			b.common = b.common[:commonPrefix(b.common, key)]
		}
		start = p.End
	}
	b.arena, b.count = arena[:at], b.count+n
	return first + n
}

const (
	shortMove       = 16
	maxPrefetchSpan = 256
)

// moveShort is copy into a dst with room to spare, without a call for a short src.
func moveShort(dst, src []byte) int {
	if len(src) > shortMove || cap(src) < shortMove || len(dst) < shortMove {
		return copy(dst, src)
	}
	*(*[shortMove]byte)(dst) = [shortMove]byte(src[:shortMove])
	return len(src)
}

func (b *buffer) reserve(need int) {
	if need+slack <= cap(b.arena) {
		return
	}
	size := max(need, b.limit)
	if need <= firstArena {
		size = min(size, firstArena)
	}
	b.arena = append(b.memory.take(size + slack)[:0], b.arena...)
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

// sort returns the records in order and empties the buffer. They are valid until the next add.
func (b *buffer) sort() *Sorted {
	arena := b.arena[:cap(b.arena)]
	room := view[entry](arena[(len(b.arena)+entryBytes-1)&^(entryBytes-1):], 2*b.count)
	entries, depth := room[:b.count], len(b.common)
	at := uint32(0)
	for i := range entries {
		lengths := binary.LittleEndian.Uint64(arena[at:])
		at += recordHeader
		entries[i] = entry{keyWord(arena[at:at+uint32(lengths)], depth), at, uint32(lengths)}
		at += uint32(lengths >> 32)
	}
	b.sorter.arena, b.sorter.entries, b.sorter.spare = arena, entries, room[b.count:]
	b.sorter.sort(depth)
	// moveShort reads past the end of a short key or value.
	span := min(len(b.arena)/b.count+shortMove/2, maxPrefetchSpan)
	b.arena, b.count = b.arena[:0], 0
	return &Sorted{arena: arena[:at], entries: entries, span: span}
}

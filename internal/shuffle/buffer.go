package shuffle

import (
	"bytes"

	"github.com/evenfold/evenfold/internal/record"
)

// buffer holds records until they are sorted. Their bytes fill its room from the
// front and their entries from the back. Sorting moves the entries in between.
type buffer struct {
	memory *slab
	limit  int
	room   []byte
	// used is the length of the records, and count their number.
	used, count int
	// common is the start that all keys share. An entry's word follows it, but
	// the first stale entries were made while it was longer.
	common []byte
	stale  int
	sorter radixSorter
}

const (
	// recordOverhead is two entries, since the sort is not in place.
	recordOverhead = 2 * entryBytes
	// slack is for aligning the entries and reading the last record as whole words.
	slack = 64
	// firstRoom spares a small task the whole buffer.
	firstRoom = 1 << 20
)

// entries returns the last n entries of the room, which run from the newest record to the oldest.
func (b *buffer) entries(n int) []entry { return view[entry](b.room[len(b.room)-n*entryBytes:], n) }

// add appends the records of a batch from index first on, as many as fit, and
// returns the index after them. An empty buffer takes one record of any size.
func (b *buffer) add(batch *record.Batch, first int) int {
	var start uint32
	if first > 0 {
		start = batch.Pairs[first-1].End
	}
	pairs := batch.Pairs[first:]
	need := func(n int) int { return b.used + int(pairs[n-1].End-start) + (b.count+n)*recordOverhead }
	n := len(pairs)
	for n > 0 && need(n) > b.limit && b.count+n > 1 {
		n--
	}
	if n == 0 {
		return first
	}
	b.reserve(need(n))
	if b.count == 0 {
		b.common = append(b.common[:0], batch.Data[start:min(pairs[0].KeyEnd, start+maxSeekKey)]...)
	}
	b.addEntries(batch.Data, start, pairs[:n])
	b.used += copy(b.room[b.used:], batch.Data[start:pairs[n-1].End])
	b.count += n
	return first + n
}

func (b *buffer) addEntries(data []byte, start uint32, pairs []record.Pair) {
	entries, moved := b.entries(b.count + len(pairs))[:len(pairs)], uint32(b.used)-start
	depth, head, mask := b.commonHead()
	for i, p := range pairs {
		key := data[start:p.KeyEnd]
		if len(key) < depth || record.Load8(key)&mask != head || depth > 8 && !bytes.HasPrefix(key, b.common) {
			b.common, b.stale = b.common[:commonPrefix(b.common, key)], b.count+i
			depth, head, mask = b.commonHead()
		}
		entries[len(pairs)-1-i] = entry{keyWord(key, depth), start + moved, uint32(len(key))}
		start = p.End
	}
}

// commonHead returns the length of the common start, and its first word under a mask.
func (b *buffer) commonHead() (depth int, head, mask uint64) {
	mask = shortMasks[min(len(b.common), 8)].low
	return len(b.common), record.Load8(b.common) & mask, mask
}

func (b *buffer) reserve(need int) {
	if need+slack <= len(b.room) {
		return
	}
	size := max(need, b.limit)
	if need <= firstRoom {
		size = min(size, firstRoom)
	}
	records, entries := b.room[:b.used], b.entries(b.count)
	b.room = b.memory.take((size + slack + entryBytes - 1) &^ (entryBytes - 1))
	copy(b.room, records)
	copy(b.entries(b.count), entries)
}

func commonPrefix(a, b []byte) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}

const maxPrefetchSpan = 256

// sort returns the records in order and empties the buffer. They are valid until the next add.
func (b *buffer) sort() *Sorted {
	both, depth := b.entries(2*b.count), len(b.common)
	entries, newestFirst := both[:b.count], both[b.count:]
	b.sorter.arena = b.room
	for i := b.count - b.stale; i < b.count; i++ {
		newestFirst[i].word = keyWord(b.sorter.key(newestFirst[i]), depth)
	}
	b.sorter.sort(entries, newestFirst, depth)
	// moveShort reads past the end of a short key or value.
	sorted := &Sorted{arena: b.room[:b.used], entries: entries, span: min(b.used/b.count+shortMove, maxPrefetchSpan)}
	b.used, b.count, b.stale = 0, 0, 0
	return sorted
}

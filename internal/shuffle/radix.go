package shuffle

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/evenfold/evenfold/internal/record"
)

// entry stands for a buffered record while sorting.
type entry struct {
	// word is eight bytes of the key, from the depth that sorting has reached.
	word   uint64
	at     uint32
	keyLen uint32
}

const entryBytes = 16

// keyWord returns key[depth:depth+8], padded with zeros, as a number that sorts like it.
func keyWord(key []byte, depth int) uint64 {
	rest := key[min(depth, len(key)):]
	return bits.ReverseBytes64(record.Load8(rest)) &^ (^uint64(0) >> (8 * uint(min(len(rest), 8))))
}

const (
	insertionSortMax = 24
	// cachedEntries fit in the processor's own cache, with their spare room.
	cachedEntries = 1 << 15
	// tailBatch keys are fetched at once, tailSpan bytes of each.
	tailBatch = 64
	tailSpan  = 32
)

// radixSorter is a stable radix sort that starts at the most significant bits.
type radixSorter struct {
	arena          []byte
	entries, spare []entry
	// pending stands in for recursion, whose depth the keys would decide.
	pending []bucket
	// small buckets wait to be sorted together, so that the tails of their keys,
	// which lie all over the arena, can be fetched together.
	small  []bucket
	tails  []uint32
	counts [2]histogram
}

// bucket is a stretch of entries whose keys agree before depth.
type bucket struct{ from, to, depth int }

func (s *radixSorter) key(e entry) []byte { return s.arena[e.at : e.at+e.keyLen] }

// sort fills entries with those of newestFirst, in order, and uses up the
// latter. Their words are loaded from depth.
func (s *radixSorter) sort(entries, newestFirst []entry, depth int) {
	s.entries, s.spare = entries, newestFirst
	if s.cameInOrder(newestFirst, depth) {
		copy(entries, newestFirst)
		slices.Reverse(entries)
		return
	}
	first, _ := pickDigit(varyingBits(newestFirst), len(entries))
	starts := count(&s.counts[0], newestFirst, &first)
	for _, e := range slices.Backward(newestFirst) {
		entries[starts.take(first.of(e.word))] = e
	}
	s.scheduleParts(bucket{0, len(entries), depth}, starts[:1<<first.bits])
	for len(s.pending) > 0 {
		b := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		entries := s.entries[b.from:b.to]
		switch varying := varyingBits(entries); {
		case varying == 0:
			s.descend(b)
		case len(entries) <= cachedEntries:
			s.sortByTwoDigits(b, varying)
		default:
			high, _ := pickDigit(varying, len(entries))
			s.scheduleParts(b, s.sortByDigit(entries, high))
		}
	}
	s.sortSmall()
}

// cameInOrder holds for sorted input, and for what most combiners write.
func (s *radixSorter) cameInOrder(newestFirst []entry, depth int) bool {
	for i := len(newestFirst) - 1; i > 0; i-- {
		if s.less(newestFirst[i-1], newestFirst[i], depth) {
			return false
		}
	}
	return true
}

func varyingBits(entries []entry) (varying uint64) {
	first := entries[0].word
	for i := range entries {
		varying |= entries[i].word ^ first
	}
	return varying
}

// scheduleParts takes the places within b at which its parts end.
func (s *radixSorter) scheduleParts(b bucket, ends []uint32) {
	from := b.from
	for _, end := range ends {
		to := b.from + int(end)
		if to-from > 1 {
			s.schedule(bucket{from, to, b.depth})
		}
		from = to
	}
}

// sortByTwoDigits takes the lower digit first. That second pass costs less than
// the mispredicted branches of sorting the many tiny buckets that one would leave.
func (s *radixSorter) sortByTwoDigits(b bucket, varying uint64) {
	entries := s.entries[b.from:b.to]
	high, varying := pickDigit(varying, len(entries))
	low, varying := pickDigit(varying, len(entries))
	spare := s.spare[:len(entries)]
	scatter(spare, entries, &low, count(&s.counts[0], entries, &low))
	scatter(entries, spare, &high, count(&s.counts[1], spare, &high))
	tied := func(i int) bool { return (entries[i].word^entries[i-1].word)&^varying == 0 }
	for to := nextUnsettled(entries, 1, varying, b.depth); to < len(entries); to = nextUnsettled(entries, to+1, varying, b.depth) {
		from := to
		for from > 0 && tied(from) {
			from--
		}
		for to < len(entries) && tied(to) {
			to++
		}
		s.schedule(bucket{b.from + from, b.from + to, b.depth})
	}
}

// nextUnsettled returns the first entry from i on that ties with the one before
// but for the unsorted bits, and is not known to have the same key. Repeated
// keys come too irregularly for a branch of their own.
func nextUnsettled(entries []entry, i int, unsorted uint64, depth int) int {
	for ; i < len(entries); i++ {
		a, b := entries[i-1], entries[i]
		goesOn := uint64(depth+8-int(b.keyLen)) >> 63
		differs := a.word ^ b.word | uint64(a.keyLen^b.keyLen) | goesOn
		if isZero((a.word^b.word)&^unsorted) > isZero(differs) {
			break
		}
	}
	return i
}

// isZero returns 1 or 0 without a branch.
func isZero(x uint64) uint64 {
	_, borrow := bits.Sub64(x, 1, 0)
	return borrow
}

func (s *radixSorter) schedule(b bucket) {
	if b.to-b.from > insertionSortMax {
		s.pending = append(s.pending, b)
		return
	}
	for _, e := range s.entries[b.from:b.to] {
		if int(e.keyLen) > b.depth+8 {
			s.tails = append(s.tails, e.at+uint32(b.depth)+8)
		}
	}
	if s.small = append(s.small, b); len(s.small)+len(s.tails) >= tailBatch {
		s.sortSmall()
	}
}

func (s *radixSorter) sortSmall() {
	prefetch(s.arena, s.tails, tailSpan)
	for _, b := range s.small {
		s.insertionSort(b)
	}
	s.small, s.tails = s.small[:0], s.tails[:0]
}

func (s *radixSorter) insertionSort(b bucket) {
	entries := s.entries[b.from:b.to]
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0 && s.less(e, entries[j-1], b.depth); j-- {
			entries[j] = entries[j-1]
		}
		entries[j] = e
	}
}

// less compares two entries whose words are loaded from depth.
func (s *radixSorter) less(a, b entry, depth int) bool {
	return a.word < b.word || a.word == b.word && s.tailLess(a, b, depth+8)
}

// tailLess compares two keys that agree up to depth, where they are that long.
func (s *radixSorter) tailLess(a, b entry, depth int) bool {
	if int(min(a.keyLen, b.keyLen)) <= depth {
		return a.keyLen < b.keyLen
	}
	return bytes.Compare(s.key(a)[depth:], s.key(b)[depth:]) < 0
}

// descend handles a bucket whose words are all equal. The keys that end within
// the word come first, shortest first; the others go on to their next word.
func (s *radixSorter) descend(b bucket) {
	const goesOn = 9
	entries := s.entries[b.from:b.to]
	var lengths uint
	for i := range entries {
		entries[i].word = uint64(min(int(entries[i].keyLen)-b.depth, goesOn))
		lengths |= 1 << entries[i].word
	}
	if bits.OnesCount(lengths) > 1 {
		b.from += int(s.sortByDigit(entries, digit{masks: [3]uint64{15}, bits: 4})[goesOn-1])
	} else if lengths != 1<<goesOn {
		return
	}
	b.depth += 8
	for some := range slices.Chunk(s.entries[b.from:b.to], tailBatch) {
		var words [tailBatch]uint32
		for i, e := range some {
			words[i] = e.at + uint32(b.depth)
		}
		prefetch(s.arena, words[:len(some)], 8)
		for i, e := range some {
			some[i].word = keyWord(s.key(e), b.depth)
		}
	}
	s.schedule(b)
}

// sortByDigit returns where each value of d ends.
func (s *radixSorter) sortByDigit(entries []entry, d digit) []uint32 {
	scatter(s.spare, entries, &d, count(&s.counts[0], entries, &d))
	copy(entries, s.spare)
	return s.counts[0][:1<<d.bits]
}

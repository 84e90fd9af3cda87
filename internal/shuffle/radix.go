package shuffle

import (
	"bytes"
	"math/bits"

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
	maxDigitBits     = 12
)

// radixSorter is a stable most-significant-digit radix sort.
type radixSorter struct {
	arena          []byte
	entries, spare []entry
	// pending stands in for recursion, whose depth the keys would decide.
	pending []bucket
	counts  [1 << maxDigitBits]uint32
}

// bucket is a stretch of entries whose keys agree before depth.
type bucket struct{ from, to, depth int }

func (s *radixSorter) key(e entry) []byte { return s.arena[e.at : e.at+e.keyLen] }

// sort orders entries whose words are loaded from depth.
func (s *radixSorter) sort(depth int) {
	s.schedule(bucket{0, len(s.entries), depth})
	for len(s.pending) > 0 {
		b := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		entries := s.entries[b.from:b.to]
		var varying uint64
		first := entries[0].word
		for i := range entries {
			varying |= entries[i].word ^ first
		}
		if varying == 0 {
			s.descend(b)
			continue
		}
		from := b.from
		for _, end := range s.scatter(entries, pickDigit(varying, len(entries))) {
			if to := b.from + int(end); to-from > 1 {
				s.schedule(bucket{from, to, b.depth})
			}
			from = b.from + int(end)
		}
	}
}

func (s *radixSorter) schedule(b bucket) {
	if b.to-b.from > insertionSortMax {
		s.pending = append(s.pending, b)
		return
	}
	entries := s.entries[b.from:b.to]
	for i := 1; i < len(entries); i++ {
		e, j := entries[i], i
		for ; j > 0; j-- {
			before := entries[j-1]
			if e.word > before.word || e.word == before.word && !s.tailLess(e, before, b.depth+8) {
				break
			}
			entries[j] = before
		}
		entries[j] = e
	}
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
		b.from += int(s.scatter(entries, digit{masks: [3]uint64{15}, bits: 4})[goesOn-1])
	} else if lengths != 1<<goesOn {
		return
	}
	b.depth += 8
	for i := b.from; i < b.to; i++ {
		s.entries[i].word = keyWord(s.key(s.entries[i]), b.depth)
	}
	s.schedule(b)
}

// digit gathers bits from up to three bytes of a word. Text uses few of a
// byte's bits, so one pass sorts by two letters or three decimal digits.
type digit struct {
	shifts [3]uint8
	masks  [3]uint64
	bits   int
}

func pickDigit(varying uint64, entries int) digit {
	var d digit
	var lows, widths [3]int
	budget := min(maxDigitBits, bits.Len(uint(entries))+1)
	for i := 0; i < 3 && varying != 0 && d.bits < budget; i++ {
		top := bits.Len64(varying)
		widths[i] = min((top-1)%8+1, budget-d.bits)
		lows[i] = top - widths[i]
		varying &= 1<<lows[i] - 1
		d.bits += widths[i]
	}
	below := d.bits
	for i, width := range widths {
		below -= width
		d.shifts[i], d.masks[i] = uint8(lows[i]-below), (1<<width-1)<<below
	}
	return d
}

// scatter sorts entries by d and returns where each of its values ends.
func (s *radixSorter) scatter(entries []entry, d digit) []uint32 {
	s0, s1, s2 := d.shifts[0]&63, d.shifts[1]&63, d.shifts[2]&63
	m0, m1, m2 := d.masks[0], d.masks[1], d.masks[2]
	of := func(word uint64) uint64 {
		return (word>>s0&m0 | word>>s1&m1 | word>>s2&m2) & (1<<maxDigitBits - 1)
	}
	counts := s.counts[:1<<d.bits]
	clear(counts)
	for i := range entries {
		s.counts[of(entries[i].word)]++
	}
	var start uint32
	for i, n := range counts {
		counts[i], start = start, start+n
	}
	spare := s.spare[:len(entries)]
	for _, e := range entries {
		next := &s.counts[of(e.word)]
		spare[*next] = e
		*next++
	}
	copy(entries, spare)
	return counts
}

package shuffle

import (
	"bytes"

	"github.com/evenfold/evenfold/internal/record"
)

// chunk is some of one key's values, with the position of the first.
type chunk struct {
	record.Chunk
	count        int64
	order, index int64
}

// bytes is the size of the chunk's records, about that of the same records as lines.
func (c *chunk) bytes() int64 { return c.count*int64(len(c.Key)+1) + int64(len(c.Values)) }

// Sorted is a full buffer, in order. It is a record.Source.
type Sorted struct {
	arena   []byte
	entries []entry
	// fold, if set, combines the values of a chunk.
	fold Fold

	// span is how much of a record is worth prefetching.
	span int

	next      int
	chunk     chunk
	continues bool
	values    []byte
}

// Next returns the next chunk.
func (s *Sorted) Next() *record.Chunk {
	if !s.advance() {
		return nil
	}
	return &s.chunk.Chunk
}

// Err is always nil.
func (s *Sorted) Err() error { return nil }

func (s *Sorted) record(e entry) []byte {
	return s.arena[e.at:record.SkipValue(s.arena, int(e.at+e.keyLen))]
}

func (s *Sorted) advance() bool {
	if s.next == len(s.entries) {
		return false
	}
	c := &s.chunk
	if c.index += c.count; !s.continues {
		c.index = 0
	}
	first := s.take()
	whole := s.record(first)
	c.Key, c.Values, c.count = whole[:first.keyLen], whole[first.keyLen:], 1
	for s.continues = s.nextHasKey(first); s.continues && len(c.Values) < blockBytes; s.continues = s.nextHasKey(first) {
		if c.count++; c.count == 2 {
			s.values = append(s.values[:0], c.Values...)
		}
		s.values = append(s.values, s.record(s.take())[first.keyLen:]...)
		c.Values = s.values
	}
	if c.count > 1 && s.fold != nil {
		c.Values, c.count = s.fold(c.Values)
	}
	return true
}

// nextHasKey relies on equal keys having been through the same steps of the
// sort, which leaves them the same word.
func (s *Sorted) nextHasKey(of entry) bool {
	if s.next == len(s.entries) {
		return false
	}
	e := s.entries[s.next]
	return e.word == of.word && e.keyLen == of.keyLen &&
		bytes.Equal(s.arena[e.at:e.at+e.keyLen], s.arena[of.at:of.at+of.keyLen])
}

// Records lie all over the arena, so they are fetched well before their turn.
const (
	prefetchAhead = 48
	prefetchBatch = 8
)

func (s *Sorted) take() entry {
	if s.next%prefetchBatch == 0 {
		s.prefetch()
	}
	s.next++
	return s.entries[s.next-1]
}

func (s *Sorted) prefetch() {
	if from := s.next + prefetchAhead; from+prefetchBatch <= len(s.entries) {
		var offsets [prefetchBatch]uint32
		for i := range offsets {
			offsets[i] = s.entries[from+i].at
		}
		prefetch(s.arena, offsets[:], s.span)
	}
}

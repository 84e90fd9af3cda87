package protocol

import (
	"bytes"
	"cmp"
)

// Run is a stored file of records sorted by key.
type Run struct {
	URI string
	// Size is the length of the file, whose last IndexSize bytes are its index.
	Size, IndexSize int64
	// FileBytes, if set, divides it into files of that size, named URI.0, URI.1 and so on.
	FileBytes int64
	// Input is the job input that all of its records came from.
	Input int
	// Order places the run's records in input order among those of other runs.
	Order   int64
	Records int64
	// Bytes is the size of its records before compression.
	Bytes int64
	// Span, for the run of a merge task, is the range that the task read.
	Span *Range
}

// Position is a place in the total order of the map output: by sort key, then
// by input order. With only Key set it lies before all of that key's records.
type Position struct {
	Key []byte
	// Order is that of the map task's run which first held the record.
	Order int64
	// Index counts the key's earlier records in that run.
	Index int64
}

// Compare orders positions.
func (p Position) Compare(q Position) int {
	return cmp.Or(bytes.Compare(p.Key, q.Key), cmp.Compare(p.Order, q.Order), cmp.Compare(p.Index, q.Index))
}

// Range holds the records from From up to but not including To, or all the rest if Open.
type Range struct {
	From, To Position
	Open     bool
}

// Intersect returns the records that are in both ranges, and whether there can be any.
func (r Range) Intersect(s Range) (Range, bool) {
	if s.From.Compare(r.From) > 0 {
		r.From = s.From
	}
	if r.Open || !s.Open && s.To.Compare(r.To) < 0 {
		r.To, r.Open = s.To, s.Open
	}
	return r, r.Open || r.From.Compare(r.To) < 0
}

// Segment is a stretch of a task's input. A task takes its segments in order.
type Segment struct {
	// Ranges selects records from the task's runs: one range for all of them,
	// or in a join one for each input.
	Ranges []Range
	// Pieces, in place of Ranges, are the runs that piece tasks wrote for one
	// hot key. They go through the merge step.
	Pieces []Run
}

// Sample is a record that stands for its neighbours in a run.
type Sample struct {
	Position
	Input int
	// GroupLen is the length of the start of Key that names its group.
	GroupLen int
	// Label is the group's key as the mapper wrote it, if Key does not show that.
	Label []byte
	// Inexact says that Key is only the start of a very long key.
	Inexact bool
	// A run is sampled every 2^Step units of weight. The sample would also be
	// taken at every coarser step up to 2^Level.
	Step, Level uint8
}

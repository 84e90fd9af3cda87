// Package shuffle carries records from mappers to reducers: it combines and
// sorts them, writes them as runs, and merges slices of runs.
package shuffle

import (
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/record"
)

// SortOptions configure a Sorter.
type SortOptions struct {
	Scheme *partition.Scheme
	// Limit is the size of the buffer, and TableLimit that of the table's slots.
	Limit, TableLimit int
	// Op, if set, folds numbers in a table ahead of the buffer. The table takes
	// each value for one of the mapper's, so none may carry a tally.
	Op record.Op
	// Repeats, in place of Op, has the table count a value that comes again for
	// its key. The buffer then suits a record.Group, but not a run.
	Repeats bool
	// Fold, if set, combines values after the sort.
	Fold Fold
	// Spill takes the buffer each time it is full.
	Spill func(*Sorted) error
}

// Sorter is the record.Sink that sorts encoded records. When it spills depends
// only on the records and the options.
type Sorter struct {
	options SortOptions
	buffer  buffer
	table   *table
	// bypass is the number of records still to go round a table that did not pay.
	bypass int
	keyed  record.Batch
}

// bypassRecords makes the next trial of the table cost about a hundredth of the time between.
const bypassRecords = 256 * trialKeys

// hugeBatch is the size from which a batch holds a record that the table could only copy.
const hugeBatch = 1 << 20

// NewSorter returns a Sorter that works in memory.
func NewSorter(memory *Memory, options SortOptions) *Sorter {
	s := &Sorter{options: options, buffer: buffer{memory: &memory.records, limit: options.Limit}}
	if options.Op != record.NoOp || options.Repeats {
		s.table = newTable(options.Op, record.NewEmitter(record.SinkFunc(s.store), record.Encoded), &memory.table, options.TableLimit)
	}
	return s
}

// Write takes a batch.
func (s *Sorter) Write(batch *record.Batch) error {
	if s.table == nil || s.bypass > 0 || len(batch.Data) > hugeBatch && s.options.Op != record.NoOp {
		s.bypass -= len(batch.Pairs)
		return s.store(batch)
	}
	if s.table.add(batch) {
		return record.Check(s.table.out)
	}
	s.bypass = bypassRecords
	return s.drainTable()
}

func (s *Sorter) drainTable() error {
	s.table.drain()
	return record.Flush(s.table.out)
}

func (s *Sorter) store(batch *record.Batch) error {
	if !s.options.Scheme.Plain() {
		if err := s.makeSortKeys(batch); err != nil {
			return err
		}
		batch = &s.keyed
	}
	for next := s.buffer.add(batch, 0); next < len(batch.Pairs); next = s.buffer.add(batch, next) {
		if err := s.spill(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Sorter) makeSortKeys(batch *record.Batch) (err error) {
	data, pairs := s.keyed.Data[:0], s.keyed.Pairs[:0]
	var start uint32
	for _, p := range batch.Pairs {
		var keyEnd int
		if data, keyEnd, err = s.options.Scheme.Append(data, batch.Data[start:p.KeyEnd], batch.Data[p.KeyEnd:p.End]); err != nil {
			return err
		}
		pairs, start = append(pairs, record.Pair{KeyEnd: uint32(keyEnd), End: uint32(len(data))}), p.End
	}
	s.keyed = record.Batch{Data: data, Pairs: pairs}
	return nil
}

func (s *Sorter) spill() error {
	if s.buffer.count == 0 {
		return nil
	}
	sorted := s.buffer.sort()
	sorted.fold = s.options.Fold
	return s.options.Spill(sorted)
}

// Close spills what is left.
func (s *Sorter) Close() error {
	if s.table != nil {
		if err := s.drainTable(); err != nil {
			return err
		}
	}
	return s.spill()
}

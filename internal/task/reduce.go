package task

import (
	"cmp"
	"slices"

	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/reducers"
	"github.com/evenfold/evenfold/internal/shuffle"
	"github.com/evenfold/evenfold/internal/step"
)

// read passes use the groups in some ranges of some runs, and counts them as the task's input.
func (a *attempt) read(runs []protocol.Run, ranges []protocol.Range, scheme *partition.Scheme, use func(*record.Groups) error) error {
	reader := a.source.Read(a.ctx, runs, ranges, a.task.Meter)
	defer reader.Close()
	err := use(record.NewGroups(reader, scheme.Grouping()))
	a.result.InputBytes += reader.Bytes
	a.result.InputRecords += reader.Records
	if len(runs) > 0 && !a.shares(runs[0].Input) {
		a.spending = append(a.spending, reader.Slices...)
	}
	return cmp.Or(reader.Err(), err)
}

// shares reports whether other tasks read some of the same records of an input,
// as the pieces of a join do on the side that is not divided.
func (a *attempt) shares(input int) bool {
	return slices.ContainsFunc(a.task.Task.Segments, func(s protocol.Segment) bool {
		if len(s.Ranges) < 2 {
			return false
		}
		own, other := s.Ranges[input], s.Ranges[1-input]
		return own.From.Compare(other.From) < 0 || own.To.Compare(other.To) > 0
	})
}

// rangesOf returns the ranges that the segments hold for one input of a join, or for all (0).
func rangesOf(segments []protocol.Segment, input int) []protocol.Range {
	ranges := make([]protocol.Range, len(segments))
	for i, s := range segments {
		ranges[i] = s.Ranges[input]
	}
	return ranges
}

func isMerged(s protocol.Segment) bool { return len(s.Ranges) == 0 }

// reduce takes the task's segments through the reducer, stopping for the merge step at each hot key.
func (a *attempt) reduce(out *record.Emitter) error {
	if a.spec.ReduceStep().Builtin == "join" {
		return a.join(out)
	}
	reducer, err := a.lookup(a.spec.ReduceStep())
	if err != nil {
		return err
	}
	segments := a.task.Task.Segments
	merges := slices.ContainsFunc(segments, isMerged)
	for {
		n := slices.IndexFunc(segments, isMerged)
		if n < 0 {
			n = len(segments)
		}
		err := a.read(a.task.Task.Runs, rangesOf(segments[:n], 0), a.scheme, func(in *record.Groups) error {
			// A reducer with no input still runs, but not once for each gap between hot keys.
			if merges && in.Empty() {
				return nil
			}
			return reducer.Final(in, out)
		})
		if err != nil || n == len(segments) {
			return err
		}
		if err := a.mergePieces(segments[n].Pieces, out); err != nil {
			return err
		}
		segments = segments[n+1:]
	}
}

func (a *attempt) mergePieces(pieces []protocol.Run, out *record.Emitter) error {
	merge, scheme, err := a.merger()
	if err != nil {
		return err
	}
	return a.read(pieces, []protocol.Range{{Open: true}}, scheme, func(in *record.Groups) error { return merge.Final(in, out) })
}

func (a *attempt) merger() (reducers.Builtin, *partition.Scheme, error) {
	merge, err := a.lookup(mergeStep(a.spec))
	if err != nil {
		return merge, nil, err
	}
	scheme, err := partition.ForPieces(a.spec, mergeStep(a.spec))
	return merge, scheme, err
}

func (a *attempt) runPiece() error {
	merge, scheme, err := a.merger()
	if err != nil {
		return err
	}
	partial := merge.Partial
	if a.spec.Reducer.IsUserCode() {
		partial = step.UserPass(a.ctx, a.pieceTask(), a.spec.ReduceStep(), step.Combining)
	}
	options := shuffle.SortOptions{Scheme: scheme, Limit: int(a.task.Task.BufferBytes), Spill: func(sorted *shuffle.Sorted) error {
		run := a.nextRun(0)
		err := shuffle.WriteRun(a.ctx, a.store, &run, sorted, nil)
		a.result.Runs = append(a.result.Runs, run)
		return err
	}}
	return a.sort(&a.memory[0], options, merge.Layout, func(out *record.Emitter) error {
		return a.read(a.task.Task.Runs, rangesOf(a.task.Task.Segments, 0), a.scheme, func(in *record.Groups) error { return partial(in, out) })
	})
}

// pieceTask has the key of a command's output end after the group fields, so
// that "key TAB total" reaches the merge step with its value.
func (a *attempt) pieceTask() *step.Task {
	t, spec, key := *a.task, *a.spec, a.spec.KeyLayout()
	if key.Separator == "\t" {
		key.Fields = key.GroupFields
	}
	t.Spec, spec.Key = &spec, &key
	return &t
}

func (a *attempt) join(out *record.Emitter) error {
	t := a.task.Task
	join, err := reducers.NewJoin(a.spec.Reducer.Args["type"])
	if err != nil {
		return err
	}
	var runs [2][]protocol.Run
	for _, run := range t.Runs {
		runs[run.Input] = append(runs[run.Input], run)
	}
	firstRanges := rangesOf(t.Segments, 0)
	join.Separator, join.MemoryBytes = a.spec.KeyLayout().Separator, int(t.BufferBytes/2)
	join.Reread = func(sortKey []byte, use func(*record.Groups) error) error {
		group := protocol.Range{From: protocol.Position{Key: sortKey}, To: protocol.Position{Key: a.scheme.After(sortKey)}}
		var ranges []protocol.Range
		for _, r := range firstRanges {
			if both, overlaps := r.Intersect(group); overlaps {
				ranges = append(ranges, both)
			}
		}
		reader := a.source.Read(a.ctx, runs[0], ranges, new(protocol.Meter))
		defer reader.Close()
		return use(record.NewGroups(reader, a.scheme.Grouping()))
	}
	return a.read(runs[0], firstRanges, a.scheme, func(first *record.Groups) error {
		return a.read(runs[1], rangesOf(t.Segments, 1), a.scheme, func(second *record.Groups) error {
			return join.Run(first, second, out)
		})
	})
}

func (a *attempt) runMerge() error {
	t := a.task.Task
	reader := a.source.Read(a.ctx, t.Runs, t.Segments[0].Ranges, a.task.Meter)
	defer reader.Close()
	if len(t.Runs) == 0 {
		return nil
	}
	run := a.nextRun(t.Runs[0].Input)
	run.Order, run.Span = t.Runs[0].Order, &t.Segments[0].Ranges[0]
	err := shuffle.CopyRun(a.ctx, a.store, &run, reader, t.InputBytes)
	if run.Records > 0 {
		a.result.Runs = []protocol.Run{run}
	}
	a.result.InputBytes, a.result.InputRecords = reader.Bytes, reader.Records
	a.spending = reader.Slices
	return err
}

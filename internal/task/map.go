package task

import (
	"io"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/shuffle"
	"github.com/evenfold/evenfold/internal/step"
)

func (a *attempt) runMap(part io.Writer) (err error) {
	if a.spec.MapOnly() {
		err = a.writePart(part, a.mapSplit)
	} else {
		err = a.mapToRuns()
	}
	a.result.InputBytes, a.result.InputRecords = a.task.Counters[job.InputBytes], a.task.Counters[job.InputRecords]
	return err
}

func (a *attempt) mapSplit(out *record.Emitter) error {
	err := step.Map(a.ctx, a.task, out)
	a.task.Counters[job.MapOutputRecords] += record.Emitted(out)
	return err
}

func (a *attempt) mapToRuns() error {
	reducer, err := a.lookup(a.spec.ReduceStep())
	if err != nil {
		return err
	}
	combiner, err := a.combiner(reducer)
	if err != nil {
		return err
	}
	options := shuffle.SortOptions{Scheme: a.scheme, Limit: int(a.task.Task.BufferBytes), TableLimit: a.tableBytes(), Op: combiner.Op, Spill: a.writeMapRun}
	layout := reducer.Layout
	switch {
	case combiner.Op != record.NoOp:
		options.Fold, layout = shuffle.FoldNumbers(combiner.Op), combiner.Layout
	case combiner.Distinct:
		options.Fold = shuffle.FoldDistinct()
	case combiner.Combine != nil:
		grouping := options.Limit / 2
		options.Limit -= grouping
		return a.sort(&a.memory[1], options, layout, func(out *record.Emitter) error {
			return a.mapThrough(combiner.Combine, grouping, out)
		})
	}
	return a.sort(&a.memory[0], options, layout, a.mapSplit)
}

func (a *attempt) tableBytes() int { return int(a.task.Task.BufferBytes / 3) }

// mapThrough groups the mapper's records a buffer at a time for a combiner. The
// combiner may change keys, so what it writes to out is sorted afresh.
func (a *attempt) mapThrough(combine record.Pass, limit int, out *record.Emitter) error {
	options := shuffle.SortOptions{Scheme: partition.Verbatim(), Limit: limit, TableLimit: a.tableBytes(), Repeats: true, Spill: func(sorted *shuffle.Sorted) error {
		return combine(record.NewGroups(sorted, record.Grouping{}), out)
	}}
	return a.sort(&a.memory[0], options, record.Encoded, a.mapSplit)
}

// sort takes what produce emits through a Sorter.
func (a *attempt) sort(memory *shuffle.Memory, options shuffle.SortOptions, layout record.Layout, produce func(*record.Emitter) error) error {
	sorter := shuffle.NewSorter(memory, options)
	_, err := a.emit(sorter, layout, func(out *record.Emitter) error {
		if check := options.Scheme.KeyCheck(); check != nil {
			record.CheckKeys(out, check)
		}
		return produce(out)
	})
	if err != nil {
		return err
	}
	return sorter.Close()
}

func (a *attempt) writeMapRun(sorted *shuffle.Sorted) error {
	t := a.task.Task
	run := a.nextRun(t.Split.Input)
	sampler := shuffle.NewSampler(run, a.scheme.Grouping(), cut.RecordWeight(a.spec), cut.SamplesPerRun(a.spec, t.Maps))
	if err := shuffle.WriteRun(a.ctx, a.store, &run, sorted, sampler); err != nil {
		return err
	}
	a.result.Runs = append(a.result.Runs, run)
	a.result.Samples = append(a.result.Samples, sampler.Samples()...)
	a.task.Counters[job.ShuffleRecords] += run.Records
	a.task.Counters[job.ShuffleBytes] += run.Bytes
	return nil
}

// Package task runs one attempt at a task: it wires the steps, the shuffle and
// the formats together.
package task

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/shuffle"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
)

// ErrRunDamaged means that a run that a task reads is missing or corrupt.
var ErrRunDamaged = shuffle.ErrDamaged

// Reaper deletes used-up scratch for the Runners of one process.
type Reaper = shuffle.Reaper

// BufferBytes returns the sort buffer for a worker with that much memory. The
// rest is for the combining table, uploads and the user's code.
func BufferBytes(memory int64) int64 {
	// The buffer is addressed in 32 bits, and gains little past this.
	const most = 2 << 30
	return min(memory*3/8, most)
}

// Runner runs the tasks of one slot, one at a time.
type Runner struct {
	spec   *job.Spec
	store  store.Store
	host   step.Host
	scheme *partition.Scheme
	source *shuffle.Source
	// memory[1] is for the sort after a combiner that is a step of its own.
	memory [2]shuffle.Memory
	// sorted says that the last task used memory.
	sorted bool
	// collectedAt is how much the process had allocated at the last collectGarbage.
	collectedAt uint64
	// spent is what only the last task needed of local runs.
	spent  []shuffle.Slice
	reaper *Reaper
}

// NewRunner returns a Runner for a job that has passed Check.
func NewRunner(spec *job.Spec, st store.Store, reaper *Reaper, host step.Host) (*Runner, error) {
	scheme, err := newScheme(spec, host.Funcs)
	return &Runner{spec: spec, store: st, reaper: reaper, host: host, scheme: scheme, source: shuffle.NewSource(st)}, err
}

func newScheme(spec *job.Spec, funcs step.Funcs) (*partition.Scheme, error) {
	var custom partition.Func
	if spec.Strategy() == job.Custom {
		var err error
		if custom, err = step.Partitioner(funcs, spec.Partitioner.Function); err != nil {
			return nil, err
		}
	}
	return partition.New(spec, custom)
}

// attempt is a task being run.
type attempt struct {
	*Runner
	ctx    context.Context
	task   *step.Task
	result protocol.Result
	// spending becomes spent if the attempt succeeds.
	spending []shuffle.Slice
}

// Run runs a task. A task that makes a part writes it to part.
func (r *Runner) Run(ctx context.Context, t protocol.Task, part io.Writer, meter *protocol.Meter) (_ protocol.Result, err error) {
	defer step.Recover(&err)
	counters := job.Counters{}
	a := &attempt{
		Runner: r, ctx: ctx, result: protocol.Result{Counters: counters},
		task: &step.Task{Spec: r.spec, Store: r.store, Host: r.host, Task: t, Meter: meter, Counters: counters},
	}
	r.release(ctx, t.Kind == protocol.Map || t.Kind == protocol.Piece)
	switch t.Kind {
	case protocol.Map:
		err = a.runMap(part)
	case protocol.Merge:
		err = a.runMerge()
	case protocol.Piece:
		err = a.runPiece()
	case protocol.Reduce:
		err = a.writePart(part, a.reduce)
	default:
		err = fmt.Errorf("unknown kind of task %q", t.Kind)
	}
	if err == nil {
		r.spent = a.spending
	}
	return a.result, err
}

// release frees what the last task held and the next does not need. That a next
// task has come means that the last one's result has been taken.
func (r *Runner) release(ctx context.Context, sorts bool) {
	r.reaper.Spend(ctx, r.store, r.spent)
	if r.sorted && !sorts {
		r.memory = [2]shuffle.Memory{}
		debug.FreeOSMemory()
	} else {
		r.collectGarbage()
	}
	r.spent, r.sorted = nil, sorts
}

const mostGarbage = 16 << 20

// collectGarbage does not leave it to the runtime, which would wait until there
// is as much garbage as there are buffers.
func (r *Runner) collectGarbage() {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	if allocated := sample[0].Value.Uint64(); allocated-r.collectedAt > mostGarbage {
		runtime.GC()
		r.collectedAt = allocated
	}
}

// emit runs produce with an Emitter on sink, and returns how many records it wrote.
func (a *attempt) emit(sink record.Sink, layout record.Layout, produce func(*record.Emitter) error) (int64, error) {
	out := record.NewEmitter(record.SinkFunc(func(b *record.Batch) error {
		a.task.Meter.Beats.Add(1)
		return cmp.Or(sink.Write(b), a.ctx.Err())
	}), layout)
	if err := produce(out); err != nil {
		return 0, err
	}
	record.AddCounters(out, a.task.Counters)
	return record.Emitted(out), record.Flush(out)
}

func (a *attempt) writePart(part io.Writer, produce func(*record.Emitter) error) error {
	output, err := step.NewOutput(a.task, part)
	if err != nil {
		return err
	}
	if a.result.OutputRecords, err = a.emit(output, record.Lines, produce); err != nil {
		return err
	}
	a.task.Counters[job.OutputRecords] += a.result.OutputRecords
	return output.Close()
}

// A local run is divided into files, which can be deleted as they are reduced.
const (
	filesPerBuffer = 48
	leastFileBytes = 32 << 10
)

// nextRun names the task's next run. Its order follows the task's number, then its own.
func (a *attempt) nextRun(input int) protocol.Run {
	const runBits = 24
	n := len(a.result.Runs)
	run := protocol.Run{
		URI: fmt.Sprintf("%srun-%d", a.task.Task.Scratch, n), Input: input, Order: int64(a.task.Task.Index)<<runBits | int64(n),
	}
	if !a.store.Remote(run.URI) {
		run.FileBytes = max(a.task.Task.BufferBytes/filesPerBuffer, leastFileBytes)
	}
	return run
}

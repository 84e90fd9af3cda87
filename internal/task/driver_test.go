package task_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
	"pgregory.net/rapid"
)

// driver runs a job's tasks one after the other, with no tracker.
type driver struct {
	spec        job.Spec
	funcs       step.Funcs
	bufferBytes int64
	options     cut.Options
	// remote makes the store claim to be remote, so that runs are compressed.
	remote bool
	// afterMaps may tamper with the runs.
	afterMaps func([]protocol.Run)
}

type outcome struct {
	parts    []string
	plan     *cut.Plan
	results  []protocol.Result
	counters job.Counters
	skew     job.Skew
	// scratchLeft is the size of the map tasks' runs after the last task.
	scratchLeft int64
}

func (o outcome) lines() []string { return splitLines(strings.Join(o.parts, "")) }

func splitLines(text string) []string {
	lines := strings.Split(text, "\n")
	return lines[:len(lines)-1]
}

// loads returns the input bytes of the tasks of one kind.
func (o outcome) loads(kind protocol.Kind) (loads []int64) {
	for i, t := range o.plan.Tasks {
		if t.Kind == kind {
			loads = append(loads, o.results[i].InputBytes)
		}
	}
	return loads
}

func (o outcome) imbalance() float64 {
	return float64(o.skew.LargestInputBytes) / float64(o.skew.MeanInputBytes)
}

type remoteStore struct{ store.Store }

func (remoteStore) Remote(string) bool { return true }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (d driver) mustRun(t rapid.TB, inputs ...[]string) outcome {
	t.Helper()
	o, err := d.run(t, inputs...)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// run runs the job on inputs, each given as its lines.
func (d driver) run(t rapid.TB, inputs ...[]string) (outcome, error) {
	dir := must(os.MkdirTemp("", "evenfold-task"))
	defer os.RemoveAll(dir)
	spec := d.spec
	spec.Inputs, spec.Output.URI = nil, filepath.Join(dir, "out")
	for i, lines := range inputs {
		path := filepath.Join(dir, fmt.Sprint("input-", i))
		if err := os.WriteFile(path, []byte(strings.Join(append(slices.Clone(lines), ""), "\n")), 0o600); err != nil {
			t.Fatal(err)
		}
		spec.Inputs = append(spec.Inputs, job.Input{URI: path, Format: job.Text})
	}
	st := must(store.New(job.Storage{}, nil))
	if d.remote {
		st = remoteStore{st}
	}
	if err := task.Check(&spec, d.funcs); err != nil {
		return outcome{}, err
	}
	return d.runTasks(&spec, st, dir)
}

func (d driver) runTasks(spec *job.Spec, st store.Store, dir string) (o outcome, err error) {
	ctx := context.Background()
	var reaper task.Reaper
	runner := must(task.NewRunner(spec, st, &reaper, step.Host{Funcs: d.funcs, WorkDir: dir, Env: os.Environ()}))
	splits := must(format.Splits(ctx, st, spec, 1))
	o.counters = job.Counters{}
	run := func(t protocol.Task) (protocol.Result, string, error) {
		var part bytes.Buffer
		t.Attempt = fmt.Sprint(t.Kind, t.Index)
		t.Scratch, t.Maps, t.BufferBytes = filepath.Join(dir, t.Attempt)+"/", len(splits), d.bufferBytes
		if t.BufferBytes == 0 {
			t.BufferBytes = 16 << 20
		}
		result, err := runner.Run(ctx, t, &part, new(protocol.Meter))
		reaper.Wait() // so that a later task would miss a file that was deleted too soon
		o.counters.Add(result.Counters)
		return result, part.String(), err
	}

	var runs []protocol.Run
	var summary cut.Summary
	for i, split := range splits {
		result, part, err := run(protocol.Task{Kind: protocol.Map, Index: i, Split: split})
		if err != nil {
			return o, err
		}
		runs, o.parts = append(runs, result.Runs...), append(o.parts, part)
		summary.Add(result.Samples)
	}
	if spec.MapOnly() {
		return o, nil
	}
	if d.afterMaps != nil {
		d.afterMaps(runs)
	}
	o.plan = must(cut.New(spec, runs, &summary, d.options))
	o.parts = make([]string, o.plan.Reducers)
	resultOf := func(i int) protocol.Result { return o.results[i] }
	for i, planned := range o.plan.Tasks {
		t := protocol.Task{Kind: planned.Kind, Index: planned.Index, InputBytes: planned.InputBytes}
		t.Runs, t.Segments = o.plan.Input(i, resultOf)
		result, part, err := run(t)
		if err != nil {
			return o, err
		}
		if o.results = append(o.results, result); t.Kind == protocol.Reduce {
			o.parts[t.Index] = part
		}
	}
	o.skew = o.plan.Skew(spec, resultOf)
	for _, path := range must(filepath.Glob(filepath.Join(dir, "map*", "run-*"))) {
		o.scratchLeft += must(os.Stat(path)).Size()
	}
	return o, nil
}

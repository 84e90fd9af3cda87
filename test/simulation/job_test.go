package simulation

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
)

const (
	input         = "s3://data/in/"
	output        = "s3://data/out/"
	recordsPerMap = 4
)

// runner stands in for the data path. Its mapper gives each record a random
// key on every attempt, so that mixing two attempts' output loses or repeats some.
type runner struct {
	client
	run *protocol.RunFile
}

func (r runner) Run(ctx context.Context, t protocol.Task, part io.Writer, meter *protocol.Meter) (protocol.Result, error) {
	if err := r.takeTime(ctx, t, meter); err != nil {
		return protocol.Result{}, err
	}
	if t.Kind == protocol.Reduce {
		return r.reduce(ctx, t, part)
	}
	var lines []byte
	r.w.locked(func() {
		for i := range recordsPerMap {
			lines = fmt.Appendf(lines, "%d\t%s\n", r.w.pick(r.p.name+t.Attempt, 100), record(r.run.Job.Run, t.Index, i))
		}
	})
	result := protocol.Result{Counters: job.Counters{job.InputRecords: recordsPerMap}}
	if part != nil {
		result.OutputRecords, result.Counters[job.OutputRecords] = recordsPerMap, recordsPerMap
		_, err := part.Write(lines)
		return result, err
	}
	result.Runs = []protocol.Run{{URI: t.Scratch + "run", Order: int64(t.Index), Bytes: int64(len(lines))}}
	return result, r.Put(ctx, t.Scratch+"run", lines)
}

func record(run string, task, i int) string { return fmt.Sprintf("%s/%d/%d", run, task, i) }

func (r runner) takeTime(ctx context.Context, t protocol.Task, meter *protocol.Meter) (err error) {
	w, where := r.w, r.p.name+" "+t.Attempt
	var took time.Duration
	w.locked(func() {
		took = w.upTo(where, 1500*time.Millisecond)
		switch {
		case w.strikes("task error", where):
			err = errors.New("the task failed")
		case w.strikes("hung task", where):
			took = time.Hour
		}
	})
	if !sleep(ctx, took) {
		return ctx.Err()
	}
	meter.Bytes.Add(t.InputBytes)
	return err
}

func (r runner) reduce(ctx context.Context, t protocol.Task, part io.Writer) (result protocol.Result, _ error) {
	for _, run := range t.Runs {
		r.w.locked(func() {
			if r.w.strikes("run lost", r.p.name+run.URI) {
				delete(r.w.bucket.objects, run.URI)
			}
		})
		data, err := r.Get(ctx, run.URI)
		if errors.Is(err, store.ErrNotFound) {
			err = task.ErrRunDamaged
		}
		if err != nil {
			return result, err
		}
		for line := range strings.Lines(string(data)) {
			if key, _ := strconv.Atoi(strings.Fields(line)[0]); key%int(*r.run.Spec.Reducers) == t.Index {
				result.OutputRecords++
				if _, err := io.WriteString(part, line); err != nil {
					return result, err
				}
			}
		}
	}
	result.Counters = job.Counters{job.OutputRecords: result.OutputRecords}
	return result, nil
}

// checkOutput holds the promise that readers rely on: beside _SUCCESS stands
// every record of one run exactly once, and a success is never taken back.
func (w *world) checkOutput() {
	manifest, found := w.bucket.objects[output+job.SuccessFile]
	var success job.Success
	if found {
		if err := json.Unmarshal(manifest.data, &success); err != nil {
			w.violate("_SUCCESS: %v", err)
		}
	}
	if w.acknowledged != "" && success.Job.Run != w.acknowledged {
		w.violate("run %s has succeeded, but _SUCCESS is that of run %q", w.acknowledged, success.Job.Run)
	}
	if !found {
		return
	}
	var names, got, want []string
	for _, part := range success.Parts {
		names = append(names, output+part.Name)
		data := w.bucket.objects[output+part.Name].data
		if int64(len(data)) != part.Bytes {
			w.violate("%s has %d bytes, but _SUCCESS says %d", part.Name, len(data), part.Bytes)
		}
		for line := range strings.Lines(string(data)) {
			got = append(got, strings.Fields(line)[1])
		}
	}
	if present := w.bucket.names(output + "part-"); !slices.Equal(present, names) {
		w.violate("_SUCCESS names %v, but there are %v", names, present)
	}
	for i := range len(w.bucket.names(input)) * recordsPerMap {
		want = append(want, record(success.Job.Run, i/recordsPerMap, i%recordsPerMap))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		w.violate("_SUCCESS stands beside the records %v, want %v", got, want)
	}
	if c := success.Counters; c[job.InputRecords] != int64(len(want)) || c[job.OutputRecords] != int64(len(want)) {
		w.violate("the counters are %v for %d records", c, len(want))
	}
}

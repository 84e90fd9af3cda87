package step

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store"
)

type args = map[string]string

func builtin(name string, a args) job.Step { return job.Step{Builtin: name, Args: a} }

func shell(script string) job.Step { return job.Step{Command: []string{"sh", "-c", script}} }

// newTask returns the one map task of a job whose input is a file for each content, named a, b and so on.
func newTask(t testing.TB, spec job.Spec, contents ...string) *Task {
	t.Helper()
	dir := t.TempDir()
	for i, content := range append(contents, "")[:max(1, len(contents))] {
		if err := os.WriteFile(filepath.Join(dir, string(rune('a'+i))), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if spec.Inputs == nil {
		spec.Inputs = make([]job.Input, 1)
	}
	spec.Inputs[0].URI, spec.SplitSize = dir, 1<<40
	st, err := store.New(job.Storage{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	splits, err := format.Splits(t.Context(), st, &spec, 1)
	if err != nil {
		t.Fatal(err)
	}
	host := Host{JobID: "test", WorkDir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH")}}
	if err := PlaceFiles(t.Context(), st, &spec, host.WorkDir); err != nil {
		t.Fatal(err)
	}
	task := protocol.Task{Kind: protocol.Map, Index: 3, Attempt: "7", Split: splits[0]}
	return &Task{Spec: &spec, Store: st, Host: host, Task: task, Meter: new(protocol.Meter), Counters: job.Counters{}}
}

// emitted returns what run emits, as "key=value" or "key" joined by "|".
func emitted(task *Task, run func(*record.Emitter) error) (string, error) {
	var records []string
	out := record.NewEmitter(record.SinkFunc(func(b *record.Batch) error {
		for i := range b.Pairs {
			if key, value := b.Line(i); value == nil {
				records = append(records, string(key))
			} else {
				records = append(records, string(key)+"="+string(value))
			}
		}
		return nil
	}), record.Lines)
	err := errors.Join(run(out), record.Flush(out))
	record.AddCounters(out, task.Counters)
	return strings.Join(records, "|"), err
}

func mapped(ctx context.Context, task *Task) (string, error) {
	return emitted(task, func(out *record.Emitter) error { return Map(ctx, task, out) })
}

func expectMapped(t *testing.T, task *Task, want string) {
	t.Helper()
	if got, err := mapped(t.Context(), task); err != nil || got != want {
		t.Errorf("mapped to %q, %v\nwant      %q", got, err, want)
	}
}

// expectError wants an error that has all the parts, and is a *job.Fatal for
// the reason given or, if that is empty, may be retried.
func expectError(t *testing.T, err error, reason string, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", parts)
	}
	got := ""
	if fatal, ok := errors.AsType[*job.Fatal](err); ok {
		got = fatal.Reason
	}
	if got != reason {
		t.Errorf("%v has the reason %q, want %q", err, got, reason)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q lacks %q", err, part)
		}
	}
}

// numbers is an Emitter for a reducer such as sum.
func numbers() *record.Emitter {
	return record.NewEmitter(record.SinkFunc(func(*record.Batch) error { return nil }), record.Numbers)
}

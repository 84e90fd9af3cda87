package step

import (
	"context"
	"io"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store"
)

// Mapper maps one record, which is valid only until it returns.
type Mapper func(record []byte, out *record.Emitter) error

// Funcs holds a program's Go functions under the names that manifests use.
type Funcs struct {
	Mappers      map[string]Mapper
	Reducers     map[string]record.Reducer
	Partitioners map[string]func(key []byte, reducers int) int
}

// UserPass returns the pass that runs a command or a function as a reducer or a combiner.
func UserPass(_ context.Context, t *Task, s job.Step, _ Role) (record.Pass, error) {
	if reduce := t.Host.Funcs.Reducers[s.Function]; reduce != nil {
		return reduce.Pass, nil
	}
	return nil, job.Fatalf(job.InvalidSpec, "no reducer %q", s.Function)
}

// Partitioner returns the registered partitioner of that name.
func Partitioner(funcs Funcs, name string) (func(key []byte, reducers int) int, error) {
	if p := funcs.Partitioners[name]; p != nil {
		return p, nil
	}
	return nil, job.Fatalf(job.InvalidSpec, "no partitioner %q", name)
}

// Output takes batches in the record.Lines layout and writes a part.
type Output = interface {
	record.Sink
	io.Closer
}

type textOutput struct{ part io.Writer }

func (o textOutput) Write(b *record.Batch) error { _, err := o.part.Write(b.Data); return err }
func (textOutput) Close() error                  { return nil }

// NewOutput returns the job's output format. Closing it does not close part.
func NewOutput(_ *Task, part io.Writer) (Output, error) { return textOutput{part}, nil }

// Check finds the faults in a job's steps and formats that its schema cannot.
func Check(spec *job.Spec, _ Funcs) error {
	for i := range spec.Inputs {
		if _, err := builtinMapper(spec, i); err != nil {
			return job.Fatalf(job.InvalidSpec, "mapper: %w", err)
		}
	}
	return nil
}

// PlaceFiles writes the job's files to dir.
func PlaceFiles(context.Context, store.Store, *job.Spec, string) error { return nil }

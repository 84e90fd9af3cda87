package step

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// Mapper maps one record, which is valid only until it returns.
type Mapper func(record []byte, out *record.Emitter) error

// Funcs holds a program's Go functions under the names that manifests use.
type Funcs struct {
	Mappers map[string]Mapper
	// Reducers also serve as combiners and as the merge step of a hot key.
	Reducers map[string]record.Reducer
	// MapperSetups and ReducerSetups make a function for each task, which may keep state.
	MapperSetups  map[string]func(*Scope) (Mapper, error)
	ReducerSetups map[string]func(*Scope) (record.Reducer, error)
	Partitioners  map[string]func(key []byte, reducers int) int
	InputFormats  map[string]format.InputFunc
	OutputFormats map[string]format.OutputFunc
}

// Scope is what a Go function may know of its task.
type Scope struct {
	ctx     context.Context
	task    *Task
	args    map[string]string
	mapping *mapping
	flushes []func(*record.Emitter) error
}

// Context is cancelled when the task's result is no longer wanted.
func (s *Scope) Context() context.Context { return s.ctx }

// Arg returns a value from the step's args, or "".
func (s *Scope) Arg(name string) string { return s.args[name] }

// Dir returns the directory that holds the job's files.
func (s *Scope) Dir() string { return s.task.Host.WorkDir }

// Report sets the task's status, and shows that it is alive to progressTimeout.
func (s *Scope) Report(status string) { s.task.report(status) }

// OnFlush has flush called after the last record.
func (s *Scope) OnFlush(flush func(out *record.Emitter) error) { s.flushes = append(s.flushes, flush) }

// InputName returns the name of a mapper's entry in inputs.
func (s *Scope) InputName() string { return s.mapping.reader.Input.Name }

// URI returns the object that a mapper's current record came from.
func (s *Scope) URI() string { return s.mapping.object.URI }

// Offset returns the offset of a mapper's current record in its object, once
// that is decompressed and decoded. In a Custom format it counts records.
func (s *Scope) Offset() int64 { return s.mapping.offset }

// Columns returns the header of a CSV input, in the order of the current record's fields.
func (s *Scope) Columns() []string { return s.mapping.reader.Columns() }

func (s *Scope) flush(out *record.Emitter) error {
	for _, flush := range s.flushes {
		if err := cmp.Or(flush(out), record.Check(out)); err != nil {
			return failIfRejected(err, "flushing")
		}
	}
	return nil
}

// setUp returns the function of that name, making it first if it has a setup.
func setUp[F any](plain map[string]F, setups map[string]func(*Scope) (F, error), name string, s *Scope) (F, error) {
	setup := setups[name]
	if setup == nil {
		return lookUp(plain, name)
	}
	f, err := setup(s)
	if err != nil {
		err = fmt.Errorf("setting up %s: %w", name, err)
	}
	return f, err
}

func lookUp[F any](funcs map[string]F, name string) (F, error) {
	return funcs[name], checkRegistered(name, slices.Collect(maps.Keys(funcs)))
}

func checkRegistered(name string, names []string) error {
	switch {
	case slices.Contains(names, name):
		return nil
	case len(names) == 0:
		return job.Fatalf(job.InvalidSpec, "function: this program registers no %q: run the job with the Go program that does, which on a cluster is the image's entry point", name)
	}
	slices.Sort(names)
	return job.Fatalf(job.InvalidSpec, "function: this program registers no %q, only %s", name, strings.Join(names, ", "))
}

// UserPass returns the pass that runs a command or a function as a reducer or a combiner.
func UserPass(ctx context.Context, t *Task, s job.Step, role Role) record.Pass {
	if len(s.Command) > 0 {
		return func(in *record.Groups, out *record.Emitter) error {
			return reduceByCommand(ctx, t, s, role, in, out)
		}
	}
	return func(in *record.Groups, out *record.Emitter) (err error) {
		defer Recover(&err)
		scope := &Scope{ctx: ctx, task: t, args: s.Args, mapping: noMapping}
		reduce, err := setUp(t.Host.Funcs.Reducers, t.Host.Funcs.ReducerSetups, s.Function, scope)
		if err != nil {
			return err
		}
		if err := reduce.Pass(in, out); err != nil {
			return err
		}
		return scope.flush(out)
	}
}

// noMapping gives a reducer zero values for what only a mapper has.
var noMapping = &mapping{reader: format.Reader{Input: new(job.Input)}, object: new(format.Object)}

// Partitioner returns the registered partitioner of that name.
func Partitioner(funcs Funcs, name string) (func(key []byte, reducers int) int, error) {
	return lookUp(funcs.Partitioners, name)
}

// NewOutput returns the job's output format. Closing it does not close part.
func NewOutput(t *Task, part io.Writer) (_ *format.Output, err error) {
	options := format.OutputOptions{Escaped: true}
	for i := range t.Spec.Inputs {
		options.Escaped = options.Escaped && (t.Spec.Inputs[i].Format == job.CSV || selects(t.Spec, i))
	}
	if t.Spec.Output.Format == job.Custom {
		if options.Custom, err = lookUp(t.Host.Funcs.OutputFormats, t.Spec.Output.Function); err != nil {
			return nil, err
		}
	}
	return format.NewOutput(t.Spec, part, options)
}

package step

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

const (
	// loggedBadRecords is how many of its skipped records a task names in its log.
	loggedBadRecords = 10
	// copiedBytes is the room for a copy of a record.
	copiedBytes  = 64 << 10
	remindPeriod = 10 * time.Millisecond
)

// mapping is one map task. As a format.Sink it takes records to a mapper that is a Go function.
type mapping struct {
	ctx    context.Context
	task   *Task
	reader format.Reader
	mapper Mapper
	out    *record.Emitter
	// object and offset are the place of the current record.
	object  *format.Object
	offset  int64
	records int64
	// bad is counted on both sides of a command.
	bad atomic.Int64
	// printed cuts what a command prints.
	printed format.Lines
	// copied holds the record that a user's function is given.
	copied []byte
	// due says that it is time to show progress and look at ctx, which would cost
	// too much after every record. reminder sets it.
	due      atomic.Bool
	reminder *time.Timer
}

// Map reads the task's split through its mapper. The caller flushes out.
func Map(ctx context.Context, t *Task, out *record.Emitter) (err error) {
	split := t.Task.Split
	m := &mapping{ctx: ctx, task: t, out: out, object: new(format.Object), reader: format.Reader{
		Store: t.Store, Input: &t.Spec.Inputs[split.Input], First: split.First, Select: selection(t.Spec, split.Input), Meter: t.Meter,
	}}
	if m.reader.Input.Format == job.Custom {
		if m.reader.Custom, err = lookUp(t.Host.Funcs.InputFormats, m.reader.Input.Function); err != nil {
			return err
		}
	}
	switch s := t.Spec.MapperOf(split.Input); {
	case len(s.Command) > 0:
		err = m.eachObject(func() error { return m.byCommand(s) })
	case s.Function != "":
		err = m.byFunction(s)
	default:
		if m.mapper, err = builtinMapper(t.Spec, split.Input); err == nil {
			err = m.eachObject(m.read)
		}
	}
	t.Counters[job.InputRecords] += m.records
	if bad := m.bad.Load(); bad > 0 {
		t.Counters[job.BadRecords] += bad
	}
	return err
}

func (m *mapping) eachObject(read func() error) error {
	for m.object = range format.Objects(m.ctx, m.task.Store, m.task.Task.Split.Extents) {
		m.task.Counters[job.InputBytes] += m.object.Length
		if err := read(); err != nil {
			return err
		}
	}
	return nil
}

func (m *mapping) read() error { return m.reader.Read(m.ctx, m.object, m) }

func (m *mapping) byFunction(s job.Step) (err error) {
	defer Recover(&err)
	scope := &Scope{ctx: m.ctx, task: m.task, args: s.Args, mapping: m}
	mapper, err := setUp(m.task.Host.Funcs.Mappers, m.task.Host.Funcs.MapperSetups, s.Function, scope)
	if err != nil {
		return err
	}
	m.mapper, m.copied = mapper, make([]byte, 0, copiedBytes)
	m.reminder = time.AfterFunc(0, func() { m.due.Store(true) })
	defer m.reminder.Stop()
	if err := m.eachObject(func() error { return m.reader.Read(m.ctx, m.object, userSink{m}) }); err != nil {
		return err
	}
	return scope.flush(m.out)
}

// Take is the hot loop of a built-in mapper.
func (m *mapping) Take(b *format.Batch) error {
	m.records += int64(len(b.Records))
	for _, r := range b.Records {
		err := m.mapper(b.Data[r.Start:r.End], m.out)
		if err == nil {
			err = record.Check(m.out)
		}
		if err != nil {
			if err = m.failed(r.Offset, err); err != nil {
				return err
			}
		}
	}
	return nil
}

// userSink takes records to a user's function, which may be slow, may ask for
// the offset, and may append to its record.
type userSink struct{ *mapping }

func (u userSink) Take(b *format.Batch) (err error) {
	m := u.mapping
	defer func() {
		if _, fatal := errors.AsType[*job.Fatal](err); err != nil && !fatal {
			err = fmt.Errorf("%s: %w", m.reader.Position(m.object, m.offset), err)
		}
	}()
	defer Recover(&err)
	m.records += int64(len(b.Records))
	for _, r := range b.Records {
		m.offset = r.Offset
		// A copy keeps an append off the next record, yet has the spare room that makes scanning fast.
		text := b.Data[r.Start:r.End:r.End]
		if len(text) < cap(m.copied)-scan.Width {
			text = append(m.copied[:0], text...)
		}
		err := m.mapper(text, m.out)
		if rejected := record.Check(m.out); err == nil {
			err = rejected
		}
		if err != nil {
			if err = m.failed(r.Offset, err); err != nil {
				return err
			}
		}
		if m.due.Load() {
			m.due.Store(false)
			m.reminder.Reset(remindPeriod)
			m.task.Meter.Beats.Add(1)
			if err := m.ctx.Err(); err != nil {
				return err
			}
		}
	}
	return nil
}

// failed returns nil if err only makes the record a bad one, and the job may skip it.
func (m *mapping) failed(offset int64, err error) error {
	if _, ok := errors.AsType[*record.Rejected](err); !ok {
		return err
	}
	return m.skip(err, func(last bool) string { return m.place(offset, last) })
}

// Bad counts a record that its format could not read.
func (m *mapping) Bad(offset int64, cause error) error {
	m.records++
	return m.failed(offset, &record.Rejected{Cause: cause})
}

// place spends a second read on the line's number only for the record that fails the job.
func (m *mapping) place(offset int64, last bool) string {
	if last {
		return m.reader.Place(m.ctx, m.object, offset)
	}
	return m.reader.Position(m.object, offset)
}

func (m *mapping) skip(cause error, place func(last bool) string) error {
	n, limit := m.bad.Add(1), m.task.Spec.MaxBadRecords
	switch {
	case n > limit && limit > 0:
		return job.Fatalf(job.BadRecord, "%s: %v (more bad records than maxBadRecords, %d)", place(true), cause, limit)
	case n > limit:
		return job.Fatalf(job.BadRecord, "%s: %v", place(true), cause)
	case n <= loggedBadRecords:
		m.task.log(fmt.Appendf(nil, "skipped a bad record: %s: %v\n", place(false), cause))
	}
	return nil
}

// failIfRejected is for a bad record that cannot be skipped, having no place in the input.
func failIfRejected(err error, doing string) error {
	if _, ok := errors.AsType[*record.Rejected](err); ok {
		return job.Fatalf(job.BadRecord, "%s: %v", doing, err)
	}
	return err
}

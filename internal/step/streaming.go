package step

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// feedBytes is how much is written to a command at once.
const feedBytes = 128 << 10

// byCommand maps one object with a process of its own, because Streaming names
// the object in the environment.
func (m *mapping) byCommand(s job.Step) error {
	role := Combining
	if m.task.Spec.MapOnly() {
		role = Final
	}
	return command{
		task: m.task, step: s, env: inputEnv(m.reader.Input, m.object.Extent), out: m.out,
		feed: func(ctx context.Context, stdin io.Writer) error {
			return m.reader.Read(ctx, m.object, &feeder{mapping: m, stdin: stdin})
		},
		collect: func(stdout io.Reader) error {
			return collect(m.task, &m.printed, stdout, role, m.out, func(line int64, cause error) error {
				return m.skip(cause, func(bool) string {
					return fmt.Sprintf("line %d that the mapper printed for %s", line, m.reader.Position(m.object, m.object.Offset))
				})
			})
		},
	}.run(m.ctx)
}

// feeder writes records to a mapper, one a line.
type feeder struct {
	*mapping
	stdin io.Writer
	lines []byte
}

func (f *feeder) Take(b *format.Batch) error {
	f.records += int64(len(b.Records))
	first, last := b.Records[0], b.Records[len(b.Records)-1]
	text := b.Data[first.Start:last.End]
	switch {
	case f.reader.Input.Format == job.WholeFile:
	case isLines(b):
		text = b.Data[first.Start : last.End+1]
	default:
		f.lines = f.lines[:0]
		for _, r := range b.Records {
			f.lines = append(append(f.lines, b.Data[r.Start:r.End]...), '\n')
		}
		text = f.lines
	}
	_, err := f.stdin.Write(text)
	return err
}

// isLines reports whether the batch's records lie one after the other, each followed by a newline.
func isLines(b *format.Batch) bool {
	next := b.Records[0].Start
	for _, r := range b.Records {
		if r.Start != next || int(r.End) == len(b.Data) || b.Data[r.End] != '\n' {
			return false
		}
		next = r.End + 1
	}
	return true
}

func reduceByCommand(ctx context.Context, t *Task, s job.Step, role Role, in *record.Groups, out *record.Emitter) error {
	return command{
		task: t, step: s, out: out,
		feed: func(_ context.Context, stdin io.Writer) error { return feedGroups(in, stdin) },
		collect: func(stdout io.Reader) error {
			return collect(t, new(format.Lines), stdout, role, out, func(line int64, cause error) error {
				return job.Fatalf(job.BadRecord, "line %d that %s printed: %v", line, s.Command[0], cause)
			})
		},
	}.run(ctx)
}

func feedGroups(in *record.Groups, stdin io.Writer) error {
	text, lines := make([]byte, 0, 2*feedBytes), 0
	flush := func() error {
		if bytes.Count(text, []byte("\n")) != lines {
			return job.Fatalf(job.BadRecord, "a key or value near the key %s holds a newline, which a command would take for the end of a record", record.Quote(in.Group.Key()))
		}
		_, err := stdin.Write(text)
		text, lines = text[:0], 0
		return err
	}
	for in.Next() {
		for key, value := range in.Group.Records() {
			text = append(append(append(append(text, key...), '\t'), value...), '\n')
			if lines++; len(text) >= feedBytes {
				if err := flush(); err != nil {
					return err
				}
			}
		}
	}
	if err := in.Err(); err != nil {
		return err
	}
	return flush()
}

// collect emits the lines that a command prints. It asks bad about each one that out rejects.
func collect(t *Task, lines *format.Lines, stdout io.Reader, role Role, out *record.Emitter, bad func(line int64, cause error) error) error {
	emit := streamingCut(t.Spec)
	if role == Final {
		// Cutting at the first tab, and only at newlines, keeps the lines as they were printed.
		emit, lines.Delimiter = cutAtTab(1), "\n"
	}
	var line int64
	err := lines.Read(stdout, func(b *format.Batch) error {
		t.Meter.Beats.Add(1)
		for _, r := range b.Records {
			line++
			_ = emit(b.Data[r.Start:r.End], out) // cutting cannot fail
			err := record.Check(out)
			if err == nil {
				continue
			}
			if _, rejected := errors.AsType[*record.Rejected](err); rejected {
				err = bad(line, err)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	if _, long := errors.AsType[*format.TooLong](err); long {
		return job.Fatalf(job.BadRecord, "line %d that the command printed: %v", line+1, err)
	}
	return err
}

// streamingCut ends the key after key.fields fields, or at a tab if that is not their separator.
func streamingCut(spec *job.Spec) Mapper {
	fields, separator := int(spec.KeyLayout().Fields), []byte(spec.KeyLayout().Separator)
	if string(separator) == "\t" {
		return cutAtTab(fields)
	}
	atTab := cutAtTab(1)
	return func(line []byte, out *record.Emitter) error {
		key, _, _ := bytes.Cut(line, []byte("\t"))
		next := 0
		for range fields {
			length := bytes.Index(key[next:], separator)
			if length < 0 {
				return atTab(line, out)
			}
			next += length + len(separator)
		}
		out.Emit(line[:next-len(separator)], line[next:])
		return nil
	}
}

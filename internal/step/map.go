package step

import (
	"context"
	"errors"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// Map reads the task's split through its mapper. The caller flushes out.
func Map(ctx context.Context, t *Task, out *record.Emitter) error {
	split := t.Task.Split
	mapper, err := builtinMapper(t.Spec, split.Input)
	if err != nil {
		return err
	}
	reader := format.Reader{Store: t.Store, Input: &t.Spec.Inputs[split.Input], Meter: t.Meter}
	for o := range format.Objects(ctx, t.Store, split.Extents) {
		t.Counters[job.InputBytes] += o.Length
		err := reader.Read(ctx, o, func(b *format.Batch) error {
			t.Counters[job.InputRecords] += int64(len(b.Records))
			for _, r := range b.Records {
				err := mapper(b.Data[r.Start:r.End], out)
				if err == nil {
					err = record.Check(out)
				}
				if err == nil {
					continue
				}
				if _, bad := errors.AsType[*record.Rejected](err); !bad {
					return err
				}
				if t.Counters[job.BadRecords]++; t.Counters[job.BadRecords] > t.Spec.MaxBadRecords {
					return job.Fatalf(job.BadRecord, "%s: %v", reader.Place(ctx, o, r.Offset), err)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

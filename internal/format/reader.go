package format

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// BadInput is the reason of a job with an object that cannot be read in its format.
const BadInput = "BadInput"

// Reader turns the objects of one input into records. It reuses its buffers
// from one object to the next.
type Reader struct {
	Store store.Store
	Input *job.Input
	// Meter counts the stored bytes that were read.
	Meter *protocol.Meter

	lines         Lines
	decompressors decompressors
}

// Read passes the records that start within o to take.
func (r *Reader) Read(ctx context.Context, o *Object, take func(*Batch) error) error {
	if o.Size == 0 {
		return nil
	}
	r.lines.Delimiter = r.Input.Delimiter
	from := max(0, o.Offset-int64(max(1, len(r.Input.Delimiter))))
	source := o.open(ctx, r.Store, from, o.end()+overrun)
	defer source.close()
	counted := o.Offset
	source.progress = func(offset int64) {
		offset = min(max(offset, counted), o.end())
		r.Meter.Bytes.Add(offset - counted)
		counted = offset
	}
	w, end := &r.lines.window, o.end()
	w.reset(source, from)
	if o.Offset > 0 {
		if err := r.lines.skipLine(end); err != nil {
			return err
		}
	} else {
		if c := codecOf(o.URI); c != nil {
			plain, err := r.decompressors.open(c, source)
			if err != nil {
				return err
			}
			w.source, end = plain, math.MaxInt64
		}
		if err := w.need(headBytes); err != nil {
			return err
		}
		e, mark, err := sniff(w.data, r.Input.Encoding)
		if err != nil {
			return job.Fatalf(BadInput, "%s: %w", o.URI, err)
		}
		if w.discard(mark); e != nil {
			w.reset(e.NewDecoder().Reader(io.MultiReader(bytes.NewReader(bytes.Clone(w.data)), w.source)), 0)
			end = math.MaxInt64
		}
	}
	err := r.lines.read(end, take)
	if long, ok := errors.AsType[*TooLong](err); ok {
		return job.Fatalf(job.BadRecord, "%s: %w", r.Place(ctx, o, long.Offset), err)
	}
	return err
}

// Place names the record at offset in o, for a message.
func (r *Reader) Place(_ context.Context, o *Object, offset int64) string {
	return fmt.Sprintf("%s, offset %d", o.URI, offset)
}

package format

import (
	"errors"
	"fmt"
	"io"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

func (r *Reader) readFixedLength(c *cursor, sink Sink) error {
	size := int(r.Input.FixedLength.RecordBytes)
	if start := c.object.Offset; start > 0 {
		c.seek(ceilDiv(start, int64(size)) * int64(size))
	} else if err := c.openStart(); err != nil {
		return err
	}
	batch := &r.lines.batch
	for c.offset < c.end {
		if err := c.need(size); err != nil || len(c.data) == 0 {
			return err
		}
		if len(c.data) < size {
			return sink.Bad(c.offset, fmt.Errorf("the last record has %d of the %d bytes that fixedLength.recordBytes asks for", len(c.data), size))
		}
		batch.Data, batch.Records = c.data, batch.Records[:0]
		at := 0
		for ; at+size <= len(c.data) && c.offset+int64(at) < c.end; at += size {
			batch.Records = append(batch.Records, Span{uint32(at), uint32(at + size), c.offset + int64(at)})
		}
		if err := sink.Take(batch); err != nil {
			return err
		}
		c.discard(at)
	}
	return nil
}

// openWhole decodes text only if the input names an encoding, since the file may be anything.
func (c *cursor) openWhole() error {
	if c.reader.Input.Encoding != "" {
		return c.openText()
	}
	return c.openStart()
}

func (r *Reader) readWholeFile(c *cursor, sink Sink) error {
	if err := c.openWhole(); err != nil {
		return err
	}
	if err := c.need(record.MaxBytes + 1); err != nil {
		return err
	}
	if len(c.data) > record.MaxBytes {
		return &TooLong{}
	}
	return sink.Take(&Batch{Data: c.data, Records: []Span{{End: uint32(len(c.data))}}})
}

// InputFunc is a user's input format. It calls emit, which copies, with each record of one object.
type InputFunc func(uri string, content io.Reader, emit func(record []byte) error) error

func (r *Reader) readCustom(c *cursor) error {
	if err := c.openWhole(); err != nil {
		return err
	}
	// The function may drop an error that it is given, so both kinds are kept here.
	content := &watchedReader{reader: c.rest()}
	var emitErr error
	var index int64
	err := r.Custom(c.object.URI, content, func(text []byte) error {
		if emitErr == nil && len(text) > record.MaxBytes {
			emitErr = &TooLong{index}
		}
		if emitErr == nil {
			emitErr = r.built.add(append(r.built.Data, text...), index)
			index++
		}
		return emitErr
	})
	_, bad := errors.AsType[*record.Rejected](err)
	switch {
	case content.err != nil:
		return content.err
	case emitErr != nil || err == nil:
		return emitErr
	case bad:
		// The rest of the object is unread, so maxBadRecords cannot excuse this.
		return job.Fatalf(job.BadRecord, "%s: %v", r.Position(c.object, index), err)
	}
	return fmt.Errorf("%s: %w", r.Position(c.object, index), err)
}

type watchedReader struct {
	reader io.Reader
	err    error
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.reader.Read(p)
	if err != nil && err != io.EOF {
		w.err = err
	}
	return n, err
}

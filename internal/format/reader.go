package format

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// BadInput is the reason of a job with an object that cannot be read in its format.
const BadInput = "BadInput"

// Batch is a series of records. It is valid until the function that was given it returns.
type Batch struct {
	Data    []byte
	Records []Span
}

// Span is a record's place in Batch.Data, and its offset in the decoded object.
type Span struct {
	Start, End uint32
	Offset     int64
}

// Sink takes what a Reader finds, in order.
type Sink interface {
	Take(*Batch) error
	// Bad is told of a record that is left out. Reading goes on if it returns nil.
	Bad(offset int64, cause error) error
}

// Selection names the columns or JSON paths to read. A record then holds just
// those, escaped and separated by tabs.
type Selection struct {
	Names []string
	// Keys is how many of the names, from the first, make up the key.
	Keys int
}

// Reader turns the objects of one input into records. It reuses its buffers
// from one object to the next.
type Reader struct {
	Store store.Store
	Input *job.Input
	// First is the object whose header orders the columns of a CSV input.
	First  protocol.Extent
	Select Selection
	// Custom is the function of a Custom input.
	Custom InputFunc
	Meter  *protocol.Meter

	lines         Lines
	decompressors decompressors
	built         builder
	// columns is the header of First, once it has been read.
	columns []string
	json    *jsonParser
}

// Read passes the records that start within o to sink.
func (r *Reader) Read(ctx context.Context, o *Object, sink Sink) error {
	if o.Size == 0 && r.Input.Format != job.WholeFile {
		return nil
	}
	if err := r.loadColumns(ctx, o); err != nil {
		return err
	}
	c := r.newCursor(ctx, o)
	defer c.close()
	r.lines.Delimiter = r.Input.Delimiter
	r.built.reset(sink)
	var err error
	switch r.Input.Format {
	case job.CSV:
		err = r.readCSV(c)
	case job.JSONLines:
		err = r.readJSON(c)
	case job.FixedLength:
		err = r.readFixedLength(c, sink)
	case job.WholeFile:
		err = r.readWholeFile(c, sink)
	case job.Custom:
		err = r.readCustom(c)
	default:
		err = r.readLines(c, sink.Take)
	}
	if long, ok := errors.AsType[*TooLong](err); ok {
		return job.Fatalf(job.BadRecord, "%s: %v", r.Place(ctx, o, long.Offset), long)
	}
	if err != nil {
		return err
	}
	c.close() // reading ahead counts too
	c.count(o.end())
	return r.built.flush()
}

func (r *Reader) newCursor(ctx context.Context, o *Object) *cursor {
	return &cursor{window: &r.lines.window, ctx: ctx, reader: r, object: o, end: o.end(), counted: o.Offset}
}

func (r *Reader) readLines(c *cursor, take func(*Batch) error) error {
	if err := c.openText(); err != nil || c.ownsNothing() {
		return err
	}
	if start := c.object.Offset; c.offset < start {
		// A line starts at the extent's first byte if a delimiter ends there.
		c.seek(max(c.offset, start-int64(max(1, len(r.lines.Delimiter)))))
		if err := r.lines.skipLine(c.end); err != nil {
			return err
		}
	}
	return r.lines.read(c.end, take)
}

// maxCountedBytes bounds the reading that a line number may cost.
const maxCountedBytes = 1 << 30

// Position names the record at offset in o, for a message.
func (r *Reader) Position(o *Object, offset int64) string {
	if r.Input.Format == job.Custom {
		return fmt.Sprintf("%s, record %d", o.URI, offset+1)
	}
	return fmt.Sprintf("%s, offset %d", o.URI, offset)
}

// Place is Position with the line's number, for which it reads o again.
func (r *Reader) Place(ctx context.Context, o *Object, offset int64) string {
	if isText(r.Input) && r.Input.Delimiter == "" && offset <= maxCountedBytes {
		if line, err := r.lineNumber(ctx, o, offset); err == nil {
			return fmt.Sprintf("%s, line %d, offset %d", o.URI, line, offset)
		}
	}
	return r.Position(o, offset)
}

func (r *Reader) lineNumber(ctx context.Context, o *Object, offset int64) (int, error) {
	again := r.aside()
	c := again.newCursor(ctx, &Object{Extent: wholeExtent(o.stored())})
	defer c.close()
	line := 1
	if err := c.openText(); err != nil {
		return 0, err
	}
	err := again.lines.read(offset, func(b *Batch) error {
		line += len(b.Records)
		return nil
	})
	return line, err
}

// aside returns a Reader for a look at the input that is no part of the task's progress.
func (r *Reader) aside() *Reader {
	return &Reader{Store: r.Store, Input: r.Input, Select: r.Select, Meter: new(protocol.Meter)}
}

func isText(in *job.Input) bool {
	return in.Format != job.FixedLength && in.Format != job.WholeFile && in.Format != job.Custom
}

// cursor is the reading of one extent.
type cursor struct {
	*window
	ctx    context.Context
	reader *Reader
	object *Object
	stored *ranges
	ahead  *readAhead
	// end is the offset at which records stop being this extent's.
	end int64
	// counted is how far the meter has been told that the extent is read.
	counted int64
}

// seek moves to an offset in the stored bytes, to read the rest of the extent.
func (c *cursor) seek(offset int64) { c.openRange(offset, c.object.end()+overrun) }

func (c *cursor) openRange(from, to int64) {
	c.close()
	c.stored = c.object.open(c.ctx, c.reader.Store, from, to)
	c.stored.progress = c.count
	c.reset(c.stored, from)
}

func (c *cursor) count(offset int64) {
	offset = min(max(offset, c.counted), c.object.end())
	c.reader.Meter.Bytes.Add(offset - c.counted)
	c.reader.Meter.Beats.Add(1)
	c.counted = offset
}

func (c *cursor) close() {
	if c.ahead != nil {
		c.ahead.close()
		c.ahead = nil
	}
	if c.stored != nil {
		c.stored.close()
	}
}

// openStart moves to the start of the object, and decompresses it if its name says so.
func (c *cursor) openStart() error {
	if c.object.Offset > 0 {
		c.openRange(0, overrun)
		return nil
	}
	c.seek(0)
	codec := codecOf(c.object.URI)
	if codec == nil || c.object.Size == 0 {
		return nil
	}
	plain, err := c.reader.decompressors.open(codec, c.stored)
	c.source, c.end = plain, math.MaxInt64
	if c.object.Size > smallObject && err == nil {
		c.ahead = newReadAhead(plain)
		c.source = c.ahead
	}
	return err
}

// openText moves to the first character of the object, and decodes it to UTF-8.
func (c *cursor) openText() error {
	if err := c.openStart(); err != nil {
		return err
	}
	if err := c.need(headBytes); err != nil {
		return err
	}
	encoding, mark, err := sniff(c.data, c.reader.Input.Encoding)
	if err != nil {
		return job.Fatalf(BadInput, "%s: %w", c.object.URI, err)
	}
	if c.discard(mark); encoding != nil {
		c.reset(encoding.NewDecoder().Reader(c.rest()), 0)
		c.end = math.MaxInt64
	}
	return nil
}

// readsWhole reports whether the object is decoded, so that its first extent owns all of it.
func (c *cursor) readsWhole() bool { return c.end == math.MaxInt64 }

func (c *cursor) ownsNothing() bool { return c.readsWhole() && c.object.Offset > 0 }

package format

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

var errNotUTF8 = errors.New("the text is not UTF-8: set the input's encoding, such as windows-1252")

// table is one CSV file: how it is written, and which of its columns make a record.
type table struct {
	*rowParser
	// header is nil if the file has none.
	header []string
	// width is the usual number of cells in a row, or 0 if it varies.
	width int
	// picks are the record's columns. If it is nil, all are taken as they come.
	picks []int
	// needed is the fewest cells that a row may have.
	needed  int
	keys    int
	decimal byte
	// isUTF8 says that the whole window is, which spares a check of each record.
	isUTF8 bool
}

func (r *Reader) readCSV(c *cursor) error {
	if err := c.openText(); err != nil || c.ownsNothing() {
		return err
	}
	t, err := r.readHeader(c)
	if err != nil || t == nil {
		return err
	}
	if r.columns == nil {
		r.columns = t.header
	}
	if err := t.pick(r.Select, r.columns); err != nil {
		return job.Fatalf(BadInput, "%s: %w", c.object.URI, err)
	}
	firstRow := c.offset
	if firstRow >= c.end {
		return nil
	}
	if firstRow < c.object.Offset {
		start, err := t.rowAt(c, firstRow, c.object.Offset)
		if err != nil {
			return err
		}
		c.seek(start)
	}
	crossing, err := t.readRows(c, &r.built)
	if err != nil || c.end >= c.object.Size {
		return err
	}
	// The next extent finds its first row as this one did. The first extent is
	// exact, so if each checks the next, all are.
	found, err := t.rowAt(c, firstRow, c.end)
	if err == nil && found != crossing {
		return job.Fatalf(BadInput, "%s, offset %d: a quoted field of over %d MiB that itself looks like rows of this table lies on a split boundary: set splitSize above the file's size",
			c.object.URI, crossing, trustedLookBack>>20)
	}
	return err
}

// readRows builds the records of the rows that start within the extent. It
// returns the start of the row that crosses the extent's end, or else that end.
func (t *table) readRows(c *cursor, out *builder) (crossing int64, err error) {
	for t.isUTF8 = utf8.Valid(c.data); ; {
		if c.discard(skipLineBreaks(c.data, 0)); c.offset >= c.end || c.atEnd && len(c.data) == 0 {
			return c.end, nil
		}
		start, length := c.offset, t.parse(c.data, false)
		if length > record.MaxBytes {
			return 0, &TooLong{start}
		}
		if length == len(c.data) && !c.atEnd {
			if err := c.fill(); err != nil {
				return 0, err
			}
			t.isUTF8 = utf8.Valid(c.data)
			continue
		}
		if start >= c.object.Offset {
			if err := t.build(c.data[:length], start, out); err != nil {
				return 0, err
			}
		}
		if c.discard(length); c.offset >= c.end {
			return start, nil
		}
	}
}

func (t *table) build(row []byte, offset int64, out *builder) error {
	filled := t.filled(row)
	switch {
	case t.fault != nil:
		return out.bad(offset, t.fault)
	case filled == 0:
		return nil
	case len(t.cells) < t.needed || t.header != nil && filled > len(t.header):
		return out.bad(offset, t.wrongWidth(row))
	}
	data, columns := out.Data, len(t.picks)
	if t.picks == nil {
		columns = len(t.cells)
	}
	for i := range columns {
		if i > 0 {
			data = append(data, '\t')
		}
		start, column := len(data), i
		if t.picks != nil {
			column = t.picks[i]
		}
		if data = t.appendCell(data, row, column); t.decimal != 0 {
			data = data[:start+len(plainNumber(data[start:], t.decimal, i < t.keys))]
		}
	}
	if !t.isUTF8 && !utf8.Valid(data[len(out.Data):]) {
		return out.bad(offset, errNotUTF8)
	}
	return out.add(data, offset)
}

func (t *table) wrongWidth(row []byte) error {
	if len(t.cells) < t.needed {
		return fmt.Errorf("the row %s has %d of the %d columns that are needed", record.Quote(row), len(t.cells), t.needed)
	}
	return fmt.Errorf("the row %s has %d columns and the header %d (a field that holds %q must be quoted, and a decimal comma needs csv.decimal too)",
		record.Quote(row), len(t.cells), len(t.header), t.delimiter)
}

// Whether an offset lies within quotes depends on all that comes before it, but
// nearly always shows in the bytes just before it. These are the lengths tried.
const (
	firstLookBack = 64 << 10
	// trustedLookBack is enough if it is ambiguous but reads as the table's rows.
	trustedLookBack = 4 << 20
)

var lookBacks = []int64{firstLookBack, trustedLookBack, 32 << 20, maxWindow}

// rowAt returns the start of the row that crosses offset, or else offset itself.
func (t *table) rowAt(c *cursor, firstRow, offset int64) (start int64, err error) {
	for _, lookBack := range lookBacks {
		from := max(firstRow, offset-lookBack)
		before := make([]byte, offset-from)
		c.openRange(from, offset)
		if _, err := io.ReadFull(c.stored, before); err != nil {
			return 0, err
		}
		if from == firstRow {
			last, _ := t.lastRow(before, 0, false)
			return from + int64(last), nil
		}
		// At a line break there are two cases: it is within quotes, or it ends a row.
		lineBreak := bytes.IndexAny(before, "\r\n")
		if lineBreak < 0 {
			start = offset // within a record that is too long, which its owner reports
			continue
		}
		outside, regular := t.lastRow(before, lineBreak, false)
		inside, _ := t.lastRow(before, lineBreak, true)
		if start = from + int64(outside); outside == inside || regular && lookBack >= trustedLookBack {
			break
		}
	}
	return start, nil
}

// lastRow parses data from at. It returns the start of the row that data ends
// within, or else len(data), and whether most rows had the table's width.
func (t *table) lastRow(data []byte, at int, inQuotes bool) (start int, regular bool) {
	votes := 0
	for ; ; inQuotes = false {
		if !inQuotes {
			at = skipLineBreaks(data, at)
		}
		end := at + t.parse(data[at:], inQuotes)
		if end == len(data) {
			return at, votes > 0
		}
		if at = end; (t.width == 0 || len(t.cells) == t.width) && t.fault == nil {
			votes++
		} else {
			votes--
		}
	}
}

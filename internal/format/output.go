package format

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

// partBytes is the size of a write to a part, which may cost a system call.
const partBytes = 256 << 10

var extensions = map[string]string{"gzip": ".gz", "zstd": ".zst"}

// PartName returns the name, within the output folder, of a task's part.
func PartName(spec *job.Spec, index int) string {
	return fmt.Sprintf("part-%05d%s", index, extensions[spec.Output.Compression])
}

// RecordWriter writes the records of one part. Key and value are valid only until Write returns.
type RecordWriter interface {
	Write(key, value []byte) error
	// Close writes what is left, after the last record.
	Close() error
}

// OutputFunc is a user's output format.
type OutputFunc func(part io.Writer) RecordWriter

// OutputOptions is what a part's format depends on, besides the spec.
type OutputOptions struct {
	// Custom is the function of a Custom output.
	Custom OutputFunc
	// Escaped says that fields come escaped, as from a CSV input.
	Escaped bool
}

// Output writes batches in the record.Lines layout as one part.
type Output struct {
	// records is nil for text, which a batch already is.
	records    RecordWriter
	plain      *bufio.Writer
	compressor io.WriteCloser
	compressed *bufio.Writer
}

// NewOutput returns an Output in the job's format. Closing it does not close part.
func NewOutput(spec *job.Spec, part io.Writer, options OutputOptions) (_ *Output, err error) {
	o := &Output{plain: bufio.NewWriterSize(part, partBytes)}
	switch spec.Output.Compression {
	case "gzip":
		o.compressor = gzip.NewWriter(o.plain)
	case "zstd":
		o.compressor, err = zstd.NewWriter(o.plain, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	}
	if o.compressor != nil {
		o.compressed, o.plain = o.plain, bufio.NewWriterSize(o.compressor, partBytes)
	}
	switch outputFormat(spec) {
	case job.CSV:
		o.records = &csvWriter{out: o.plain, escaped: options.Escaped}
	case job.Raw:
		o.records = rawWriter{o.plain}
	case job.Custom:
		o.records = options.Custom(o.plain)
	}
	return o, err
}

// outputFormat defaults to Raw if the records go out as FixedLength inputs gave them.
func outputFormat(spec *job.Spec) string {
	if spec.Output.Format != "" {
		return spec.Output.Format
	}
	for _, in := range spec.Inputs {
		if in.Format != job.FixedLength {
			return job.Text
		}
	}
	return job.Raw
}

func (o *Output) Write(b *record.Batch) error {
	if o.records == nil {
		return o.writeText(b)
	}
	for i := range b.Pairs {
		if err := o.records.Write(b.Line(i)); err != nil {
			return err
		}
	}
	return nil
}

// writeText has the next batch made in the buffer itself, which spares copying it there.
func (o *Output) writeText(b *record.Batch) error {
	_, err := o.plain.Write(b.Data)
	if err == nil && o.plain.Available() < partBytes/4 {
		err = o.plain.Flush()
	}
	if cap(b.Data) <= partBytes {
		b.Data = o.plain.AvailableBuffer()
	}
	return err
}

// Close writes all that is buffered.
func (o *Output) Close() error {
	if o.records != nil {
		if err := o.records.Close(); err != nil {
			return err
		}
	}
	if err := o.plain.Flush(); err != nil || o.compressor == nil {
		return err
	}
	return errors.Join(o.compressor.Close(), o.compressed.Flush())
}

type rawWriter struct{ out *bufio.Writer }

func (w rawWriter) Write(key, value []byte) error {
	_, err := w.out.Write(append(append(w.out.AvailableBuffer(), key...), value...))
	return err
}

func (rawWriter) Close() error { return nil }

// csvWriter makes a cell of each tab-separated field of the key and the value.
type csvWriter struct {
	out     *bufio.Writer
	escaped bool
	field   []byte
}

// A spreadsheet may cut at a semicolon or a tab, and would then find a formula after it.
var needsQuotes = scan.NewSet("\",;\t\r\n")

func (w *csvWriter) Write(key, value []byte) error {
	row := w.appendCells(w.out.AvailableBuffer(), key)
	if value != nil {
		row = w.appendCells(row, value)
	} else if len(key) == 0 {
		row = append(row[:0], `"",`...) // an empty line is no row
	}
	row[len(row)-1] = '\n'
	_, err := w.out.Write(row)
	return err
}

func (*csvWriter) Close() error { return nil }

// appendCells ends each cell with a comma.
func (w *csvWriter) appendCells(row, fields []byte) []byte {
	for field := range bytes.SplitSeq(fields, []byte("\t")) {
		if w.escaped && bytes.IndexByte(field, '\\') >= 0 {
			w.field = AppendUnescaped(w.field[:0], field)
			field = w.field
		}
		quoted := needsQuotes.Contains(field)
		if quoted {
			row = append(row, '"')
		}
		if isFormula(field) {
			row = append(row, '\'')
		}
		if quoted {
			for part := range bytes.SplitSeq(field, []byte(`"`)) {
				row = append(append(row, part...), `""`...)
			}
			row[len(row)-1] = ','
		} else {
			row = append(append(row, field...), ',')
		}
	}
	return row
}

// isFormula reports whether a spreadsheet would run field rather than show it.
func isFormula(field []byte) bool {
	for len(field) > 0 && field[0] <= ' ' {
		field = field[1:]
	}
	switch byteAt(field, 0) {
	case '=', '@':
		return true
	case '+', '-':
		_, err := record.ParseNumber(field)
		return err != nil
	}
	return false
}

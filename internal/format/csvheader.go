package format

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// A file's delimiter and header are found from its first rows. Every extent
// looks at the same bytes, so all find the same.
const (
	sampleBytes = 256 << 10
	sampleRows  = 30
)

// delimiters are tried in this order. The comma comes late because it is also a decimal mark.
const delimiters = "\t;,|"

// delimiterLine is how Excel names a file's delimiter.
var delimiterLine = regexp.MustCompile(`^"?(?i:sep)=([^\w\r\n"])"?[,;\t]*[\r\n]`)

func hasHeader(in *job.Input) bool {
	return in.Format == job.CSV && (in.CSV == nil || in.CSV.Header == nil || *in.CSV.Header)
}

func csvOptions(in *job.Input) *job.CSVOptions { return cmp.Or(in.CSV, new(job.CSVOptions)) }

// Columns returns the names of a CSV input's columns, once a record has been read.
func (r *Reader) Columns() []string { return r.columns }

// loadColumns reads the header of r.First, unless that is next to be read anyway.
func (r *Reader) loadColumns(ctx context.Context, next *Object) (err error) {
	if r.columns == nil && r.First.URI != "" && r.First.URI != next.URI {
		r.columns, err = r.headerOf(ctx, r.First)
	}
	return err
}

// headerOf returns nil for a file with no rows.
func (r *Reader) headerOf(ctx context.Context, e protocol.Extent) ([]string, error) {
	e.Offset, e.Length = 0, min(e.Size, sampleBytes)
	c := r.aside().newCursor(ctx, &Object{Extent: e})
	defer c.close()
	if err := c.openText(); err != nil {
		return nil, err
	}
	t, err := r.readHeader(c)
	if t == nil {
		return nil, err
	}
	return t.header, nil
}

// readHeader moves past the file's header. It returns nil for a file with no rows.
func (r *Reader) readHeader(c *cursor) (*table, error) {
	options := csvOptions(r.Input)
	if err := c.need(sampleBytes + 1); err != nil {
		return nil, err
	}
	text, whole := c.data[:min(len(c.data), sampleBytes)], len(c.data) <= sampleBytes
	candidates := cmp.Or(options.Delimiter, delimiters)
	if line := delimiterLine.FindSubmatch(text); line != nil {
		candidates, text = cmp.Or(options.Delimiter, string(line[1])), text[len(line[0]):]
		c.discard(len(line[0]))
	}
	best, err := r.bestSample(text, whole, candidates)
	if err != nil {
		return nil, job.Fatalf(BadInput, "%s: %w", c.object.URI, err)
	}
	t := &table{rowParser: best.parser, keys: r.Select.Keys}
	if 3*best.regular >= 2*len(best.rows) {
		t.width = best.width
	}
	if options.Decimal != "" {
		t.decimal = options.Decimal[0]
	}
	switch {
	case !hasHeader(r.Input):
		return t, nil
	case len(best.rows) == 0 && whole:
		return nil, nil
	case len(best.rows) == 0:
		return nil, job.Fatalf(BadInput, "%s: no header ends within the first %d KiB (is a quote left open?)", c.object.URI, sampleBytes>>10)
	}
	row, header := best.findHeader(text, r.Select.Names)
	if row.fault != nil {
		return nil, job.Fatalf(BadInput, "%s: in the header, %w", c.object.URI, row.fault)
	}
	t.header, t.needed = header, len(header)
	t.parse(text[row.start:row.end], false)
	t.padded = t.spaced(text[row.start:row.end])
	c.discard(row.end)
	return t, nil
}

// bestSample reads text with the delimiter that makes it most like a table.
func (r *Reader) bestSample(text []byte, whole bool, candidates string) (sample, error) {
	var samples []sample
	for _, delimiter := range []byte(candidates) {
		if len(candidates) == 1 || delimiter == ',' || bytes.IndexByte(text, delimiter) >= 0 {
			samples = append(samples, takeSample(text, whole, delimiter))
		}
	}
	slices.SortStableFunc(samples, func(a, b sample) int { return b.score() - a.score() })
	if len(samples) == 1 || samples[1].score() == 0 || samples[0].score() > samples[1].score() {
		return samples[0], nil
	}
	first, second := samples[0].parser.delimiter, samples[1].parser.delimiter
	if hasHeader(r.Input) {
		if _, header := samples[0].findHeader(text, r.Select.Names); !hasNames(header, r.Select.Names) {
			return samples[1], nil
		}
	} else if first != '\t' && (second != ',' || csvOptions(r.Input).Decimal != ",") {
		// Hardly any field holds a tab, but with no header the others are a guess.
		return sample{}, fmt.Errorf("both %q and %q could separate its columns: set csv.delimiter", first, second)
	}
	return samples[0], nil
}

// hasNames reports whether header has all the wanted columns that go by name.
func hasNames(header, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(name string) bool {
		return !isColumnNumber(name) && len(columnsNamed(header, name)) == 0
	})
}

// sample is a file's first rows as they read with one delimiter.
type sample struct {
	parser *rowParser
	rows   []sampleRow
	// width is the commonest number of cells, which regular rows have.
	width, regular int
}

type sampleRow struct {
	start, end    int
	cells, filled int
	fault         error
}

func takeSample(text []byte, whole bool, delimiter byte) sample {
	s := sample{parser: newRowParser(delimiter), rows: make([]sampleRow, 0, sampleRows)}
	for at := skipLineBreaks(text, 0); at < len(text) && len(s.rows) < sampleRows; {
		end := at + s.parser.parse(text[at:], false)
		if end == len(text) && !whole {
			break
		}
		if filled := s.parser.filled(text[at:]); filled > 0 {
			s.rows = append(s.rows, sampleRow{at, end, len(s.parser.cells), filled, s.parser.fault})
		}
		at = skipLineBreaks(text, end)
	}
	for _, row := range s.rows {
		if row.cells == s.width {
			continue
		}
		same := 0
		for _, other := range s.rows {
			if other.cells == row.cells && other.fault == nil {
				same++
			}
		}
		if same > s.regular || same == s.regular && row.cells > s.width {
			s.width, s.regular = row.cells, same
		}
	}
	return s
}

// score is the number of rows that agree on more than one column. A file of
// one column is read with commas, as a spreadsheet would write it.
func (s sample) score() int {
	switch {
	case s.width > 1:
		return 2 * s.regular
	case s.parser.delimiter == ',':
		return 1
	}
	return 0
}

// findHeader returns the first row that has all the wanted names, or else the
// first that is no title.
func (s sample) findHeader(text []byte, wanted []string) (sampleRow, []string) {
	first := s.firstBelowTitle(text)
	// A title may consist of a column's name, so the likely header is tried first.
	for _, row := range slices.Concat([]sampleRow{first}, s.rows) {
		if header := s.names(text, row); hasNames(header, wanted) {
			return row, header
		}
	}
	return first, s.names(text, first)
}

// firstBelowTitle passes over rows that fill half of the table's columns at
// most, unless what follows them starts with a number, as no header does.
func (s sample) firstBelowTitle(text []byte) sampleRow {
	widest := 0
	for _, row := range s.rows {
		if row.cells == s.width {
			widest = max(widest, row.filled)
		}
	}
	below := slices.IndexFunc(s.rows, func(row sampleRow) bool { return row.filled > widest/2 })
	if below > 0 {
		if _, err := record.ParseNumber([]byte(s.names(text, s.rows[below])[0])); err != nil {
			return s.rows[below]
		}
	}
	return s.rows[0]
}

func (s sample) names(text []byte, row sampleRow) []string {
	line := text[row.start:row.end]
	s.parser.parse(line, false)
	names := make([]string, row.filled)
	for i := range names {
		names[i] = strings.TrimSpace(string(AppendUnescaped(nil, s.parser.appendCell(nil, line, i))))
	}
	return names
}

func describeHeader(header []string) string {
	const shown = 20
	var quoted []string
	for _, name := range header[:min(len(header), shown)] {
		quoted = append(quoted, record.Quote([]byte(name)))
	}
	if len(header) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(header)-shown))
	}
	return strings.Join(quoted, ", ")
}

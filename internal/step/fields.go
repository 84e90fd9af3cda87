package step

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

// fields is the mapper that picks columns of text.
type fields struct {
	// key and value are column numbers, from 0. No column past last is needed.
	key, value []int
	last       int
	separator  string
	// bounds holds each column's start and end in the line.
	bounds             []int
	keyText, valueText []byte
}

// columnList splits a comma list of columns.
func columnList(list string) []string {
	if strings.TrimSpace(list) == "" {
		return nil
	}
	columns := strings.Split(list, ",")
	for i := range columns {
		columns[i] = strings.TrimSpace(columns[i])
	}
	return columns
}

var errNoKey = errors.New("args.key: the mapper fields needs the key's columns")

// selects reports whether the input's format picks the mapper's fields as it parses.
func selects(spec *job.Spec, input int) bool {
	f := spec.Inputs[input].Format
	return spec.MapperOf(input).Builtin == "fields" && (f == job.CSV || f == job.JSONLines)
}

func selection(spec *job.Spec, input int) format.Selection {
	if !selects(spec, input) {
		return format.Selection{}
	}
	args := spec.MapperOf(input).Args
	key := columnList(args["key"])
	return format.Selection{Names: append(key, columnList(args["value"])...), Keys: len(key)}
}

// selectedFields maps records that hold the key's fields and then the value's.
func selectedFields(spec *job.Spec, input int) (Mapper, error) {
	s, args := selection(spec, input), spec.MapperOf(input).Args
	switch {
	case s.Keys == 0:
		return nil, errNoKey
	case slices.Contains(s.Names, ""):
		return nil, errors.New("args: a list of columns has an empty item")
	case args["delimiter"] != "" || args["pattern"] != "":
		return nil, errors.New("args: delimiter and pattern cut Text; a CSV input has csv.delimiter")
	}
	if s.Keys == 1 || spec.KeyLayout().Separator == "\t" {
		if s.Keys < len(s.Names) {
			return cutAtTab(s.Keys), nil
		}
		return func(key []byte, out *record.Emitter) error { emitKey(key, out); return nil }, nil
	}
	columns := make([]int, len(s.Names))
	for i := range columns {
		columns[i] = i
	}
	return newFields(spec, columns[:s.Keys], columns[s.Keys:]).byByte(scan.NewSet("\t")), nil
}

func newFields(spec *job.Spec, key, value []int) *fields {
	last := slices.Max(slices.Concat(key, value))
	return &fields{key: key, value: value, last: last, separator: spec.KeyLayout().Separator, bounds: make([]int, 2*last+2)}
}

func fieldsMapper(spec *job.Spec, args map[string]string) (Mapper, error) {
	if len(columnList(args["key"])) == 0 {
		return nil, errNoKey
	}
	var pattern *regexp.Regexp
	var err error
	if args["pattern"] != "" {
		if args["delimiter"] != "" {
			return nil, errors.New("args: set delimiter or pattern, not both")
		}
		if pattern, err = regexp.Compile(args["pattern"]); err != nil {
			return nil, fmt.Errorf("args.pattern: %w", err)
		}
	}
	key, err := columnNumbers(args["key"], pattern)
	if err != nil {
		return nil, fmt.Errorf("args.key: %w", err)
	}
	value, err := columnNumbers(args["value"], pattern)
	if err != nil {
		return nil, fmt.Errorf("args.value: %w", err)
	}
	f := newFields(spec, key, value)
	if pattern != nil {
		return f.byPattern(pattern), nil
	}
	delimiter := cmp.Or(args["delimiter"], "\t")
	if len(delimiter) > 1 {
		return f.byString([]byte(delimiter)), nil
	}
	return f.byByte(scan.NewSet(delimiter)), nil
}

func columnNumbers(list string, pattern *regexp.Regexp) ([]int, error) {
	var numbers []int
	for _, column := range columnList(list) {
		n, err := strconv.Atoi(column)
		if pattern != nil {
			if err != nil {
				n = pattern.SubexpIndex(column)
			}
			if n < 1 || n > pattern.NumSubexp() {
				return nil, fmt.Errorf("the pattern has no group %q", column)
			}
		} else if err != nil || n < 1 || n > format.MaxColumns {
			return nil, fmt.Errorf("%q is not a column number from 1 to %d (names need the format CSV or JSONLines, or a pattern's named groups)", column, format.MaxColumns)
		}
		numbers = append(numbers, n-1)
	}
	return numbers, nil
}

func (f *fields) byByte(delimiter *scan.Set) Mapper {
	return func(line []byte, out *record.Emitter) error {
		bounds, n := f.bounds, 1
		for at := 0; at < len(line); at += scan.Width {
			for mask := delimiter.Mask(line[at:]); mask != 0; mask &= mask - 1 {
				end := at + bits.TrailingZeros64(mask)
				if bounds[n] = end; n+1 == len(bounds) {
					f.emit(line, out)
					return nil
				}
				bounds[n+1], n = end+1, n+2
			}
		}
		bounds[n] = len(line)
		return f.emitIfWhole(line, n/2, out)
	}
}

func (f *fields) byString(delimiter []byte) Mapper {
	return func(line []byte, out *record.Emitter) error {
		for column, start := 0, 0; ; column++ {
			length := bytes.Index(line[start:], delimiter)
			f.bounds[2*column], f.bounds[2*column+1] = start, start+length
			if length < 0 {
				f.bounds[2*column+1] = len(line)
			}
			if length < 0 || column == f.last {
				return f.emitIfWhole(line, column, out)
			}
			start += length + len(delimiter)
		}
	}
}

func (f *fields) byPattern(pattern *regexp.Regexp) Mapper {
	return func(line []byte, out *record.Emitter) error {
		if groups := pattern.FindSubmatchIndex(line); groups != nil {
			for i := range f.bounds {
				f.bounds[i] = max(0, groups[i+2]) // a group that took no part is empty
			}
			f.emit(line, out)
		}
		return nil
	}
}

// emitIfWhole emits a line whose columns were found up to the given one. It passes over a blank line.
func (f *fields) emitIfWhole(line []byte, column int, out *record.Emitter) error {
	if column == f.last && len(line) > 0 {
		f.emit(line, out)
	} else if len(bytes.TrimSpace(line)) > 0 {
		return &record.Rejected{Cause: fmt.Errorf("column %d is missing from %s, which has %d (args.delimiter is a tab unless it is set)", f.last+1, record.Quote(line), column+1)}
	}
	return nil
}

func (f *fields) emit(line []byte, out *record.Emitter) {
	if len(f.key) == 1 && len(f.value) == 1 {
		out.Emit(f.column(line, f.key[0]), f.column(line, f.value[0]))
		return
	}
	if key := f.join(&f.keyText, line, f.key, f.separator); len(f.value) == 0 {
		emitKey(key, out)
	} else {
		out.Emit(key, f.join(&f.valueText, line, f.value, "\t"))
	}
}

// emitKey writes a key that has no value. Where a number is needed it stands
// for 1, so that sum and top count records.
func emitKey(key []byte, out *record.Emitter) {
	if record.WantsNumbers(out) {
		out.EmitInt(key, 1)
	} else {
		out.Emit(key, nil)
	}
}

func (f *fields) column(line []byte, n int) []byte { return line[f.bounds[2*n]:f.bounds[2*n+1]] }

func (f *fields) join(buffer *[]byte, line []byte, columns []int, separator string) []byte {
	if len(columns) == 1 {
		return f.column(line, columns[0])
	}
	text := (*buffer)[:0]
	text = append(text, f.column(line, columns[0])...)
	for _, n := range columns[1:] {
		text = append(append(text, separator...), f.column(line, n)...)
	}
	*buffer = text
	return text
}

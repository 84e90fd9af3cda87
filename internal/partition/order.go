package partition

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// column is one comparison in a secondary sort. Fields count from 0.
type column struct {
	field            int
	numeric, reverse bool
}

// columns returns the comparisons that order groups, and those that order the
// records within one. Whatever key.order leaves open goes by bytes.
func columns(key job.Key) (group, within []column, err error) {
	terms, err := parseTerms(key.Order)
	if err != nil {
		return nil, nil, err
	}
	fields := int(key.Fields)
	var all []column
	for _, t := range terms {
		if t.firstChar != 1 || t.lastChar != 0 {
			return nil, nil, errors.New("a term names whole fields, without character positions")
		}
		if named := max(t.first, t.last); named > fields {
			return nil, nil, fmt.Errorf("it names field %d, but key.fields is %d", named, fields)
		}
		last := t.last
		if last == 0 {
			last = fields
		}
		for field := t.first - 1; field < last; field++ {
			// As in Unix sort, a numeric term reads only the number that it starts with.
			all = append(all, column{field, t.numeric && field == t.first-1, t.reverse})
		}
	}
	for field := range fields {
		// Keys such as 1 and 01 are equal as numbers, yet different groups.
		groups := field < int(key.GroupFields)
		settled := func(c column) bool { return c.field == field && (!groups || !c.numeric) }
		if !slices.ContainsFunc(all, settled) {
			all = append(all, column{field: field})
		}
	}
	for _, c := range all {
		if c.field < int(key.GroupFields) {
			group = append(group, c)
		} else {
			within = append(within, c)
		}
	}
	return group, within, nil
}

// appendTo appends bytes that sort as c orders the field. None is the start of
// another, so columns can follow each other.
func (c column) appendTo(dst, field []byte) []byte {
	start := len(dst)
	if c.numeric {
		dst = appendNumber(dst, field)
	} else {
		dst = appendText(dst, field)
	}
	if c.reverse {
		invert(dst[start:])
	}
	return dst
}

func invert(b []byte) {
	for i := range b {
		b[i] = ^b[i]
	}
}

// appendText ends text with a 0, and writes its own 0 and 1 as two bytes. A
// missing field (nil) sorts before an empty one.
func appendText(dst, text []byte) []byte {
	if text == nil {
		return append(dst, 0, 0)
	}
	for _, c := range text {
		if c <= 1 {
			dst = append(dst, 1)
			c++
		}
		dst = append(dst, c)
	}
	return append(dst, 0, 1)
}

// The classes of numbers, in their order.
const (
	blank = iota
	negative
	zero
	positive
)

// maxNumberBytes keeps a number's exponent within the two bytes it is given.
const maxNumberBytes = 10_000

func allDigits(field []byte) bool {
	return len(field) > 0 && !slices.ContainsFunc(field, func(c byte) bool { return c-'0' > 9 })
}

func checkNumber(field []byte) error {
	if len(field) > maxNumberBytes {
		return fmt.Errorf("value %s is longer than %d digits", record.Quote(field), maxNumberBytes)
	}
	_, err := record.ParseNumber(field)
	if err != nil && len(bytes.TrimSpace(field)) == 0 {
		return nil
	}
	return err
}

// appendNumber writes a class, the place of the first significant digit, then
// the digits in pairs. The field has passed checkNumber.
func appendNumber(dst, field []byte) []byte {
	text, point, isNegative := field, len(field), false
	if !allDigits(field) {
		n, err := record.ParseNumber(field)
		if err != nil {
			return append(dst, blank)
		}
		var space [32]byte
		text, isNegative = bytes.CutPrefix(n.Append(space[:0]), []byte("-"))
		if point = bytes.IndexByte(text, '.'); point >= 0 {
			text = slices.Delete(text, point, point+1)
		} else {
			point = len(text)
		}
	}
	digits := bytes.TrimLeft(text, "0")
	if len(digits) == 0 {
		return append(dst, zero)
	}
	start := len(dst)
	dst = binary.BigEndian.AppendUint16(append(dst, positive), uint16(math.MaxInt16+point-(len(text)-len(digits))))
	for digits = bytes.TrimRight(digits, "0"); len(digits) >= 2; digits = digits[2:] {
		dst = append(dst, 1+(digits[0]-'0')*10+digits[1]-'0')
	}
	if len(digits) == 1 {
		dst = append(dst, 1+(digits[0]-'0')*10)
	}
	dst = append(dst, 0)
	if isNegative {
		dst[start] = negative
		invert(dst[start+1:])
	}
	return dst
}

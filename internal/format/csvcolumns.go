package format

import (
	"bytes"
	"fmt"
	"math/bits"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/evenfold/evenfold/internal/record"
)

// pick decides which cells make a record: those selected, or else all. Column
// numbers and order are those of first, the header of the input's first file.
func (t *table) pick(s Selection, first []string) error {
	places := t.placesOf(first)
	placeOf := func(column int) (int, error) {
		if places[column] < 0 {
			return 0, fmt.Errorf("it lacks the column %q of the input's first file: its header has %s", first[column], describeHeader(t.header))
		}
		return places[column], nil
	}
	for _, name := range s.Names {
		n, err := strconv.Atoi(name)
		switch {
		case err == nil && t.header == nil:
			n--
		case err == nil && n >= 1 && n <= len(first):
			n, err = placeOf(n - 1)
		default:
			n, err = t.columnNamed(name)
		}
		if err != nil {
			return err
		}
		t.picks, t.needed = append(t.picks, n), max(t.needed, n+1)
	}
	if len(s.Names) > 0 || t.header == nil {
		return nil
	}
	taken := make([]bool, len(t.header))
	for column := range first {
		place, err := placeOf(column)
		if err != nil {
			return err
		}
		t.picks, taken[place] = append(t.picks, place), true
	}
	for place := range t.header {
		if !taken[place] {
			t.picks = append(t.picks, place)
		}
	}
	return nil
}

// placesOf returns where each column of first is in this file, or -1. A column
// that is not found by name is taken for renamed if its place is still free.
func (t *table) placesOf(first []string) []int {
	byName := map[string][]int{}
	for place, name := range t.header {
		name = foldName(name)
		byName[name] = append(byName[name], place)
	}
	places, taken := make([]int, len(first)), make([]bool, len(t.header))
	for column, name := range first {
		name, places[column] = foldName(name), -1
		if found := byName[name]; len(found) > 0 {
			places[column], taken[found[0]], byName[name] = found[0], true, found[1:]
		}
	}
	moved := false
	for column, place := range places {
		moved = moved || place >= 0 && place != column
	}
	for column, place := range places {
		if place < 0 && !moved && column < len(taken) && !taken[column] {
			places[column] = column
		}
	}
	return places
}

func (t *table) columnNamed(name string) (int, error) {
	found := columnsNamed(t.header, name)
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return 0, fmt.Errorf("columns %d and %d are both named %q: give the column's number", found[0]+1, found[1]+1, name)
	case !utf8.ValidString(strings.Join(t.header, "")):
		return 0, fmt.Errorf("there is no column %q, and in the header %w", name, errNotUTF8)
	}
	return 0, fmt.Errorf("there is no column %q: the header has %s", name, describeHeader(t.header))
}

// columnsNamed prefers the columns that are spelled exactly as name is.
func columnsNamed(header []string, name string) []int {
	var exact, alike []int
	folded := foldName(name)
	for i, have := range header {
		if have == name {
			exact = append(exact, i)
		} else if foldName(have) == folded {
			alike = append(alike, i)
		}
	}
	if exact != nil {
		return exact
	}
	return alike
}

// foldName drops what a spreadsheet's user does not see as a difference.
func foldName(name string) string {
	return norm.NFC.String(strings.ToLower(strings.Join(strings.Fields(name), " ")))
}

func isColumnNumber(name string) bool {
	_, err := strconv.Atoi(name)
	return err == nil
}

// groupMarks may stand between groups of three digits, as may whichever of
// point and comma is not the decimal mark.
var groupMarks = []rune{'.', ',', ' ', '\'', '\u00a0', '\u202f', '\u2019'}

// plainNumber rewrites, in place, a number such as 1.234,5 as 1234.5. It leaves
// all other text alone, and so a key that has no decimals, since that may be a code.
func plainNumber(text []byte, decimal byte, isKey bool) []byte {
	var room [64]byte
	plain, rest := room[:0], bytes.Trim(text, " ")
	if len(rest) > 0 && (rest[0] == '-' || rest[0] == '+') {
		plain, rest = append(plain, rest[0]), rest[1:]
	}
	n := countDigits(rest)
	grouped := n >= 1 && n <= 3 && rest[0] != '0'
	plain, rest = append(plain, rest[:n]...), rest[n:]
	for len(rest) > 0 && rest[0] != decimal {
		mark, size := utf8.DecodeRune(rest)
		if !grouped || !slices.Contains(groupMarks, mark) || countDigits(rest[size:]) != 3 {
			return text
		}
		plain, rest = append(plain, rest[size:size+3]...), rest[size+3:]
	}
	switch {
	case len(rest) > 0 && isFraction(rest[1:]):
		plain = append(append(plain, '.'), rest[1:]...)
	case len(rest) > 0, isKey, len(text)-len(plain) == 3 && isAddress(text):
		return text
	}
	return text[:copy(text, plain)]
}

// isFraction reports whether text is digits, with an exponent or without.
func isFraction(text []byte) bool {
	n := countDigits(text)
	if exponent := text[n:]; len(exponent) > 1 && exponent[0]|0x20 == 'e' {
		_, err := strconv.Atoi(string(exponent[1:]))
		return n > 0 && err == nil
	}
	return n > 0 && n == len(text)
}

func isAddress(text []byte) bool {
	_, err := netip.ParseAddr(string(text))
	return err == nil
}

func countDigits(text []byte) int {
	for n := 0; n < len(text); n += 8 {
		if others := record.NonDigits(record.Load8(text[n:])); others != 0 {
			return min(n+bits.TrailingZeros64(others)/8, len(text))
		}
	}
	return len(text)
}

package format

import (
	"bytes"
	"errors"
	"math/bits"

	"github.com/evenfold/evenfold/internal/scan"
)

// MaxColumns is far above the width of any real table.
const MaxColumns = 100_000

var (
	errOpenQuote = errors.New("a quoted field is never closed")
	errAfterText = errors.New(`text follows a field's closing quote (a quote within a field is written "")`)
	errTooWide   = errors.New("the row has over 100,000 columns")
)

// cell is a field's place in its row, without its enclosing quotes.
type cell struct {
	start, end int
	quoted     bool
}

// rowParser cuts CSV rows into cells. It follows RFC 4180, but allows spaces
// around a quoted field, and takes a quote within an unquoted one as text.
type rowParser struct {
	delimiter byte
	special   *scan.Set
	// padded says that spaces after a delimiter are no part of a cell.
	padded bool

	// The rest describes the last row parsed.
	cells []cell
	// plain says that no cell holds a doubled quote or a byte that needs escaping.
	plain bool
	fault error
}

func newRowParser(delimiter byte) *rowParser {
	return &rowParser{delimiter: delimiter, special: scan.NewSet(string(delimiter) + "\"\n\r\t\\")}
}

// parse reads the row that data starts with, from within quotes if inQuotes.
// It returns the index of the line break that ends the row, or else len(data).
func (p *rowParser) parse(data []byte, inQuotes bool) int {
	p.cells, p.plain, p.fault = p.cells[:0], true, nil
	current := cell{quoted: inQuotes}
	for base := 0; base < len(data); base += scan.Width {
		for mask := p.special.Mask(data[base:]); mask != 0; mask &= mask - 1 {
			at := base + bits.TrailingZeros64(mask)
			switch b := data[at]; {
			case b == '"':
				inQuotes = p.quote(data, at, &current, inQuotes)
			case inQuotes:
				p.plain = p.plain && escapes[b] == 0
			case b == p.delimiter:
				p.endCell(data, at, current)
				current = cell{start: at + 1}
			case isLineBreak(b):
				p.endCell(data, at, current)
				return at
			default:
				p.plain = false
			}
		}
	}
	if inQuotes {
		current.end, p.fault = len(data), errOpenQuote
	}
	p.endCell(data, len(data), current)
	return len(data)
}

// quote applies the quote at data[at] to the cell, and reports whether what follows is within quotes.
func (p *rowParser) quote(data []byte, at int, c *cell, inQuotes bool) bool {
	switch {
	case inQuotes:
		c.end = at
		return false
	case c.quoted:
		p.plain = false
		return c.end == at-1
	}
	// Looking backwards stops at once in a cell that is full of quotes.
	for i := at - 1; i >= c.start; i-- {
		if data[i] != ' ' {
			return false
		}
	}
	c.start, c.quoted = at+1, true
	return true
}

func (p *rowParser) endCell(data []byte, at int, c cell) {
	if c.quoted || len(p.cells) == MaxColumns {
		p.endUnusualCell(data, at, c)
	} else {
		p.cells = append(p.cells, cell{start: c.start, end: at})
	}
}

func (p *rowParser) endUnusualCell(data []byte, at int, c cell) {
	if len(p.cells) == MaxColumns {
		p.fault = errTooWide
		return
	}
	if c.end+1 < at && !isBlank(data[c.end+1:at]) {
		p.fault = errAfterText
	}
	p.cells = append(p.cells, c)
}

// filled returns the number of cells up to the last one that is not blank.
func (p *rowParser) filled(row []byte) int {
	n := len(p.cells)
	for n > 0 && isBlank(row[p.cells[n-1].start:p.cells[n-1].end]) {
		n--
	}
	return n
}

// spaced reports whether a space follows each delimiter of the row, as when it is typed by hand.
func (p *rowParser) spaced(row []byte) bool {
	for _, c := range p.cells[1:] {
		if c.quoted {
			c.start -= len(` "`)
		}
		if byteAt(row, c.start) != ' ' {
			return false
		}
	}
	return len(p.cells) > 1
}

// appendCell appends the text of cell i, escaped.
func (p *rowParser) appendCell(dst, row []byte, i int) []byte {
	text := row[p.cells[i].start:p.cells[i].end]
	if p.padded && !p.cells[i].quoted {
		text = bytes.TrimLeft(text, " ")
	}
	if p.plain {
		return append(dst, text...)
	}
	for p.cells[i].quoted {
		quote := bytes.Index(text, []byte(`""`))
		if quote < 0 {
			break
		}
		dst, text = appendEscaped(dst, text[:quote+1]), text[quote+2:]
	}
	return appendEscaped(dst, text)
}

func isLineBreak(b byte) bool { return b == '\n' || b == '\r' }

// skipLineBreaks returns the index of the first byte, from at, that is no line break.
func skipLineBreaks(data []byte, at int) int {
	for at < len(data) && isLineBreak(data[at]) {
		at++
	}
	return at
}

func isBlank(text []byte) bool {
	for _, b := range text {
		if b != ' ' && b != '\t' {
			return false
		}
	}
	return true
}

package format

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

// maxJSONDepth is the limit of encoding/json too.
const maxJSONDepth = 10_000

// stringStops are the bytes that are not plain text in a string.
var stringStops = func() *scan.Set {
	stops := []byte(`"\`)
	for control := range byte(' ') {
		stops = append(stops, control)
	}
	return scan.NewSet(string(stops))
}()

// jsonParser checks a line of JSON and finds the selected values in one pass,
// which libraries do in one pass for the check and another for each value.
//
// Its methods take the index at which a value starts. They return the index
// after it, or the complement of the index of a fault.
type jsonParser struct {
	root     jsonPath
	selected []*jsonPath
	// plain says that no string in the last line has an escape.
	plain   bool
	tooDeep bool
	text    []byte
	// mask marks the stringStops of the line from base on.
	base int
	mask uint64
	// The lines of a file mostly repeat their names. So names holds, at the hash
	// of each, the one that last came after it, and last is the latest hash.
	names [1 << 8]jsonName
	last  uint8
}

func (p *jsonParser) parse(line []byte) error {
	p.plain, p.tooDeep, p.base, p.last = true, false, -scan.Width, 0
	end := p.value(line, skipSpace(line, 0), &p.root, 0)
	if end >= 0 {
		if end = skipSpace(line, end); end == len(line) {
			return nil
		}
		end = ^end
	}
	switch {
	case p.tooDeep:
		return fmt.Errorf("the JSON is nested over %d deep", maxJSONDepth)
	case ^end >= len(line):
		return fmt.Errorf("the JSON %s ends early (JSONLines is one whole value a line)", record.Quote(line))
	}
	return fmt.Errorf("the line is not JSON from column %d on: %s", ^end+1, record.Quote(line[^end:]))
}

// value notes the value in path, which is nil if nothing within it is selected.
func (p *jsonParser) value(line []byte, at int, path *jsonPath, depth int) (end int) {
	if path != nil && path.children != nil {
		path.forgetChildren() // of two members with one name, the last counts
	}
	switch first := byteAt(line, at); first {
	case '"':
		end = p.quoted(line, at)
	case '{', '[':
		if p.tooDeep = depth == maxJSONDepth; p.tooDeep {
			return ^at
		}
		end = p.container(line, at, path, depth+1)
	case 't':
		end = literal(line, at, "true")
	case 'f':
		end = literal(line, at, "false")
	case 'n':
		end = literal(line, at, "null")
	default:
		end = number(line, at)
	}
	if path != nil && end >= 0 {
		path.value = line[at:end]
	}
	return end
}

func (p *jsonParser) container(line []byte, at int, path *jsonPath, depth int) int {
	isObject, closer := line[at] == '{', line[at]+2 // ']' and '}' both come two after their openers
	if at = skipSpace(line, at+1); byteAt(line, at) == closer {
		return at + 1
	}
	for index := 0; ; index++ {
		var child *jsonPath
		if isObject {
			known := &p.names[p.last]
			if known.parent == path && known.isAt(line, at) {
				at, child, p.last = at+len(known.text), known.child, known.hash
			} else if at, child = p.name(line, at, path, depth); at < 0 {
				return at
			}
			at = skipSpace(line, at)
		} else if path != nil {
			child = path.element(index)
		}
		if at = p.value(line, at, child, depth); at < 0 {
			return at
		}
		switch at = skipSpace(line, at); byteAt(line, at) {
		case ',':
			at = skipSpace(line, at+1)
		case closer:
			return at + 1
		default:
			return ^at
		}
	}
}

// name reads a member's name and colon, and returns the child of path that it names.
func (p *jsonParser) name(line []byte, at int, path *jsonPath, depth int) (end int, child *jsonPath) {
	if byteAt(line, at) != '"' {
		return ^at, nil
	}
	if end = p.quoted(line, at); end < 0 {
		return end, nil
	}
	if name := line[at+1 : end-1]; path != nil {
		if !p.plain {
			p.text = appendUnquoted(p.text[:0], name)
			name = p.text
		}
		child = path.member(name)
	}
	if end = skipSpace(line, end); byteAt(line, end) != ':' {
		return ^end, nil
	}
	if text := line[at : end+1]; len(text) <= maxKnownName {
		known := &p.names[p.last]
		p.last = uint8(xxhash.Sum64(text)) + uint8(depth)
		known.parent, known.child, known.hash = path, child, p.last
		known.setText(text)
	}
	return end + 1, child
}

func (p *jsonParser) quoted(line []byte, at int) int {
	for at++; at < len(line); {
		if at-p.base >= scan.Width {
			p.base, p.mask = at, stringStops.Mask(line[at:])
		}
		ahead := p.mask >> ((at - p.base) & (scan.Width - 1))
		if ahead == 0 {
			at = p.base + scan.Width
			continue
		}
		switch at += bits.TrailingZeros64(ahead); line[at] {
		case '"':
			return at + 1
		case '\\':
			p.plain = false
			if jsonEscapes[byteAt(line, at+1)] != 0 {
				at += 2
			} else if _, ok := codeUnit(line[at:]); ok {
				at += codeUnitBytes
			} else {
				return ^at
			}
		default:
			return ^at
		}
	}
	return ^at
}

func literal(line []byte, at int, word string) int {
	if !bytes.HasPrefix(line[at:], []byte(word)) {
		return ^at
	}
	return at + len(word)
}

func number(line []byte, at int) int {
	// Most numbers are short integers, which end within a word or two.
	if cap(line)-at >= 16 && byteAt(line, at)-'1' < 9 {
		head := (*[16]byte)(line[at : at+16])
		n := bits.TrailingZeros64(record.NonDigits(binary.LittleEndian.Uint64(head[:]))) / 8
		if n == 8 {
			n += bits.TrailingZeros64(record.NonDigits(binary.LittleEndian.Uint64(head[8:]))) / 8
		}
		if next := byteAt(line, at+n); next == ',' || next == '}' || next == ']' {
			return at + n
		}
	}
	if byteAt(line, at) == '-' {
		at++
	}
	if byteAt(line, at) == '0' {
		at++
	} else {
		at = digits(line, at)
	}
	if byteAt(line, at) == '.' {
		at = digits(line, at+1)
	}
	if byteAt(line, at)|0x20 == 'e' {
		if at++; byteAt(line, at) == '+' || byteAt(line, at) == '-' {
			at++
		}
		at = digits(line, at)
	}
	return at
}

func digits(line []byte, at int) int {
	if n := countDigits(line[at:]); n > 0 {
		return at + n
	}
	return ^at
}

// byteAt returns 0 outside the line, which includes the index of a fault.
func byteAt(line []byte, at int) byte {
	if uint(at) < uint(len(line)) {
		return line[at]
	}
	return 0
}

func skipSpace(line []byte, at int) int {
	for at < len(line) && line[at] <= ' ' && (line[at] == ' ' || line[at] == '\t' || isLineBreak(line[at])) {
		at++
	}
	return at
}

package format

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/record"
)

func (r *Reader) readJSON(c *cursor) (err error) {
	if r.json == nil {
		if r.json, err = newJSONParser(r.Select.Names); err != nil {
			return err
		}
	}
	return r.readLines(c, func(b *Batch) error {
		isUTF8 := utf8.Valid(b.Data[:b.Records[len(b.Records)-1].End])
		for _, span := range b.Records {
			line := b.Data[span.Start:span.End]
			if isBlank(line) {
				continue
			}
			data, err := r.json.appendRecord(r.built.Data, line, r.Select)
			if err == nil && !isUTF8 && !utf8.Valid(data[len(r.built.Data):]) {
				err = errNotUTF8
			}
			if err != nil {
				err = r.built.bad(span.Offset, err)
			} else {
				err = r.built.add(data, span.Offset)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// appendRecord checks line, and appends the values that s selects or else the line itself.
func (p *jsonParser) appendRecord(dst, line []byte, s Selection) ([]byte, error) {
	if err := p.parse(line); err != nil {
		return nil, err
	}
	if len(s.Names) == 0 {
		dst = append(dst, line...)
	}
	for i, path := range p.selected {
		if i > 0 {
			dst = append(dst, '\t')
		}
		switch value := path.value; {
		case value == nil && i < s.Keys:
			return nil, fmt.Errorf("the key's path %q is not in %s", s.Names[i], record.Quote(line))
		case value == nil || value[0] == 'n':
		case value[0] == '"' && p.plain:
			dst = append(dst, value[1:len(value)-1]...)
		case value[0] == '"':
			p.text = appendUnquoted(p.text[:0], value[1:len(value)-1])
			dst = appendEscaped(dst, p.text)
		case value[0] == '{' || value[0] == '[':
			dst = appendEscaped(dst, value)
		default:
			dst = append(dst, value...)
		}
	}
	return dst, nil
}

// jsonPath is a node in the tree of the selected paths.
type jsonPath struct {
	name string
	// index is name as a number, or -1.
	index    int
	children []*jsonPath
	// value is the JSON text at this path in the last line, or nil.
	value []byte
}

func newJSONParser(paths []string) (*jsonParser, error) {
	p := new(jsonParser)
	for _, path := range paths {
		names, err := splitJSONPath(path)
		if err != nil {
			return nil, fmt.Errorf("the JSON path %q %w", path, err)
		}
		node := &p.root
		for _, name := range names {
			child := node.member([]byte(name))
			if child == nil {
				child = &jsonPath{name: name, index: -1}
				if n, err := strconv.Atoi(name); err == nil {
					child.index = n
				}
				node.children = append(node.children, child)
			}
			node = child
		}
		p.selected = append(p.selected, node)
	}
	return p, nil
}

// splitJSONPath reads a path such as user.tags[0], which may start with "$." or ".".
func splitJSONPath(path string) ([]string, error) {
	if strings.HasPrefix(path, "$.") || strings.HasPrefix(path, "$[") {
		path = path[1:]
	}
	var names []string
	var name []byte
	for i := 0; i <= len(path); i++ {
		switch {
		case i == len(path) || strings.IndexByte(".[]", path[i]) >= 0:
			if len(name) > 0 {
				names, name = append(names, string(name)), nil
			}
		case path[i] == '\\' && i+1 < len(path):
			i++
			name = append(name, path[i])
		case path[i] == '*':
			return nil, errors.New("has a wildcard, but a path names one value")
		default:
			name = append(name, path[i])
		}
	}
	return names, nil
}

func (n *jsonPath) member(name []byte) *jsonPath {
	for _, child := range n.children {
		if child.name == string(name) {
			return child
		}
	}
	return nil
}

func (n *jsonPath) element(index int) *jsonPath {
	for _, child := range n.children {
		if child.index == index {
			return child
		}
	}
	return nil
}

func (n *jsonPath) forgetChildren() {
	for _, child := range n.children {
		if child.value = nil; child.children != nil {
			child.forgetChildren()
		}
	}
}

var jsonEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// appendUnquoted decodes the inside of a JSON string that is known to be valid.
func appendUnquoted(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(dst, text...)
		}
		dst, text = append(dst, text[:at]...), text[at:]
		if text[1] != 'u' {
			dst, text = append(dst, jsonEscapes[text[1]]), text[2:]
			continue
		}
		r, _ := codeUnit(text)
		text = text[codeUnitBytes:]
		if low, ok := codeUnit(text); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, text = utf16.DecodeRune(r, low), text[codeUnitBytes:]
		}
		dst = utf8.AppendRune(dst, r)
	}
}

const codeUnitBytes = len(`\u0000`)

// codeUnit reads the \u escape that text starts with.
func codeUnit(text []byte) (rune, bool) {
	if len(text) < codeUnitBytes || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	unit, err := strconv.ParseUint(string(text[2:codeUnitBytes]), 16, 16)
	return rune(unit), err == nil
}

package step

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

var builtinArgs = map[string][]string{
	"identity": nil,
	"words":    {"separators", "lowercase"},
	"fields":   {"key", "value", "delimiter", "pattern"},
}

// builtinMapper returns the built-in mapper of one input.
func builtinMapper(spec *job.Spec, input int) (Mapper, error) {
	s := spec.MapperOf(input)
	known, ok := builtinArgs[s.Builtin]
	if !ok {
		return nil, fmt.Errorf("builtin: %q is not a mapper: use identity, words or fields", s.Builtin)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("args.%s: the mapper %s takes %s", name, s.Builtin, cmp.Or(strings.Join(known, ", "), "no args"))
		}
	}
	switch in := &spec.Inputs[input]; {
	case s.Builtin == "words":
		return wordsMapper(s.Args, in.Format == job.CSV)
	case selects(spec, input):
		return selectedFields(spec, input)
	case s.Builtin == "fields":
		return fieldsMapper(spec, s.Args)
	case in.Format == job.FixedLength && in.FixedLength != nil:
		return cutAtOffset(int(cmp.Or(in.FixedLength.KeyBytes, in.FixedLength.RecordBytes))), nil
	case spec.KeyLayout().Separator == "\t":
		return cutAtTab(int(spec.KeyLayout().Fields)), nil
	}
	return cutAtTab(1), nil
}

func cutAtOffset(keyBytes int) Mapper {
	return func(text []byte, out *record.Emitter) error {
		if keyBytes < len(text) {
			out.Emit(text[:keyBytes], text[keyBytes:])
		} else {
			out.Emit(text, nil)
		}
		return nil
	}
}

// cutAtTab ends the key at the nth tab. A line with fewer is all key.
func cutAtTab(n int) Mapper {
	if n == 1 {
		return cutAtFirstTab
	}
	return func(line []byte, out *record.Emitter) error {
		end := -1
		for range n {
			next := bytes.IndexByte(line[end+1:], '\t')
			if next < 0 {
				out.Emit(line, nil)
				return nil
			}
			end += next + 1
		}
		out.Emit(line[:end], line[end+1:])
		return nil
	}
}

// cutAtFirstTab looks at the first 16 bytes as two words, since for a short
// key the call to IndexByte costs more than the search.
func cutAtFirstTab(line []byte, out *record.Emitter) error {
	end := -1
	if cap(line) >= 16 {
		head := (*[16]byte)(line[:16])
		low, high := bits.TrailingZeros64(tabsIn(head[:8]))/8, bits.TrailingZeros64(tabsIn(head[8:]))/8
		end = low + high&-(low>>3) // high counts only if low is 8
	}
	if uint(end) >= 16 {
		end = bytes.IndexByte(line, '\t')
	}
	if uint(end) < uint(len(line)) {
		out.Emit(line[:end], line[end+1:])
	} else {
		out.Emit(line, nil)
	}
	return nil
}

// tabsIn has its lowest set bit in the first of eight bytes that is a tab.
func tabsIn(eight []byte) uint64 {
	word := binary.LittleEndian.Uint64(eight) ^ '\t'*eachByte
	return (word - eachByte) &^ word & (0x80 * eachByte)
}

func wordsMapper(args map[string]string, escaped bool) (Mapper, error) {
	lowercase, err := strconv.ParseBool(cmp.Or(args["lowercase"], "false"))
	if err != nil {
		return nil, fmt.Errorf("args.lowercase: %q is neither true nor false", args["lowercase"])
	}
	narrow, wide := scan.Spaces, [][]byte(nil)
	for _, r := range args["separators"] {
		// Letters are blanked too, before a change of case can make or hide one.
		if r < utf8.RuneSelf && !unicode.IsLetter(r) {
			narrow += string(r)
		} else {
			wide = append(wide, []byte(string(r)))
		}
	}
	separators := scan.NewSet(narrow)
	lowered := make([]byte, 0, copiedBytes)
	return func(line []byte, out *record.Emitter) error {
		if escaped {
			line = format.AppendUnescaped(line[:0], line)
		}
		for _, separator := range wide {
			blank(line, separator)
		}
		if lowercase {
			lowered = appendLower(lowered[:0], line)
			line = lowered
		}
		for word := range separators.Words(line) {
			out.EmitInt(word, 1)
		}
		return nil
	}, nil
}

// blank overwrites each separator in line with spaces.
func blank(line, separator []byte) {
	for at := bytes.Index(line, separator); at >= 0; at = bytes.Index(line, separator) {
		line = line[at+copy(line[at:at+len(separator)], "    "):]
	}
}

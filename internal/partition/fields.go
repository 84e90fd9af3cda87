package partition

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// term is one -k option of Unix sort, which Hadoop borrowed. Fields and
// characters count from 1; a last field or character of 0 means to the end.
type term struct {
	first, firstChar int
	last, lastChar   int
	numeric, reverse bool
}

var termSyntax = regexp.MustCompile(`^-k(\d{1,4})(?:\.(\d{1,6}))?([nr]*)(?:,(\d{1,4})(?:\.(\d{1,6}))?([nr]*))?$`)

var flagSyntax = regexp.MustCompile(`^-[nr]+$`)

// parseTerms reads options such as "-k1,1 -k2,2nr". A bare -n or -r applies to
// the terms with no letter of their own, or to the whole key if there is no term.
func parseTerms(options string) ([]term, error) {
	words := strings.Fields(strings.ReplaceAll(options, "-k ", "-k"))
	shared := strings.Join(slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !flagSyntax.MatchString(word) }), "")
	var terms []term
	for _, word := range words {
		if flagSyntax.MatchString(word) {
			continue
		}
		m := termSyntax.FindStringSubmatch(word)
		if m == nil {
			return nil, fmt.Errorf("%q is not a term like -k2,2", word)
		}
		t := term{first: numberOr(m[1], 0), firstChar: numberOr(m[2], 1), last: numberOr(m[4], 0), lastChar: numberOr(m[5], 0)}
		if t.first == 0 || t.firstChar == 0 || m[4] != "" && t.last < t.first {
			return nil, fmt.Errorf("%q must count from 1 and not end before it starts", word)
		}
		letters := m[3] + m[6]
		if letters == "" {
			letters = shared
		}
		terms = append(terms, t.with(letters))
	}
	if len(terms) == 0 && shared != "" {
		terms = append(terms, term{first: 1, firstChar: 1}.with(shared))
	}
	return terms, nil
}

func (t term) with(letters string) term {
	t.numeric, t.reverse = strings.Contains(letters, "n"), strings.Contains(letters, "r")
	return t
}

func numberOr(digits string, absent int) int {
	if n, err := strconv.Atoi(digits); err == nil {
		return n
	}
	return absent
}

// leading returns the first n fields of key, or all of it if it has no more.
func leading(key, separator []byte, n int) []byte {
	end := -len(separator)
	for range n {
		start := end + len(separator)
		i := bytes.Index(key[start:], separator)
		if i < 0 {
			return key
		}
		end = start + i
	}
	return key[:end]
}

// fieldStart returns the offset of field n of key, or -1 if it has fewer.
func fieldStart(key, separator []byte, n int) int {
	if n == 1 {
		return 0
	}
	if before := leading(key, separator, n-1); len(before) < len(key) {
		return len(before) + len(separator)
	}
	return -1
}

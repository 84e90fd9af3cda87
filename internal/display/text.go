// Package display shows a job's progress and outcome to people.
package display

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
)

// Bytes formats a size, such as 1.5 MiB.
func Bytes(n int64) string { return humanize.IBytes(uint64(max(n, 0))) }

// Count formats a number with separators between its thousands.
func Count(n int64) string { return humanize.Comma(n) }

// Duration formats a time to the precision that matters at its length.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return d.Round(time.Millisecond).String()
	case d < time.Minute:
		return d.Round(10 * time.Millisecond).String()
	}
	return d.Round(time.Second).String()
}

// Plain escapes the control characters in text that came from a job, so that it
// cannot drive the terminal. Line ends and tabs stay.
func Plain(text string) string {
	var plain strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			plain.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}

// Indent returns text as Plain does, with margin before each line but the first.
func Indent(text, margin string) string {
	return strings.ReplaceAll(strings.TrimRight(Plain(text), "\n"), "\n", "\n"+margin)
}

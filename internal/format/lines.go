package format

import (
	"bytes"
	"io"
	"math"
	"slices"
	"sort"

	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/scan"
)

var lineEnds = scan.NewSet("\n\r")

// Lines cuts streams into lines. It reuses its buffers from one to the next.
type Lines struct {
	// Delimiter ends a line. If it is empty, LF, CRLF and CR do.
	Delimiter string

	window
	indexes []uint32
	batch   Batch
}

// Read passes every line of source to take.
func (l *Lines) Read(source io.Reader, take func(*Batch) error) error {
	l.reset(source, 0)
	return l.read(math.MaxInt64, take)
}

// read passes on the lines that start before end.
func (l *Lines) read(end int64, take func(*Batch) error) error {
	for l.offset < end {
		l.cut()
		lines := l.batch.Records
		lines = lines[:sort.Search(len(lines), func(i int) bool { return lines[i].Offset >= end })]
		if len(lines) > 0 {
			// Only the first line can be long: the rest came with one fill.
			if lines[0].End-lines[0].Start > record.MaxBytes {
				return &TooLong{lines[0].Offset}
			}
			l.batch.Records = lines
			if err := take(&l.batch); err != nil {
				return err
			}
			continue
		}
		if l.atEnd {
			break
		}
		if err := l.fill(); err != nil {
			return err
		}
	}
	return nil
}

// cut moves whole lines from the window to the batch: those of its first
// windowBytes, or else its first line.
func (l *Lines) cut() {
	data := l.data
	l.batch.Data, l.batch.Records = data, l.batch.Records[:0]
	used := 0
	if l.Delimiter == "" {
		for from := 0; used == 0 && from < len(data); from += windowBytes {
			used = l.cutAtLineEnds(from, min(from+windowBytes, len(data)))
		}
	} else {
		used = l.cutAtDelimiter()
	}
	if used == 0 && l.atEnd && len(data) > 0 {
		used = len(data)
		l.batch.Records = append(l.batch.Records, Span{0, uint32(used), l.offset})
	}
	l.discard(used)
}

func (l *Lines) cutAtLineEnds(from, to int) (used int) {
	data, offset := l.data, l.offset
	l.indexes = lineEnds.AppendIndexes(l.indexes[:0], data[from:to])
	lines := slices.Grow(l.batch.Records, len(l.indexes))[:len(l.indexes)]
	n, start := 0, uint32(0)
	for _, end := range l.indexes {
		if end += uint32(from); end < start {
			continue // the LF of a CRLF
		}
		next := end + 1
		if data[end] == '\r' {
			if int(next) == len(data) && !l.atEnd {
				break
			}
			if int(next) < len(data) && data[next] == '\n' {
				next++
			}
		}
		lines[n] = Span{start, end, offset + int64(start)}
		n, start = n+1, next
	}
	l.batch.Records = lines[:n]
	return int(start)
}

func (l *Lines) cutAtDelimiter() (used int) {
	delimiter := []byte(l.Delimiter)
	for used < windowBytes {
		length := bytes.Index(l.data[used:], delimiter)
		if length < 0 {
			break
		}
		l.batch.Records = append(l.batch.Records, Span{uint32(used), uint32(used + length), l.offset + int64(used)})
		used += length + len(delimiter)
	}
	return used
}

// skipLine discards the rest of a line that began earlier, but stops looking at end.
func (l *Lines) skipLine(end int64) error {
	for l.offset < end {
		if err := l.fill(); err != nil {
			return err
		}
		at, width := l.firstDelimiter()
		if at >= 0 {
			l.discard(at)
			err := l.need(2)
			if l.Delimiter == "" && bytes.HasPrefix(l.data, []byte("\r\n")) {
				width++
			}
			l.discard(width)
			return err
		}
		if l.atEnd {
			l.discard(len(l.data))
			break
		}
		l.discard(max(0, len(l.data)-width+1))
	}
	return nil
}

func (l *Lines) firstDelimiter() (at, width int) {
	if l.Delimiter == "" {
		return bytes.IndexAny(l.data, "\r\n"), 1
	}
	return bytes.Index(l.data, []byte(l.Delimiter)), len(l.Delimiter)
}

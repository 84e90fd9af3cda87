package step

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	// endingBytes of stderr go in a failure's message.
	endingBytes = 1536
	// maxLabelBytes bounds a status or a counter's name.
	maxLabelBytes = 200
)

// stderrLog reads a command's stderr: Streaming's reporter lines, and its log.
type stderrLog struct {
	task     *Task
	counters []counter
	// recent ends with the last endingBytes that were logged.
	recent []byte
}

type counter struct {
	name  string
	total int64
}

func (l *stderrLog) read(stderr io.Reader) {
	lines := bufio.NewReader(stderr)
	for atStart := true; ; {
		line, err := lines.ReadSlice('\n')
		l.task.Meter.Beats.Add(1)
		if len(line) > 0 && (!atStart || !l.obey(line)) {
			l.task.log(line)
			if len(l.recent) > 2*endingBytes {
				l.recent = slices.Delete(l.recent, 0, len(l.recent)-endingBytes)
			}
			l.recent = append(l.recent, line...)
		}
		if atStart = err == nil; !atStart && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// obey reports whether line is a well-formed reporter line.
func (l *stderrLog) obey(line []byte) bool {
	if status, ok := bytes.CutPrefix(line, []byte("reporter:status:")); ok {
		l.task.report(string(bytes.TrimSpace(status)))
		return true
	}
	update, ok := bytes.CutPrefix(line, []byte("reporter:counter:"))
	if !ok {
		return false
	}
	parts := strings.Split(string(update), ",")
	if len(parts) != 3 {
		return false
	}
	amount, err := strconv.ParseInt(strings.TrimSpace(parts[2]), 10, 64)
	if err != nil {
		return false
	}
	name := label(strings.TrimSpace(parts[0]) + "." + strings.TrimSpace(parts[1]))
	if i := slices.IndexFunc(l.counters, func(c counter) bool { return c.name == name }); i >= 0 {
		l.counters[i].total += amount
	} else if len(l.counters) <= job.MaxUserCounters { // one too many fails the job later
		l.counters = append(l.counters, counter{name, amount})
	}
	return true
}

// ending returns the end of the log, to follow a failure's message.
func (l *stderrLog) ending() string {
	text := bytes.TrimSpace(l.recent[max(0, len(l.recent)-endingBytes):])
	if len(text) == 0 {
		return " and wrote nothing to stderr"
	}
	return "; its stderr ends:\n" + strings.ToValidUTF8(string(text), "?")
}

func label(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxLabelBytes)], "?")
}

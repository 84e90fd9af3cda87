package display

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/job"
)

// routineCounters are those that a summary shows in its own words, or not at all.
var routineCounters = []string{
	job.InputRecords, job.InputBytes, job.MapOutputRecords, job.ShuffleRecords, job.ShuffleBytes, job.OutputRecords,
}

// Summary describes a run that has succeeded, in a few lines.
func Summary(w io.Writer, name, output string, took time.Duration, progress job.Progress) {
	counters := progress.Counters
	fmt.Fprintf(w, "%s succeeded in %s\n", name, Duration(took))
	line := func(label, format string, args ...any) {
		fmt.Fprintf(w, "  %-9s %s\n", label, Indent(fmt.Sprintf(format, args...), strings.Repeat(" ", 12)))
	}
	line("input", "%s, %s, in %s", Plural(counters[job.InputRecords], "record"), Bytes(counters[job.InputBytes]),
		Plural(int64(progress.Maps.Total), "map task"))
	if skew := progress.Skew; skew != nil && progress.Reduces.Total > 1 {
		line("reducers", "%s", Balance(skew))
	}
	line("output", "%s in %s", Plural(counters[job.OutputRecords], "record"), output)
	if progress.FailedAttempts > 0 {
		line("retried", "%s", Plural(progress.FailedAttempts, "failed attempt"))
	}
	for _, counter := range slices.Sorted(maps.Keys(counters)) {
		if counters[counter] != 0 && !slices.Contains(routineCounters, counter) {
			line("counter", "%s = %s", counter, Count(counters[counter]))
		}
	}
	if skew := progress.Skew; skew != nil {
		for _, hot := range skew.HotKeys {
			if hot.Percent >= 10 && hot.Tasks > 1 || skew.Advice != "" {
				line("hot key", "%s", HotKey(hot))
			}
		}
		if skew.Advice != "" {
			line("advice", "%s", skew.Advice)
		}
	}
}

// Balance says how even the reducers' loads were.
func Balance(skew *job.Skew) string {
	return fmt.Sprintf("the largest load is %s, %.2f times the mean",
		Bytes(skew.LargestInputBytes), float64(skew.LargestInputBytes)/float64(max(skew.MeanInputBytes, 1)))
}

// HotKey says how heavy a key was, and what was done about it.
func HotKey(hot job.HotKey) string {
	return fmt.Sprintf("%s holds %d%% of the map output, reduced by %s", hot.Key, hot.Percent, Plural(int64(hot.Tasks), "task"))
}

// Plural formats a count with its noun.
func Plural(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

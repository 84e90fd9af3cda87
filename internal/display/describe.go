package display

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	barWidth = 40
	// mostBars is how many loads a chart shows. Of more it shows the heaviest.
	mostBars = 32
)

// Describe shows all that is known of a run, finished or not.
func Describe(out io.Writer, run *job.History, output string) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	progress := run.Progress
	row := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "%s\t%s\n", label, strings.ReplaceAll(cell(text), "\n", "\n\t"))
		}
	}
	row("Job:", Name(run.Job))
	row("Run:", run.Job.Run)
	row("Phase:", string(cmp.Or(progress.Phase, job.Pending)))
	row("Reason:", progress.Reason)
	row("Message:", progress.Message)
	if !run.Start.IsZero() {
		row("Started:", run.Start.Local().Format(time.DateTime+" MST"))
		row("Elapsed:", Duration(Elapsed(run)))
	}
	row("Output:", output)
	row("Maps:", tasks(progress.Maps))
	row("Reduces:", tasks(progress.Reduces))
	row("Attempts:", fmt.Sprintf("%s started, %s failed", Count(progress.Attempts), Count(progress.FailedAttempts)))
	if skew := progress.Skew; skew != nil && len(run.Loads) != 1 {
		row("Balance:", Balance(skew))
		for _, hot := range skew.HotKeys {
			row("Hot key:", HotKey(hot))
		}
		row("Advice:", skew.Advice)
	}
	chart(w, run.Loads)
	if len(progress.Counters) > 0 {
		fmt.Fprintln(w, "\nCounters")
		for _, name := range slices.Sorted(maps.Keys(progress.Counters)) {
			fmt.Fprintf(w, "  %s\t%15s\n", cell(name), Count(progress.Counters[name]))
		}
	}
	if failed := FailedAttempts(run); len(failed) > 0 {
		fmt.Fprintln(w, "\nLatest failures")
		for _, attempt := range failed[max(len(failed)-5, 0):] {
			fmt.Fprintf(w, "  %s\n    %s\n", cell(Attempt(attempt)), Indent(cell(attempt.Message), "    "))
		}
	}
	return w.Flush()
}

// cell keeps a tab in text from starting a column.
func cell(text string) string { return strings.ReplaceAll(Indent(text, ""), "\t", "    ") }

func tasks(counts job.TaskCounts) string {
	if counts.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d done, %d running (%d%%)", counts.Done, counts.Total, counts.Running, counts.Percent)
}

func chart(w io.Writer, loads []job.Load) {
	if len(loads) == 0 {
		return
	}
	byWeight := func(a, b job.Load) int { return cmp.Compare(b.InputBytes, a.InputBytes) }
	title := "Reducer loads"
	if len(loads) > mostBars {
		title += fmt.Sprintf(" (the heaviest %d of %d)", mostBars, len(loads))
		loads = slices.SortedStableFunc(slices.Values(loads), byWeight)[:mostBars]
	}
	fmt.Fprintf(w, "\n%s\n", title)
	heaviest := float64(max(slices.MinFunc(loads, byWeight).InputBytes, 1))
	for _, load := range loads {
		bar := strings.Repeat("█", max(int(float64(load.InputBytes)/heaviest*barWidth+0.5), 0))
		fmt.Fprintf(w, "  %s\t%s\t%9s\t%s\n", cell(load.Task), bar, Bytes(load.InputBytes), Plural(load.InputRecords, "record"))
	}
}

// Name returns a job's name, after its namespace if it has one.
func Name(id job.Identity) string { return strings.TrimPrefix(id.Namespace+"/"+id.Name, "/") }

// Elapsed returns how long a run took, or has taken so far.
func Elapsed(run *job.History) time.Duration {
	switch {
	case run.Start.IsZero():
		return 0
	case run.End.IsZero():
		return time.Since(run.Start)
	}
	return run.End.Sub(run.Start)
}

// FailedAttempts returns those of the history, then those that only its
// progress knows of. It drops a log that the message repeats in full.
func FailedAttempts(run *job.History) []job.Attempt {
	failed := slices.DeleteFunc(slices.Clone(run.Attempts), func(a job.Attempt) bool { return a.Outcome != job.AttemptFailed })
	for i, a := range failed {
		if strings.Contains(a.Message, strings.TrimSpace(a.Log)) {
			failed[i].Log = ""
		}
	}
	for _, f := range run.Progress.Failures {
		if !slices.ContainsFunc(failed, func(a job.Attempt) bool { return a.ID == f.Attempt }) {
			failed = append(failed, job.Attempt{
				ID: f.Attempt, Task: f.Task, Pod: f.Pod, Node: f.Node, Outcome: job.AttemptFailed, Reason: f.Reason, Message: f.Message,
			})
		}
	}
	return failed
}

// Attempt says in one line what an attempt was, where it ran and how it ended.
func Attempt(a job.Attempt) string {
	text := a.ID + " in " + a.Pod
	if a.Node != "" {
		text += " on " + a.Node
	}
	return Plain(text + ": " + cmp.Or(a.Reason, string(a.Outcome)))
}

// Package report draws a run as one HTML page that needs no script and no network.
package report

import (
	"cmp"
	_ "embed" // for go:embed
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
)

//go:embed page.html
var pageTemplate string

// mostColumns is how many columns the chart of loads has room for.
const mostColumns = 128

type page struct {
	*job.History
	Output string
	Ticks  []tick
	Lanes  []*lane
	// Legend lists the kinds of bar in the lanes.
	Legend []string
	Chart  chart
	Failed []job.Attempt
}

// Positions and lengths are in percent.
type (
	tick struct {
		At    float64
		Label string
	}
	lane struct {
		Pod, Node string
		Bars      []bar
	}
	bar struct {
		Start, Length      float64
		Kind, Label, Title string
	}
	chart struct {
		Columns  []bar
		Heaviest int64
		Mean     float64
		// PerColumn is the number of tasks that a column shows the heaviest of.
		PerColumn int
	}
)

// Write writes the page of a run.
func Write(w io.Writer, run *job.History, output string) error {
	layout, err := template.New("page").Funcs(template.FuncMap{
		"attempt": display.Attempt, "balance": display.Balance, "bytes": display.Bytes, "count": display.Count,
		"duration": display.Duration, "elapsed": display.Elapsed, "name": display.Name, "plain": display.Plain,
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	p := &page{History: run, Output: output, Chart: chartOf(run), Failed: display.FailedAttempts(run)}
	p.drawTimeline()
	return layout.Execute(w, p)
}

func (p *page) drawTimeline() {
	span := max(p.End.Sub(p.Start), time.Millisecond)
	for _, a := range p.Attempts {
		span = max(span, a.End.Sub(p.Start))
	}
	percent := func(d time.Duration) float64 { return 100 * float64(d) / float64(span) }
	for at, step := time.Duration(0), tickStep(span); percent(at) < 96; at += step {
		p.Ticks = append(p.Ticks, tick{percent(at), at.String()})
	}
	lanes := map[string]*lane{}
	for _, a := range slices.SortedStableFunc(slices.Values(p.Attempts), func(a, b job.Attempt) int { return a.Start.Compare(b.Start) }) {
		if lanes[a.Pod] == nil {
			lanes[a.Pod] = &lane{Pod: a.Pod, Node: a.Node}
			p.Lanes = append(p.Lanes, lanes[a.Pod])
		}
		kind, number := splitTask(a.Task)
		if a.Outcome != job.AttemptWon {
			kind = strings.ToLower(string(a.Outcome))
		}
		if !slices.Contains(p.Legend, kind) {
			p.Legend = append(p.Legend, kind)
		}
		took := a.End.Sub(a.Start)
		title := fmt.Sprintf("%s after %s", display.Attempt(a), display.Duration(took))
		if a.Speculative {
			title += " (speculative)"
		}
		lanes[a.Pod].Bars = append(lanes[a.Pod].Bars, bar{percent(a.Start.Sub(p.Start)), percent(took), kind, number, title})
	}
}

// splitTask cuts a name such as map-00003 into map and 3.
func splitTask(task string) (kind, number string) {
	kind, number, _ = strings.Cut(task, "-")
	return kind, cmp.Or(strings.TrimLeft(number, "0"), "0")
}

// tickStep returns a round time that cuts span into at most ten pieces.
func tickStep(span time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Millisecond, time.Second, time.Minute, time.Hour} {
		for _, n := range []int{1, 2, 5, 10, 20, 30, 100, 200, 500} {
			if step := time.Duration(n) * unit; span/10 <= step && (n < 60 || unit == time.Millisecond) {
				return step
			}
		}
	}
	return span / 10
}

func chartOf(run *job.History) chart {
	if len(run.Loads) == 0 {
		return chart{}
	}
	heaviest := func(loads []job.Load) job.Load {
		return slices.MaxFunc(loads, func(a, b job.Load) int { return cmp.Compare(a.InputBytes, b.InputBytes) })
	}
	c := chart{Heaviest: heaviest(run.Loads).InputBytes, PerColumn: (len(run.Loads) + mostColumns - 1) / mostColumns}
	if skew := run.Progress.Skew; skew != nil {
		c.Heaviest = max(c.Heaviest, skew.MeanInputBytes)
		c.Mean = 100 * float64(skew.MeanInputBytes) / float64(max(c.Heaviest, 1))
	}
	for loads := range slices.Chunk(run.Loads, c.PerColumn) {
		load := heaviest(loads)
		kind, number := splitTask(load.Task)
		c.Columns = append(c.Columns, bar{
			Length: 100 * float64(load.InputBytes) / float64(max(c.Heaviest, 1)), Kind: kind, Label: number,
			Title: fmt.Sprintf("%s: %s, %s", load.Task, display.Bytes(load.InputBytes), display.Plural(load.InputRecords, "record")),
		})
	}
	return c
}

package report_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/report"
)

func render(t *testing.T, run *job.History, output string) string {
	t.Helper()
	var page strings.Builder
	if err := report.Write(&page, run, output); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestTextStaysText(t *testing.T) {
	const text = `"'><img src=x></pre></title>`
	page := render(t, &job.History{
		Job: job.Identity{Namespace: text, Name: text, Run: text},
		Progress: job.Progress{
			Phase: text, Reason: text, Message: text, Counters: job.Counters{text: 1},
			Skew: &job.Skew{HotKeys: []job.HotKey{{Key: text}}, Advice: text},
		},
		Attempts: []job.Attempt{{ID: text, Task: text, Pod: text, Node: text, Outcome: job.AttemptFailed, Message: text, Log: text}, {Outcome: text}},
		Loads:    []job.Load{{Task: text}},
	}, text)
	if strings.Contains(page, "<img") || !strings.Contains(page, "&lt;img src=x&gt;") {
		t.Errorf("markup got through:\n%s", page)
	}
}

func TestBarsAreToScale(t *testing.T) {
	at := func(seconds int64) time.Time { return time.Unix(1e9+seconds, 0) }
	page := render(t, &job.History{
		Start: at(0), End: at(40),
		Attempts: []job.Attempt{
			{Task: "map-00007", Pod: "a", Start: at(10), End: at(30), Outcome: job.AttemptWon},
			{Task: "reduce-00000", Pod: "b", Start: at(30), End: at(34), Outcome: job.AttemptLost},
		},
		Loads: []job.Load{{Task: "reduce-00000", InputBytes: 400}, {Task: "piece-00000", InputBytes: 100}},
	}, "out")
	for _, want := range []string{
		`class="map" style="left: 25.000%; width: 50.000%"`, `class="lost" style="left: 75.000%; width: 10.000%"`, `left: 12.500%">5s<`,
		`class="column reduce" style="height: 100.00%"`, `class="column piece" style="height: 25.00%"`,
	} {
		if !strings.Contains(page, want) {
			t.Errorf("the page lacks %s", want)
		}
	}
}

func TestTheHeaviestOfManyLoadsShows(t *testing.T) {
	var run job.History
	for i := range 10_000 {
		run.Loads = append(run.Loads, job.Load{Task: fmt.Sprintf("reduce-%05d", i), InputBytes: 1})
	}
	run.Loads[4321].InputBytes = 50
	if page := render(t, &run, "out"); !strings.Contains(page, "reduce-04321: 50 B") || len(page) > 100_000 {
		t.Errorf("the page of %d bytes lacks the heaviest load, or is too large", len(page))
	}
}

func TestRunThatHasNotStarted(t *testing.T) {
	if page := render(t, &job.History{}, "out"); !strings.Contains(page, "Pending") || strings.Contains(page, "NaN") {
		t.Error(page)
	}
}

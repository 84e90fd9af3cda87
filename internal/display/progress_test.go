package display

import (
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
)

func TestBarFollowsThePhaseAndIsRemoved(t *testing.T) {
	var out strings.Builder
	progress := NewProgress(&out)
	progress.terminal = true
	progress.Update(job.Progress{Phase: job.Mapping, Maps: job.TaskCounts{Total: 12, Done: 3, Percent: 30}})
	progress.Update(job.Progress{Phase: job.Reducing, Reduces: job.TaskCounts{Total: 2, Done: 1, Percent: 60}})
	progress.Close()
	for _, want := range []string{"Mapping     3/12 tasks  30%", "Reducing   1/2 tasks  60%"} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q lacks %q", &out, want)
		}
	}
	if !strings.HasSuffix(out.String(), "\x1b[2K\r") {
		t.Errorf("%q leaves the bar standing", &out)
	}
}

func TestFailuresAreToldOnceUnlessTheyEndTheRun(t *testing.T) {
	var out strings.Builder
	progress := NewProgress(&out)
	first, second := job.Failure{Task: "map-00001", Message: "one\x1b[2J\ntwo"}, job.Failure{Task: "map-00002"}
	for range 3 {
		progress.Update(job.Progress{Phase: job.Mapping, FailedAttempts: 1, Failures: []job.Failure{first}})
	}
	for _, phase := range []job.Phase{job.Mapping, job.Failed} {
		progress.Update(job.Progress{Phase: phase, FailedAttempts: 2, Failures: []job.Failure{first, second}})
	}
	progress.Close()
	if want := "An attempt at map-00001 failed: one\\x1b[2J\n  two\n"; out.String() != want {
		t.Errorf("got %q, want %q", &out, want)
	}
}

package controllers

import (
	"strings"
	"testing"
	"time"

	"k8s.io/client-go/tools/events"

	"github.com/evenfold/evenfold/internal/job"
)

func TestTheFinalizerComesOffWhenTimeRunsOut(t *testing.T) {
	for name, test := range map[string]struct {
		answers, committing bool
		limit               time.Duration
	}{
		"no tracker answers":           {false, false, endPatience},
		"the clean-up never ends":      {true, false, endLimit},
		"no tracker takes on a commit": {false, true, endPatience},
		"the commit never ends":        {true, true, endLimit},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCluster(t)
			c.apply("j", "")
			if tracker := c.startTracker("j"); test.committing {
				tracker.startsCommit()
			} else {
				tracker.reports(job.Progress{Phase: job.Mapping})
				c.await("j", "Mapping")
			}
			c.stop()
			must(t, kube.Delete(t.Context(), c.get("j")))

			// The test makes the passes itself, to choose their times.
			recorder, start := events.NewFakeRecorder(10), time.Now()
			r, m := &reconciler{client: kube, live: kube, events: recorder}, &memory{}
			releasedAfter := func(d time.Duration) bool {
				p := &pass{reconciler: r, memory: m, job: c.get("j"), now: start.Add(d)}
				p.status, p.stored = &p.job.Status, p.job.Status.DeepCopy()
				if test.answers {
					p.trackers.heard = p.now
				}
				if !p.over() {
					return false
				}
				_, err := p.windUp(t.Context())
				must(t, err)
				return !p.hasFinalizer()
			}
			if releasedAfter(0) || releasedAfter(test.limit) {
				t.Fatalf("the finalizer came off within %v", test.limit)
			}
			if !releasedAfter(test.limit + time.Second) {
				t.Fatalf("the finalizer stayed on after %v", test.limit)
			}
			if len(recorder.Events) != 1 || !strings.Contains(<-recorder.Events, "ScratchLeft") {
				t.Error("no event says that scratch may remain")
			}
		})
	}
}

package simulation

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/tracker"
)

var (
	seeds     = flag.Uint64("seeds", 10_000, "how many seeds to simulate")
	firstSeed = flag.Uint64("seed", 0, "the first seed")
)

// faultKinds holds how likely each fault is at each chance it gets. A seed has
// about a third of the kinds, which reaches rare states sooner than having all.
var faultKinds = map[string]float64{
	"lost message": 0.03, "repeated message": 0.05, "lost reply": 0.03,
	"store error": 0.01, "store reply lost": 0.01, "store outage": 0.01, "slow request": 0.03,
	"task error": 0.1, "hung task": 0.05, "run lost": 0.02, "upload expired": 0.2, "upload expired in commit": 0.2,
	"worker crash": 0.01, "worker killed": 0.05, "pod deleted": 0.05, "worker stranded": 0.02,
	"tracker crash": 0.04, "tracker killed": 0.03, "tracker unreachable": 0.05,
	"tracker crash in commit": 0.15, "tracker stranded in commit": 0.15,
	"operator away": 0.03, "suspended": 0.04,
}

const (
	faultBudget = 10
	// plentyOfAttempts is more than the budget of faults can use up.
	plentyOfAttempts = 4 * faultBudget
)

// simulate takes a job through two runs, of which the second replaces the first one's output.
func simulate(t *testing.T, seed uint64) (w *world) {
	synctest.Test(t, func(*testing.T) {
		alive, end := context.WithCancel(context.Background())
		w = &world{
			seed: seed, start: time.Now(), alive: alive,
			draws: map[string]uint64{}, faults: map[string]float64{}, seen: map[string]int{}, trackers: map[string]*trackerPod{},
			bucket: bucket{objects: map[string]object{}, uploads: map[string][]byte{}},
		}
		for kind, chance := range faultKinds {
			if w.random(kind) < 1.0/3 {
				w.faults[kind] = chance
			}
		}
		for i := range 1 + w.pick("maps", 4) {
			w.bucket.objects[fmt.Sprint(input, i)] = object{data: []byte("1")}
		}
		for _, run := range []string{"1", "2"} {
			o := w.newOperator(run)
			o.operate()
			w.locked(func() { w.checkEnd(o) })
		}
		// Whatever is still alive gets the time to do harm.
		time.Sleep(time.Minute)
		end()
		w.processes.Wait()
		time.Sleep(longestFlight)
		w.locked(w.checkLeaks)
	})
	return w
}

func (w *world) newOperator(run string) *operator {
	w.Lock()
	defer w.Unlock()
	w.budget = faultBudget
	slots := protocol.RoleSettings{Slots: 1 + w.pick("slots", 3)}
	return &operator{
		w: w, self: w.newProcess("operator" + run), room: 1 + w.pick("room", 6),
		settings: protocol.Settings{
			Map: slots, Reduce: slots, ProgressTimeout: 20 * time.Second, Speculation: w.pick("speculation", 4) > 0,
			MaxAttempts: []int{2, plentyOfAttempts, plentyOfAttempts}[w.pick("attempts", 3)],
		},
		run: &protocol.RunFile{
			Job: job.Identity{Namespace: "default", Name: "job", UID: "uid", Run: run},
			Spec: job.Spec{
				Inputs: []job.Input{{URI: input}}, SplitSize: 1, Output: job.Output{URI: output},
				Reducers: new(int32(w.pick("reducers", 4))), Partitioner: job.Partitioner{Strategy: job.Hash},
			},
		},
	}
}

func (w *world) checkEnd(o *operator) {
	w.note(string(o.progress.Phase), o.progress.Message)
	w.checkOutput()
	storeFaults := w.seen["store error"]+w.seen["store reply lost"] > 0
	excused := o.settings.MaxAttempts < plentyOfAttempts && o.progress.FailedAttempts >= int64(o.settings.MaxAttempts) ||
		o.progress.Reason == tracker.StoreUnavailable && storeFaults
	if o.progress.Phase == job.Failed && !excused {
		w.violate("the run failed with attempts to spare: %s", o.progress.Message)
	}
	charged := w.seen["task error"] + w.seen["hung task"] + w.seen["run lost"] + w.seen["worker crash"] + w.seen["worker killed"]
	if o.progress.FailedAttempts > 0 && charged == 0 && !storeFaults && w.seen["store outage"]+w.seen["two live trackers"] == 0 {
		w.violate("a disruption cost an attempt: %+v", o.progress.Failures)
	}
}

// checkLeaks applies unless a process could write after the clean-up without the tracker's knowing.
func (w *world) checkLeaks() {
	for _, excuse := range []string{"two live trackers", "worker stranded", "tracker stranded in commit", "slow request", "store outage"} {
		if w.seen[excuse] > 0 {
			return
		}
	}
	w.seen["checked for leaks"]++
	if left := w.bucket.names(output + "_scratch/"); len(left) > 0 {
		w.violate("scratch still holds %v", left)
	}
	for id, data := range w.bucket.uploads {
		// A crash between an upload and its receipt leaves it open, but empty.
		if data != nil {
			w.violate("the upload %s is still open", id)
		}
	}
}

func TestEveryRunEndsWithExactOutputWhateverFails(t *testing.T) {
	const shards = 4
	seen := make([]map[string]int, shards)
	t.Run("shard", func(t *testing.T) {
		for shard := range uint64(shards) {
			seen[shard] = map[string]int{}
			t.Run(fmt.Sprint(shard), func(t *testing.T) {
				t.Parallel()
				for seed := *firstSeed + shard; seed < *firstSeed+*seeds; seed += shards {
					w := simulate(t, seed)
					if len(w.violations) > 0 {
						t.Fatalf("%s\nRepeat it with -seed %d -seeds 1:\n%s", w.violations[0], seed, strings.Join(w.trace, "\n"))
					}
					for event, n := range w.seen {
						seen[shard][event] += n
					}
				}
			})
		}
	})
	if t.Failed() || *seeds < 1000 {
		return
	}
	for _, event := range append(slices.Sorted(maps.Keys(faultKinds)), "two live trackers", "checked for leaks", "Succeeded", "Failed") {
		total := 0
		for _, counts := range seen {
			total += counts[event]
		}
		if t.Logf("%7d %s", total, event); total == 0 {
			t.Errorf("no seed had %q", event)
		}
	}
}

// The seed fixes every fault and delay, but not the order in which Go runs the
// goroutines of one instant. That changes about one history in a thousand.
func TestASeedRepeatsItself(t *testing.T) {
	const tried, mayDiffer = 200, 10
	history := func(seed uint64) []string { return slices.Sorted(slices.Values(simulate(t, seed).trace)) }
	var differed []uint64
	for seed := range uint64(tried) {
		if first, second := history(seed), history(seed); !slices.Equal(first, second) {
			differed = append(differed, seed)
		}
	}
	if len(differed) > mayDiffer {
		t.Errorf("these seeds gave two different histories: %v", differed)
	}
}

package sched

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// queue indexes the tasks of the current stage. It is derived from the state.
// A task's id is its place in state.Tasks.
type queue struct {
	// ready tasks can start, and are in order of id. Blocked ones need another first.
	ready, blocked []int
	// stragglers are running, and deserve a second attempt.
	stragglers []int
	// left counts the stage's tasks that have no winner.
	left                 int
	mapTally, laterTally tally
	cutAt                time.Time
}

// tally sums up the maps, or the tasks that follow them.
type tally struct {
	total, done      int
	bytes, doneBytes int64
}

const mapStage = -1

func (s *Scheduler) maps() int { return len(s.state.Plan.Splits) }

func (s *Scheduler) cutTask(id int) *cut.Task { return &s.state.Cut.Tasks[id-s.maps()] }

func (s *Scheduler) cutResult(task int) protocol.Result {
	return s.state.Tasks[s.maps()+task].Won.Result
}

func (s *Scheduler) kindOf(id int) (kind protocol.Kind, index int) {
	if id < s.maps() {
		return protocol.Map, id
	}
	return s.cutTask(id).Kind, s.cutTask(id).Index
}

func (s *Scheduler) name(id int) string {
	kind, index := s.kindOf(id)
	return fmt.Sprintf("%s-%05d", kind, index)
}

func (s *Scheduler) writesPart(id int) bool {
	kind, _ := s.kindOf(id)
	return kind == protocol.Reduce || s.run.Spec.MapOnly()
}

func (s *Scheduler) inputBytes(id int) (n int64) {
	if id >= s.maps() {
		return s.cutTask(id).InputBytes
	}
	for _, extent := range s.state.Plan.Splits[id].Extents {
		n += extent.Length
	}
	return n
}

func (s *Scheduler) stageOf(id int) int {
	if id < s.maps() {
		return mapStage
	}
	return s.cutTask(id).Stage
}

func (s *Scheduler) tallyOf(id int) *tally {
	if id < s.maps() {
		return &s.mapTally
	}
	return &s.laterTally
}

// role returns the role of the pods that run the current stage.
func (s *Scheduler) role() protocol.Role {
	if s.state.Cut == nil {
		return protocol.MapRole
	}
	return protocol.ReduceRole
}

func (s *Scheduler) needsMet(id int) bool {
	return id < s.maps() || !slices.ContainsFunc(s.cutTask(id).Needs, func(need int) bool {
		return s.state.Tasks[s.maps()+need].Won == nil
	})
}

// advance moves to the first stage that has work left, cutting the map output
// on the way. No attempt may be running.
func (s *Scheduler) advance(now time.Time) {
	s.index()
	if s.left == 0 && s.state.Cut == nil && !s.run.Spec.MapOnly() && s.state.Reason == "" {
		s.cut(now)
		s.index()
	}
	s.news++
	s.planPods(now)
}

func (s *Scheduler) index() {
	s.queue = queue{cutAt: s.cutAt}
	stage := math.MaxInt
	for id, t := range s.state.Tasks {
		tally, size := s.tallyOf(id), s.inputBytes(id)
		tally.total++
		tally.bytes += size
		if t.Won != nil {
			tally.done++
			tally.doneBytes += size
		} else {
			stage = min(stage, s.stageOf(id))
		}
	}
	for id, t := range s.state.Tasks {
		if t.Won == nil && s.stageOf(id) == stage {
			s.left++
			s.blocked = append(s.blocked, id)
		}
	}
	s.unblock()
}

func (s *Scheduler) unblock() {
	s.blocked = slices.DeleteFunc(s.blocked, func(id int) bool {
		met := s.needsMet(id)
		if met {
			s.enqueue(id)
		}
		return met
	})
}

func (s *Scheduler) enqueue(id int) {
	at, _ := slices.BinarySearch(s.ready, id)
	s.ready = slices.Insert(s.ready, at, id)
}

func (s *Scheduler) cut(now time.Time) {
	count := 0
	for _, t := range s.state.Tasks {
		count += len(t.Won.Result.Runs)
	}
	runs := make([]protocol.Run, 0, count)
	for _, t := range s.state.Tasks {
		runs = append(runs, t.Won.Result.Runs...)
	}
	plan, err := cut.New(&s.run.Spec, runs, &s.state.Summary, cut.Options{Slots: s.settings.Reduce.Slots})
	if err != nil {
		fatal := &job.Fatal{Reason: job.InvalidSpec}
		errors.As(err, &fatal)
		s.Fail(now, fatal.Reason, err.Error())
		return
	}
	// The cut holds all that is still needed of the runs and the summary.
	for _, t := range s.state.Tasks {
		t.Won.Result.Runs = nil
	}
	s.state.Summary, s.state.Cut, s.cutAt = cut.Summary{}, plan, now
	s.state.Tasks = append(s.state.Tasks, make([]task, len(plan.Tasks))...)
}

// startOver discards every result. Redoing only the map whose run is damaged
// would do for a deterministic mapper, but any other may emit different
// records, which neither the cut nor the finished reducers have seen.
func (s *Scheduler) startOver(now time.Time) {
	s.stopAll(now)
	s.state.Restarts++
	s.state.Tasks, s.state.Cut, s.state.Counters = make([]task, s.maps()), nil, job.Counters{}
	clear(s.bans)
	s.advance(now)
}

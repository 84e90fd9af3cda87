// Package sched decides which task runs where, which attempt wins and which
// pods a run needs. It does no I/O and takes the time as an argument, so the
// same calls always give the same decisions.
package sched

import (
	"fmt"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// Reasons for which the scheduler fails a job or says that it waits.
const (
	TaskFailed         = "TaskFailed"
	WorkerCrashed      = "WorkerCrashed"
	TooManyCounters    = "TooManyCounters"
	TrackerUnreachable = "TrackerUnreachable"
)

// TickInterval is how often Tick should be called.
const TickInterval = 250 * time.Millisecond

// Scheduler is one tracker's view of a run. It is not safe for concurrent use.
//
// It honours only attempts that it started itself. Every result it accepts was
// therefore computed from its own map winners and its own cut, whatever other
// trackers of the run have done since the snapshot it started from.
type Scheduler struct {
	run      *protocol.RunFile
	epoch    int64
	settings protocol.Settings
	state    state

	queue
	fleet
	// attempts are those that have not ended, oldest first.
	attempts []*attempt
	started  int64
	paces    map[protocol.Kind]pace
	paused   bool
	lastTick time.Time

	news, changes int64
}

// Plan is what is frozen when a run starts.
type Plan struct {
	Splits []protocol.Split
	// MapBuffer and ReduceBuffer are the Task.BufferBytes of each role.
	MapBuffer, ReduceBuffer int64
}

// New returns the scheduler of a run that has done nothing yet.
func New(now time.Time, run *protocol.RunFile, epoch int64, settings protocol.Settings, plan Plan) *Scheduler {
	return start(now, run, epoch, settings, state{
		Version: job.FormatVersion,
		Plan:    plan,
		Start:   now,
		Tasks:   make([]task, len(plan.Splits)),
	})
}

func start(now time.Time, run *protocol.RunFile, epoch int64, settings protocol.Settings, st state) *Scheduler {
	s := &Scheduler{
		run: run, epoch: epoch, settings: settings, state: st,
		fleet:    newFleet(),
		paces:    map[protocol.Kind]pace{},
		lastTick: now,
		changes:  1,
	}
	if s.state.Counters == nil {
		s.state.Counters = job.Counters{}
	}
	s.advance(now)
	return s
}

// News rises with each change that the operator should hear of at once, or
// that may give a waiting worker something to do.
func (s *Scheduler) News() int64 { return s.news }

// Changes rises with each change that a snapshot would record.
func (s *Scheduler) Changes() int64 { return s.changes }

// Report takes in a worker's report.
func (s *Scheduler) Report(now time.Time, r *protocol.Report) {
	p := s.podOf(now, r.Worker)
	switch {
	case r.Worker.Process < p.process, r.Worker.Process == p.process && r.Sequence <= p.sequence:
		return
	case r.Worker.Process > p.process:
		s.greet(now, p, r.Worker.Process)
	}
	p.sequence, p.heard, p.busy, p.leaving = r.Sequence, now, r.Running(), r.Leaving

	a := p.attempt
	switch {
	case a == nil:
	case r.Attempt == a.id && r.Done != nil:
		s.win(now, a, r.Done)
	case r.Attempt == a.id && r.Failure != nil:
		s.fail(now, a, *r.Failure)
	case r.Leaving:
		s.lose(now, a, podDisrupted, "its pod was told to stop")
	case r.Attempt == a.id:
		a.readBytes = r.ReadBytes
	}
}

// Instruct returns what to tell the worker that sent r, or nil if there is
// nothing to say yet. Call it after Report, and again whenever News has risen.
func (s *Scheduler) Instruct(now time.Time, r *protocol.Report) *protocol.Instruction {
	p := s.byUID[r.Worker.PodUID]
	switch {
	case p == nil, p.process != r.Worker.Process, p.sequence != r.Sequence, r.Leaving:
		return &protocol.Instruction{}
	case r.Running() && (p.attempt == nil || p.attempt.id != r.Attempt):
		return &protocol.Instruction{Stop: true}
	case r.Running():
		return nil
	case p.attempt == nil && !s.assign(now, p):
		return nil
	}
	// An idle worker that already had an attempt never got the reply that carried it.
	p.busy = true
	return &protocol.Instruction{Start: s.assignment(p.attempt)}
}

// Tick acts on the passing of time.
func (s *Scheduler) Tick(now time.Time) {
	// Silence while the tracker itself stood still is no worker's fault.
	if gap := now.Sub(s.lastTick); gap > stalledTracker {
		s.excuse(gap)
	}
	s.lastTick = now
	s.judgeCrashes(now)
	s.dropSilent(now)
	s.findStragglers(now)
	s.planPods(now)
}

// Pause stops every attempt and starts no more, or lets the run go on.
func (s *Scheduler) Pause(now time.Time, paused bool) {
	if s.paused == paused {
		return
	}
	s.paused = paused
	if paused {
		s.stopAll(now)
	}
	s.news++
	s.planPods(now)
}

// Fail fails the run, unless it has failed already.
func (s *Scheduler) Fail(now time.Time, reason, message string) {
	if s.state.Reason != "" {
		return
	}
	s.state.Reason, s.state.Message = reason, protocol.Shorten(message, protocol.MaxMessage)
	s.stopAll(now)
	s.changed()
	s.planPods(now)
}

// Failure returns why the run has failed, or nil.
func (s *Scheduler) Failure() error {
	if s.state.Reason == "" {
		return nil
	}
	return job.Fatalf(s.state.Reason, "%s", s.state.Message)
}

// Quiet reports whether no worker can still be writing for the run.
func (s *Scheduler) Quiet() bool {
	return !slices.ContainsFunc(s.pods, func(p *pod) bool {
		return p.busy || p.inherited && p.process == 0 && p.State == protocol.PodRunning
	})
}

func (s *Scheduler) active() bool { return !s.paused && s.state.Reason == "" }

func (s *Scheduler) changed() {
	s.news++
	s.changes++
}

// assign starts an attempt on an idle pod, if there is one for it.
func (s *Scheduler) assign(now time.Time, p *pod) bool {
	if !s.active() || !s.usable(p) || p.Role != protocol.AnyRole && p.Role != s.role() {
		return false
	}
	id, found := s.takeFor(now, p, &s.ready)
	speculative := false
	if !found {
		id, found = s.takeFor(now, p, &s.stragglers)
		speculative = true
	}
	if !found {
		return false
	}
	s.started++
	s.state.Attempts++
	p.attempt = &attempt{
		id: fmt.Sprintf("%s-%d.%d", s.name(id), s.epoch, s.started), task: id, pod: p,
		start: now, speculative: speculative, exits: p.exits(),
	}
	s.attempts = append(s.attempts, p.attempt)
	return true
}

// takeFor removes from list the first task that p may run.
func (s *Scheduler) takeFor(now time.Time, p *pod, list *[]int) (int, bool) {
	i := slices.IndexFunc(*list, func(id int) bool { return s.mayRun(p, id) })
	if i < 0 {
		if len(*list) > 0 {
			s.moveOff(now, p, (*list)[0])
		}
		return 0, false
	}
	id := (*list)[i]
	// Shifting the few tasks before it keeps this cheap however long the list is.
	copy((*list)[1:], (*list)[:i])
	*list = (*list)[1:]
	return id, true
}

func (s *Scheduler) assignment(a *attempt) *protocol.Assignment {
	kind, index := s.kindOf(a.task)
	t := protocol.Task{
		Kind: kind, Index: index, Attempt: a.id,
		Scratch:    s.run.Scratch().Attempt(a.id),
		Maps:       s.maps(),
		InputBytes: s.inputBytes(a.task),
	}
	if kind == protocol.Map {
		t.BufferBytes, t.Split = s.state.Plan.MapBuffer, s.state.Plan.Splits[index]
	} else {
		t.BufferBytes = s.state.Plan.ReduceBuffer
		t.Runs, t.Segments = s.state.Cut.Input(a.task-s.maps(), s.cutResult)
	}
	return &protocol.Assignment{
		Task:            t,
		Writes:          s.writesPart(a.task),
		Staged:          s.state.Tasks[a.task].Staged,
		ProgressTimeout: s.settings.ProgressTimeout,
	}
}

package sched

import (
	"maps"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// Limits that keep a history small.
const (
	maxLogged         = 5000
	maxLoggedFailures = 100
	maxLoads          = 10_000
)

// attemptLog keeps a run's first attempts and its latest failed ones.
type attemptLog struct {
	Others, Failed []job.Attempt
	Omitted        int64
}

func (l *attemptLog) add(a job.Attempt) {
	switch {
	case a.Outcome == job.AttemptFailed:
		if len(l.Failed) == maxLoggedFailures {
			l.Failed = l.Failed[1:]
			l.Omitted++
		}
		l.Failed = append(l.Failed, a)
	case len(l.Others) < maxLogged:
		l.Others = append(l.Others, a)
	default:
		l.Omitted++
	}
}

// Complete reports whether every task has a winner, so that the run can commit.
func (s *Scheduler) Complete() bool { return s.left == 0 && s.state.Reason == "" }

// Progress returns how the run stands. Its phase is Mapping, Reducing or
// Committing: how a run ends is for the tracker to say.
func (s *Scheduler) Progress() job.Progress {
	p := job.Progress{
		Phase:          job.Mapping,
		Maps:           s.counts(&s.mapTally),
		Reduces:        s.counts(&s.laterTally),
		Counters:       maps.Clone(s.state.Counters),
		Attempts:       s.state.Attempts,
		FailedAttempts: s.state.FailedAttempts,
	}
	switch {
	case s.Complete():
		p.Phase = job.Committing
	case s.state.Cut != nil:
		p.Phase = job.Reducing
	}
	if s.unreached != "" && s.left > 0 {
		p.Reason = TrackerUnreachable
		p.Message = "pod " + s.unreached + " is running but has not reached the tracker: see its log, and any NetworkPolicy between the job's pods"
	}
	failed := s.state.Log.Failed
	for _, a := range failed[max(0, len(failed)-protocol.MaxFailures):] {
		p.Failures = append(p.Failures, job.Failure{Task: a.Task, Attempt: a.ID, Pod: a.Pod, Node: a.Node, Reason: a.Reason, Message: a.Message})
	}
	return p
}

func (s *Scheduler) counts(t *tally) job.TaskCounts {
	counts := job.TaskCounts{Total: int32(t.total), Done: int32(t.done)}
	read := map[int]int64{}
	for _, a := range s.attempts {
		if s.tallyOf(a.task) == t {
			read[a.task] = max(read[a.task], min(a.readBytes, s.inputBytes(a.task)))
		}
	}
	bytes := t.doneBytes
	for _, n := range read {
		bytes += n
	}
	counts.Running, counts.Percent = int32(len(read)), int32(min(99, 100*bytes/max(1, t.bytes)))
	if t.total > 0 && t.done == t.total {
		counts.Percent = 100
	}
	return counts
}

// History returns the run's history so far, but for its Progress and End.
func (s *Scheduler) History() *job.History {
	attempts := slices.Concat(s.state.Log.Others, s.state.Log.Failed)
	slices.SortStableFunc(attempts, func(a, b job.Attempt) int { return a.End.Compare(b.End) })
	loads := s.loads(protocol.Piece, protocol.Reduce)
	return &job.History{
		Version: job.FormatVersion, Job: s.run.Job, Start: s.state.Start,
		Attempts: attempts, Omitted: s.state.Log.Omitted, Loads: loads[:min(len(loads), maxLoads)],
	}
}

func (s *Scheduler) loads(kinds ...protocol.Kind) (loads []job.Load) {
	for id := s.maps(); id < len(s.state.Tasks); id++ {
		if won := s.state.Tasks[id].Won; won != nil && slices.Contains(kinds, s.cutTask(id).Kind) {
			loads = append(loads, job.Load{Task: s.name(id), InputBytes: won.Result.InputBytes, InputRecords: won.Result.InputRecords})
		}
	}
	return loads
}

// Outcome is what a complete run has to publish.
type Outcome struct {
	// Success lacks only the names of its parts.
	Success job.Success
	// Parts are in order of index.
	Parts []Part
}

// Part is a winning attempt's part.
type Part struct {
	protocol.Part
	Begun time.Time
}

// Outcome returns the outcome of a Complete run.
func (s *Scheduler) Outcome() *Outcome {
	o := &Outcome{Success: job.Success{
		Version: job.FormatVersion, Job: s.run.Job,
		Maps: int32(s.mapTally.total), Reduces: int32(s.laterTally.total),
		Counters: maps.Clone(s.state.Counters), Parts: []job.Part{}, Pieces: s.loads(protocol.Piece),
	}}
	if s.state.Cut != nil {
		skew := s.state.Cut.Skew(&s.run.Spec, s.cutResult)
		o.Success.Skew = &skew
	}
	for _, id := range s.partTasks() {
		won := s.state.Tasks[id].Won
		o.Parts = append(o.Parts, Part{won.Part, won.Start})
		o.Success.Parts = append(o.Success.Parts, job.Part{Bytes: won.Part.Size, Records: won.Result.OutputRecords, InputBytes: won.Result.InputBytes})
	}
	return o
}

// partTasks returns the task that writes each part.
func (s *Scheduler) partTasks() []int {
	count := s.maps()
	if s.state.Cut != nil {
		count = s.state.Cut.Reducers
	}
	ids := make([]int, count)
	for id := range s.state.Tasks {
		if _, index := s.kindOf(id); s.writesPart(id) {
			ids[index] = id
		}
	}
	return ids
}

package sched

import (
	"fmt"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// maxLosses ends a job whose task takes down every pod or node that it runs on.
const maxLosses = 32

// Reasons for a lost attempt.
const (
	podDisrupted = "Disrupted"
	workerSilent = "Silent"
)

type attempt struct {
	id          string
	task        int
	pod         *pod
	start       time.Time
	speculative bool
	readBytes   int64
	// exits is the number of the pod's processes that ended before this one.
	exits int
	// orphaned is when a new process turned up in its pod.
	orphaned time.Time
}

// end records an attempt's outcome, and queues its task again if need be.
func (s *Scheduler) end(now time.Time, a *attempt, outcome job.Outcome, why protocol.Failure) {
	s.attempts = slices.DeleteFunc(s.attempts, func(other *attempt) bool { return other == a })
	s.stragglers = slices.DeleteFunc(s.stragglers, func(id int) bool { return id == a.task })
	if a.pod.attempt == a {
		a.pod.attempt, a.pod.idleSince = nil, now
	}
	s.state.Log.add(job.Attempt{
		ID: a.id, Task: s.name(a.task), Pod: a.pod.Name, Node: a.pod.Node,
		Start: a.start, End: now, Speculative: a.speculative, Outcome: outcome,
		Reason: why.Reason, Message: protocol.Shorten(why.Message, protocol.MaxMessage), Log: why.Log,
	})
	s.changes++
	if outcome == job.AttemptWon {
		return
	}
	s.news++
	if s.state.Tasks[a.task].Won == nil && s.attemptAt(a.task) == nil {
		s.enqueue(a.task)
	}
}

func (s *Scheduler) attemptAt(task int) *attempt {
	for _, a := range s.attempts {
		if a.task == task {
			return a
		}
	}
	return nil
}

func (s *Scheduler) stopAll(now time.Time) {
	for len(s.attempts) > 0 {
		s.end(now, s.attempts[0], job.AttemptStopped, protocol.Failure{})
	}
}

func (s *Scheduler) win(now time.Time, a *attempt, done *protocol.Done) {
	won := &win{Done: *done, Start: a.start}
	won.Result.Counters = job.Counters{}
	won.Result.Counters.Add(done.Result.Counters)
	if a.task < s.maps() {
		s.state.Summary.Add(done.Result.Samples)
		if a.pod.Locality != "" {
			won.Result.Counters[a.pod.Locality]++
		}
	}
	s.state.Counters.Add(won.Result.Counters)
	won.Result.Samples = nil
	if !s.writesPart(a.task) {
		won.Result.Counters = nil // Only a part is ever taken back.
	}
	s.state.Tasks[a.task].Won = won
	s.end(now, a, job.AttemptWon, protocol.Failure{})
	if rival := s.attemptAt(a.task); rival != nil {
		s.end(now, rival, job.AttemptStopped, protocol.Failure{})
	}
	s.notePace(now, a)
	delete(s.bans, a.task)

	tally := s.tallyOf(a.task)
	tally.done++
	tally.doneBytes += s.inputBytes(a.task)
	s.checkCounters(now)
	if s.left--; s.left == 0 {
		s.advance(now)
	} else if len(s.blocked) > 0 {
		s.unblock()
		s.news++
	}
}

func (s *Scheduler) checkCounters(now time.Time) {
	if bad, most := s.state.Counters[job.BadRecords], s.run.Spec.MaxBadRecords; bad > most {
		s.Fail(now, job.BadRecord, fmt.Sprintf(
			"the job's tasks have skipped %d bad records between them, and maxBadRecords is %d; their logs name each one", bad, most))
	}
	if len(s.state.Counters) > protocol.MaxCounters {
		s.Fail(now, TooManyCounters, fmt.Sprintf("the job's code made more than %d different counters", job.MaxUserCounters))
	}
}

// lose ends an attempt through no fault of its task.
func (s *Scheduler) lose(now time.Time, a *attempt, reason, message string) {
	s.end(now, a, job.AttemptLost, protocol.Failure{Reason: reason, Message: message})
	s.countLoss(now, a.task, message)
}

func (s *Scheduler) countLoss(now time.Time, id int, message string) {
	t := &s.state.Tasks[id]
	if t.Losses++; t.Losses >= maxLosses {
		s.Fail(now, TaskFailed, fmt.Sprintf("%s was lost %d times, the last because %s", s.name(id), t.Losses, message))
	}
}

func (s *Scheduler) fail(now time.Time, a *attempt, failure protocol.Failure) {
	t := &s.state.Tasks[a.task]
	reason := TaskFailed
	switch failure.Reason {
	case protocol.UploadLost:
		t.Staged = true
		s.lose(now, a, failure.Reason, failure.Message)
		return
	case protocol.OutOfMemory:
		failure.Message += s.raiseMemory(a.pod)
		reason = failure.Reason
	case protocol.RunDamaged, protocol.NoProgress:
		reason = failure.Reason
	}
	s.end(now, a, job.AttemptFailed, failure)
	s.state.FailedAttempts++
	t.Failures++
	// The first bad read may have been damaged on the way, not in the store.
	damaged := failure.Reason == protocol.RunDamaged && s.state.Cut != nil
	switch {
	case failure.Fatal:
		s.Fail(now, failure.Reason, failure.Message)
	case damaged && t.Damaged && s.state.Restarts+1 < s.settings.MaxAttempts:
		s.startOver(now)
	case int(t.Failures) >= s.settings.MaxAttempts:
		s.Fail(now, reason, fmt.Sprintf("%s failed on attempt %d of %d: %s", s.name(a.task), t.Failures, s.settings.MaxAttempts, failure.Message))
	default:
		t.Damaged = t.Damaged || damaged
		s.noteFailureOn(now, a.pod.Node, a.task)
		s.planPods(now)
	}
}

// Redo takes back the parts with these indexes, whose uploads are gone. They
// are written to scratch next time, where they cannot expire.
func (s *Scheduler) Redo(now time.Time, parts []int) {
	ids := s.partTasks()
	for _, part := range parts {
		t := &s.state.Tasks[ids[part]]
		for name, n := range t.Won.Result.Counters {
			s.state.Counters[name] -= n
		}
		t.Won, t.Staged = nil, true
		s.countLoss(now, ids[part], "the store dropped its part")
	}
	s.changed()
	s.advance(now)
}

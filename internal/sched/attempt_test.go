package sched

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

var taskError = protocol.Failure{Reason: protocol.TaskError, Message: "boom", Log: "its log"}

func TestReducersStartAfterTheMapsAndReadTheirWinners(t *testing.T) {
	s := newScene(t, 2, 1)
	mapper, reducer := s.pod(protocol.MapRole, "a"), s.pod(protocol.ReduceRole, "a")
	mapper.takes("map0")
	mapper.fails(taskError)
	s.wait(time.Second)
	first := mapper.takes("map0").Task.Attempt
	mapper.finishes(job.Counters{"n": 1})
	reducer.takes("")
	second := mapper.takes("map1").Task.Attempt
	mapper.finishes(job.Counters{"n": 2})
	mapper.finishes(job.Counters{"n": 2})
	mapper.takes("")
	runs := reducer.takes("reduce0").Task.Runs
	s.expect("runs", []string{runs[0].URI, runs[1].URI}, []string{first, second})
	reducer.finishes(nil)
	s.expect("phase", s.Progress().Phase, job.Committing)
	s.expect("counters", s.Outcome().Success.Counters, job.Counters{"n": 3})
	s.expect("the failed attempt's log", s.History().Attempts[0].Log, "its log")
}

func TestALostAssignmentIsSentAgain(t *testing.T) {
	s := newScene(t, 2, 1)
	w := s.pod(protocol.MapRole, "a")
	s.expect("attempt", w.takes("map0").Task.Attempt, w.takes("map0").Task.Attempt)
}

func TestTheRunFailsWithTheTasksOwnErrorAfterMaxAttempts(t *testing.T) {
	s := newScene(t, 1, 1)
	w := s.pod(protocol.MapRole, "")
	for range 4 {
		s.expectFailure("")
		w.takes("map0")
		w.fails(taskError)
	}
	s.expect("failure", s.Failure(), "map-00000 failed on attempt 4 of 4: boom")
	w.takes("")
}

func TestAFatalErrorIsNotRetried(t *testing.T) {
	s := newScene(t, 2, 1)
	bad, other := s.pod(protocol.MapRole, "a"), s.pod(protocol.MapRole, "a")
	bad.takes("map0")
	other.takes("map1")
	bad.fails(protocol.Failure{Reason: job.BadRecord, Fatal: true})
	s.expectFailure(job.BadRecord)
	s.expect("quiet", s.Quiet(), false)
	s.expect("told to stop", other.send().Stop, true)
	other.takes("")
	s.expect("quiet", s.Quiet(), true)
}

func TestLimitsOnCountersAreJobWide(t *testing.T) {
	s := newScene(t, 3, 1, func(spec *job.Spec, _ *protocol.Settings) { spec.MaxBadRecords = 4 })
	w := s.pod(protocol.MapRole, "a")
	for i := range 3 {
		s.expectFailure("")
		w.takes(fmt.Sprint("map", i))
		w.finishes(job.Counters{job.BadRecords: 2})
	}
	s.expectFailure(job.BadRecord)

	s = newScene(t, 2, 1)
	w = s.pod(protocol.MapRole, "a")
	for i := range 2 {
		s.expectFailure("")
		counters := job.Counters{}
		for n := range job.MaxUserCounters {
			counters[fmt.Sprint(i, "/", n)] = 1
		}
		w.takes(fmt.Sprint("map", i))
		w.finishes(counters)
	}
	s.expectFailure(TooManyCounters)
}

func TestACrashCostsOneAttemptHoweverItIsHeardOf(t *testing.T) {
	exited := func(state protocol.PodState) func(*protocol.Pod) {
		return func(p *protocol.Pod) {
			p.State, p.Exits, p.LastExit = state, 1, protocol.Exit{Code: 2, Message: "fatal error"}
		}
	}
	for name, crash := range map[string]func(*actor){
		"from Kubernetes first": func(w *actor) {
			w.kubernetes(exited(protocol.PodDown))
			w.restarts()
		},
		"from the new process first": func(w *actor) {
			w.restarts()
			w.takes("")
			w.kubernetes(exited(protocol.PodRunning))
		},
		"from the new process alone": func(w *actor) {
			w.restarts()
			w.takes("")
			w.scene.wait(verdictWait)
		},
		"from the worker, and late from Kubernetes": func(w *actor) {
			w.fails(taskError)
			w.takes("map0")
			w.kubernetes(exited(protocol.PodDown))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 1, 1)
			w := s.pod(protocol.MapRole, "a")
			w.takes("map0")
			crash(w)
			w.takes("map0")
			w.kubernetes(exited(protocol.PodRunning))
			s.wait(time.Minute)
			s.expect("failed attempts", s.Progress().FailedAttempts, 1)
			s.expect("attempts", s.Progress().Attempts, 2)
		})
	}
}

func TestDisruptionsCostNoAttempt(t *testing.T) {
	for name, disrupt := range map[string]func(*actor){
		"evicted":    func(w *actor) { w.kubernetes(func(p *protocol.Pod) { p.State = protocol.PodDisrupted }) },
		"deleted":    (*actor).vanishes,
		"terminated": func(w *actor) { w.ends(func(r *protocol.Report) { r.Leaving = true }) },
		"node restarted": func(w *actor) {
			w.kubernetes(func(p *protocol.Pod) { p.State, p.Exits, p.LastExit.Code = protocol.PodDown, 1, exitNodeRestart })
		},
		"node lost": func(w *actor) {
			w.silent = true
			w.scene.wait(silenceLimit - time.Second)
			w.scene.expect("running", w.scene.Progress().Maps.Running, 1)
			w.scene.wait(time.Second)
			w.scene.expect("pods to remove", w.scene.Demand().Remove, []string{"map0"})
			w.scene.expect("nodes to avoid", w.scene.Demand().AvoidNodes, []string{"a"})
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 2, 1, func(_ *job.Spec, settings *protocol.Settings) { settings.MaxAttempts = 1 })
			w := s.pod(protocol.MapRole, "a")
			w.takes("map0")
			w.finishes(nil)
			w.takes("map1")
			disrupt(w)
			s.pod(protocol.MapRole, "b").takes("map1")
			s.expect("failed attempts", s.Progress().FailedAttempts, 0)
			s.expect("maps done", s.Progress().Maps.Done, 1)
		})
	}
}

func TestATaskThatTakesDownEveryPodEndsTheRun(t *testing.T) {
	s := newScene(t, 1, 1)
	for range maxLosses {
		w := s.pod(protocol.MapRole, "a")
		w.takes("map0")
		w.vanishes()
	}
	s.expectFailure(TaskFailed)
}

func TestTheProcessOfADeletedPodGetsNoTask(t *testing.T) {
	s := newScene(t, 1, 1)
	w := s.pod(protocol.MapRole, "a")
	w.takes("map0")
	w.vanishes()
	s.expect("told to stop", w.send().Stop, true)
	w.takes("")
}

func TestATrackerThatStoodStillBlamesNoWorker(t *testing.T) {
	s := newScene(t, 1, 1)
	s.pod(protocol.MapRole, "a").takes("map0")
	s.Tick(s.now.Add(time.Hour))
	s.expect("running", s.Progress().Maps.Running, 1)
}

func TestAnOOMKillDoublesTheMemoryUpToTheCeiling(t *testing.T) {
	s := newScene(t, 1, 1)
	for i, next := range []int64{2 * baseMemory, 3 * baseMemory, 3 * baseMemory} {
		w := s.pod(protocol.MapRole, fmt.Sprint("node", i))
		w.takes("map0")
		w.restarts()
		w.takes("")
		w.kubernetes(func(p *protocol.Pod) { p.Exits, p.LastExit = 1, protocol.Exit{Code: 137, OOM: true} })
		s.expect("reason", s.Progress().Failures[i].Reason, protocol.OutOfMemory)
		s.expect("memory", s.Demand().Map.MemoryBytes, next)
		if i < 2 {
			w.takes("")
			s.expect("pods to remove", s.Demand().Remove, []string{w.report.Worker.PodUID})
			w.vanishes()
		}
	}
	s.expect("the reducers' memory", s.Demand().Reduce.MemoryBytes, baseMemory)
	if message := s.Progress().Failures[2].Message; !strings.Contains(message, "1536 MiB is already the most") {
		t.Errorf("the failure does not name the ceiling: %s", message)
	}
}

func TestAStragglerGetsASecondAttemptAndTheFirstToFinishWins(t *testing.T) {
	for _, speculation := range []bool{true, false} {
		s := newScene(t, 2, 1, func(_ *job.Spec, settings *protocol.Settings) { settings.Speculation = speculation })
		slow, fast := s.pod(protocol.MapRole, "a"), s.pod(protocol.MapRole, "b")
		slow.takes("map0")
		fast.takes("map1")
		s.wait(4 * time.Second)
		fast.finishes(job.Counters{"n": 1})
		fast.vanishes()
		s.wait(3 * time.Second)
		s.expect("map pods while it is only a little late", s.Demand().Map.Pods, 1)
		s.wait(2 * time.Second)
		spare := s.pod(protocol.MapRole, "b")
		if !speculation {
			spare.takes("")
			continue
		}
		s.expect("map pods", s.Demand().Map.Pods, 2)
		spare.takes("map0")
		s.wait(time.Minute)
		s.pod(protocol.MapRole, "b").takes("")
		spare.finishes(job.Counters{"n": 1})
		s.expect("told to stop", slow.send().Stop, true)
		slow.finishes(job.Counters{"n": 100})
		s.expect("counters", s.Progress().Counters, job.Counters{"n": 2})
	}
}

func TestASuccessorKeepsFinishedTasksAndRefusesOtherTrackersAttempts(t *testing.T) {
	s := newScene(t, 2, 1)
	w := s.pod(protocol.MapRole, "a")
	w.takes("map0")
	w.finishes(job.Counters{"n": 1})
	old := w.takes("map1").Task.Attempt
	s.succeed()
	w.finishes(job.Counters{"n": 100})
	if w.takes("map1").Task.Attempt == old {
		t.Error("the successor reused an attempt's name")
	}
	w.finishes(job.Counters{"n": 1})
	s.succeed()
	s.expect("runs", len(s.pod(protocol.ReduceRole, "a").takes("reduce0").Task.Runs), 2)
	s.expect("counters", s.Progress().Counters, job.Counters{"n": 2})
}

func TestAPauseStopsAttemptsAtNoCost(t *testing.T) {
	s := newScene(t, 1, 1)
	w := s.pod(protocol.MapRole, "a")
	w.takes("map0")
	s.Pause(s.now, true)
	s.expect("told to stop", w.send().Stop, true)
	w.takes("")
	s.Pause(s.now, false)
	w.takes("map0")
	s.expect("failed attempts", s.Progress().FailedAttempts, 0)
}

func TestMapOutputThatIsDamagedTwiceIsMadeAgain(t *testing.T) {
	s := newScene(t, 1, 2)
	mapper, reducer := s.pod(protocol.MapRole, ""), s.pod(protocol.ReduceRole, "")
	mapper.takes("map0")
	mapper.finishes(job.Counters{"n": 1})
	reducer.takes("reduce0")
	reducer.finishes(job.Counters{"n": 1})
	for range 2 {
		reducer.takes("reduce1")
		reducer.fails(protocol.Failure{Reason: protocol.RunDamaged})
	}
	mapper.takes("map0")
	mapper.finishes(job.Counters{"n": 1})
	reducer.takes("reduce0")
	s.expect("counters", s.Progress().Counters, job.Counters{"n": 1})
}

func TestAPartWhoseUploadIsGoneIsRedoneInScratchAndCountedOnce(t *testing.T) {
	s := newScene(t, 1, 0)
	w := s.pod(protocol.MapRole, "a")
	w.kubernetes(func(p *protocol.Pod) { p.Locality = job.NodeLocalMaps })
	s.expect("staged", w.takes("map0").Staged, false)
	w.finishes(job.Counters{"n": 1})
	s.Redo(s.now, []int{0})
	s.expect("staged", w.takes("map0").Staged, true)
	w.finishes(job.Counters{"n": 1})
	s.expect("counters", s.Outcome().Success.Counters, job.Counters{"n": 1, job.NodeLocalMaps: 1})
}

func TestTheHistoryOfALargeRunIsBoundedAndKeepsItsLatestFailures(t *testing.T) {
	const maps = maxLogged + 500
	s := newScene(t, maps, 0)
	w := s.pod(protocol.MapRole, "")
	for i := range maps {
		w.takes(fmt.Sprint("map", i))
		w.fails(taskError)
		w.takes(fmt.Sprint("map", i))
		w.finishes(nil)
	}
	history, failures := s.History(), s.Progress().Failures
	s.expect("attempts kept", len(history.Attempts), maxLogged+maxLoggedFailures)
	s.expect("attempts omitted", history.Omitted, 2*maps-len(history.Attempts))
	s.expect("failures in the status", len(failures), protocol.MaxFailures)
	s.expect("the last", failures[len(failures)-1].Task, fmt.Sprintf("map-%05d", maps-1))
}

package sched

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// silenceLimit is how long a worker may go unheard before it loses its task.
	silenceLimit = 30 * time.Second
	// firstWordLimit is how long a running pod may take to find the tracker
	// before the status says so.
	firstWordLimit = 10 * time.Second
	// inheritedLimit is how long a pod from before this tracker's time may take to
	// find it. One that does not has probably gone down with the last tracker's node.
	inheritedLimit = 5 * time.Second
	// verdictWait is how long a crash waits for Kubernetes to name its cause.
	verdictWait    = 2 * time.Second
	stalledTracker = 5 * time.Second
	// The kubelet restarts a container at once only after its first exit.
	exitsToBackOff = 2
	// exitNodeRestart is what the kubelet reports for a container that it lost track of.
	exitNodeRestart = 255
)

// fleet is what the scheduler knows of the run's worker pods.
type fleet struct {
	// pods are in the order they became known, which keeps decisions repeatable.
	pods  []*pod
	byUID map[string]*pod
	bans  map[int]map[string]*ban
	// lostNodes holds when a worker last fell silent on each node.
	lostNodes map[string]time.Time
	// stillborn counts the pods in a row that crashed before their first word.
	stillborn int
	// unreached names a pod that runs but has not found the tracker.
	unreached string

	synced, noRoom bool
	// frugal rules out early reduce pods, since one found no room or did not start.
	frugal bool
	demand protocol.PodDemand
}

func newFleet() fleet {
	return fleet{byUID: map[string]*pod{}, bans: map[int]map[string]*ban{}, lostNodes: map[string]time.Time{}}
}

type pod struct {
	protocol.Pod
	// listed says that the operator knows the pod, and so can replace it.
	listed bool
	// inherited says that it was running before this tracker was.
	inherited bool
	// doomed says that the operator has been asked to remove it.
	doomed bool
	// gone says that it has been deleted. Its process may outlive it for a moment.
	gone            bool
	born, idleSince time.Time

	// heard is the time of its last report, or of its container's start.
	heard             time.Time
	process, sequence int64
	// restarts runs ahead of Exits, since a new process reports before Kubernetes does.
	restarts      int
	busy, leaving bool
	attempt       *attempt
}

func (p *pod) exits() int { return max(p.Exits, p.restarts) }

func (s *Scheduler) podOf(now time.Time, w protocol.Worker) *pod {
	if p := s.byUID[w.PodUID]; p != nil {
		return p
	}
	return s.addPod(now, protocol.Pod{
		UID: w.PodUID, Name: w.Pod, Role: w.Role, Node: w.Node, MemoryBytes: w.MemoryBytes, State: protocol.PodRunning,
	})
}

func (s *Scheduler) addPod(now time.Time, facts protocol.Pod) *pod {
	p := &pod{Pod: facts, born: now, idleSince: now, heard: now}
	p.inherited = s.epoch > 1 && facts.State == protocol.PodRunning && !s.synced
	s.pods, s.byUID[p.UID] = append(s.pods, p), p
	return p
}

// greet notes a pod's new process. Any attempt of the last one died with it.
func (s *Scheduler) greet(now time.Time, p *pod, process int64) {
	if p.process != 0 {
		p.restarts++
	}
	p.process, p.restarts, p.idleSince = process, p.exits(), now
	s.stillborn, s.unreached = 0, ""
	if p.attempt != nil {
		p.attempt.orphaned, p.attempt = now, nil
	}
}

// Sync takes in the operator's settings and what Kubernetes knows of the pods.
func (s *Scheduler) Sync(now time.Time, request *protocol.SyncRequest) {
	s.settings, s.noRoom = request.Settings, request.NoRoom
	listed := make(map[string]bool, len(request.Pods))
	for _, facts := range request.Pods {
		listed[facts.UID] = true
		p := s.byUID[facts.UID]
		if p == nil || p.gone {
			p = s.addPod(now, facts)
		}
		if facts.State == protocol.PodRunning && p.State != protocol.PodRunning {
			p.heard = now
		}
		if facts.Node == "" {
			facts.Node = p.Node
		}
		p.Pod, p.listed = facts, true
	}
	for _, p := range slices.Clone(s.pods) {
		gone := p.listed && !listed[p.UID]
		if gone || p.State == protocol.PodDisrupted {
			s.abandon(now, p, podDisrupted, "its pod was deleted, evicted or preempted")
		}
		if gone {
			s.forget(p)
		}
	}
	s.synced = true
	s.judgeCrashes(now)
	s.dropBackedOff(now)
	s.planPods(now)
}

// abandon gives up on a pod and its attempts.
func (s *Scheduler) abandon(now time.Time, p *pod, reason, message string) {
	p.doomed = true
	for {
		i := slices.IndexFunc(s.attempts, func(a *attempt) bool { return a.pod == p })
		if i < 0 {
			return
		}
		s.lose(now, s.attempts[i], reason, message)
	}
}

func (s *Scheduler) forget(p *pod) {
	s.pods = slices.DeleteFunc(s.pods, func(other *pod) bool { return other == p })
	if p.gone = p.listed; !p.gone {
		delete(s.byUID, p.UID) // Nobody will replace it, so it is welcome back.
	}
}

// judgeCrashes ends the attempts whose process has died without a word.
func (s *Scheduler) judgeCrashes(now time.Time) {
	for {
		i := slices.IndexFunc(s.attempts, func(a *attempt) bool {
			if a.orphaned.IsZero() {
				return a.pod.State == protocol.PodDown && a.pod.Exits > a.exits
			}
			return a.pod.Exits > a.exits || now.Sub(a.orphaned) >= verdictWait
		})
		if i < 0 {
			return
		}
		a := s.attempts[i]
		if a.orphaned.IsZero() {
			a.pod.busy, a.pod.leaving = false, true
		}
		switch exit := a.pod.LastExit; {
		case a.pod.Exits <= a.exits:
			s.fail(now, a, protocol.Failure{Reason: protocol.Crashed, Message: "the worker crashed"})
		case exit.Code == exitNodeRestart && exit.Message == "":
			s.lose(now, a, podDisrupted, "its node restarted")
		case exit.OOM:
			s.fail(now, a, protocol.Failure{Reason: protocol.OutOfMemory, Message: describeExit(exit), Log: exit.Message})
		default:
			s.fail(now, a, protocol.Failure{Reason: protocol.Crashed, Message: describeExit(exit), Log: exit.Message})
		}
	}
}

func describeExit(exit protocol.Exit) string {
	if exit.OOM {
		return "the worker ran out of memory and was killed"
	}
	return strings.TrimSuffix(fmt.Sprintf("the worker exited with code %d: %s", exit.Code, strings.TrimSpace(exit.Message)), ": ")
}

// dropBackedOff replaces the pods that the kubelet is in no hurry to restart.
func (s *Scheduler) dropBackedOff(now time.Time) {
	for _, p := range s.pods {
		if p.doomed || p.State != protocol.PodDown || p.Exits < exitsToBackOff {
			continue
		}
		s.abandon(now, p, podDisrupted, "its pod was replaced")
		s.frugal = s.frugal || p.process == 0
		if p.process != 0 || p.Role != s.role() || s.left == 0 || len(s.attempts) > 0 {
			continue
		}
		if s.stillborn++; s.stillborn >= s.settings.MaxAttempts {
			s.Fail(now, WorkerCrashed, fmt.Sprintf("%d %s pods crashed before they could take a task; in %s %s",
				s.stillborn, p.Role, p.Name, describeExit(p.LastExit)))
		}
	}
}

func (s *Scheduler) dropSilent(now time.Time) {
	for _, p := range slices.Clone(s.pods) {
		silence, limit := now.Sub(p.heard), silenceLimit
		switch {
		case p.process != 0:
		case p.State != protocol.PodRunning:
			continue
		case p.inherited:
			limit = inheritedLimit
		case silence >= firstWordLimit && !p.doomed:
			s.unreached = p.Name
		}
		if silence < limit {
			continue
		}
		if !p.doomed && p.Node != "" {
			s.lostNodes[p.Node] = now
		}
		p.busy = false
		s.abandon(now, p, workerSilent, fmt.Sprintf("its worker was silent for %s", silenceLimit))
		if !p.listed {
			s.forget(p)
		}
	}
}

func (s *Scheduler) excuse(gap time.Duration) {
	for _, p := range s.pods {
		p.heard = p.heard.Add(gap)
	}
}

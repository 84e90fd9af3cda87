package sched

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	failuresToBan = 2
	// lostNodeMemory is about the time Kubernetes takes to evict from a dead node.
	lostNodeMemory = 5 * time.Minute
	maxAvoided     = 32
)

// ban counts a task's failures on one node.
type ban struct {
	failures int
	since    time.Time
}

func (s *Scheduler) noteFailureOn(now time.Time, node string, task int) {
	if node == "" {
		return
	}
	if s.bans[task] == nil {
		s.bans[task] = map[string]*ban{}
	}
	b := s.bans[task][node]
	if b == nil {
		b = &ban{}
		s.bans[task][node] = b
	}
	if b.failures++; b.failures == failuresToBan {
		b.since = now
	}
}

func (s *Scheduler) banned(task int, node string) *ban {
	if b := s.bans[task][node]; b != nil && b.failures >= failuresToBan {
		return b
	}
	return nil
}

// mayRun keeps a task off a node where it has failed twice, unless no other is
// to be had: no worker stands elsewhere, and a pod made since has landed there too.
func (s *Scheduler) mayRun(p *pod, task int) bool {
	b := s.banned(task, p.Node)
	return b == nil || p.born.After(b.since) && !s.workerElsewhere(p.Role, task)
}

func (s *Scheduler) workerElsewhere(role protocol.Role, task int) bool {
	return slices.ContainsFunc(s.pods, func(p *pod) bool {
		return p.Role == role && p.process != 0 && s.usable(p) && s.banned(task, p.Node) == nil
	})
}

// moveOff replaces an idle pod that may not run the waiting task, in the hope of another node.
func (s *Scheduler) moveOff(now time.Time, p *pod, task int) {
	if p.listed && !p.born.After(s.banned(task, p.Node).since) {
		p.doomed = true
		s.planPods(now)
	}
}

func (s *Scheduler) avoidedNodes(now time.Time) []string {
	maps.DeleteFunc(s.lostNodes, func(_ string, at time.Time) bool { return now.Sub(at) > lostNodeMemory })
	nodes := slices.Collect(maps.Keys(s.lostNodes))
	for task, bans := range s.bans {
		for node := range bans {
			if s.banned(task, node) != nil {
				nodes = append(nodes, node)
			}
		}
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	return nodes[:min(len(nodes), maxAvoided)]
}

// usable reports whether a pod may be given tasks.
func (s *Scheduler) usable(p *pod) bool {
	return !p.doomed && !p.leaving && !s.outdated(p)
}

func (s *Scheduler) outdated(p *pod) bool {
	settings, raised := s.roleSettings(p.Role)
	return p.Outdated || p.MemoryBytes < min(*raised, settings.MaxMemoryBytes)
}

func (s *Scheduler) roleSettings(role protocol.Role) (settings protocol.RoleSettings, raisedMemory *int64) {
	if role == protocol.ReduceRole {
		return s.settings.Reduce, &s.state.ReduceMemory
	}
	return s.settings.Map, &s.state.MapMemory
}

// memory returns the limit for new pods of a role.
func (s *Scheduler) memory(role protocol.Role) int64 {
	settings, raised := s.roleSettings(role)
	return max(settings.MemoryBytes, min(*raised, settings.MaxMemoryBytes))
}

// raiseMemory doubles the memory of the role of a pod that ran out of it, since
// a task's peers are likely to need as much. It returns a note for the failure.
func (s *Scheduler) raiseMemory(p *pod) string {
	settings, raised := s.roleSettings(p.Role)
	if p.MemoryBytes >= settings.MaxMemoryBytes {
		return fmt.Sprintf("; its limit of %d MiB is already the most that the spec allows", p.MemoryBytes>>20)
	}
	*raised = max(*raised, min(2*p.MemoryBytes, settings.MaxMemoryBytes))
	return fmt.Sprintf("; its limit was %d MiB, and %s pods now get %d MiB", p.MemoryBytes>>20, p.Role, s.memory(p.Role)>>20)
}

package sched

import (
	"reflect"
	"slices"
	"time"

	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// linger keeps a surplus pod for a moment if nothing is short of room.
	// Deleting it would slow the last steps of a small job.
	linger = 2 * time.Second
	// rampDelay lets a small job finish on the reduce pods it has before it asks for more.
	rampDelay = 500 * time.Millisecond
	// earlyReducerBytes is the input that makes a reduce pod worth starting on a guess.
	earlyReducerBytes = 64 << 20
)

// Demand returns the pods that the run should have.
func (s *Scheduler) Demand() *protocol.PodDemand {
	demand := s.demand
	return &demand
}

func (s *Scheduler) planPods(now time.Time) {
	unplaced := func(role protocol.Role) bool {
		return slices.ContainsFunc(s.pods, func(p *pod) bool { return p.Role == role && p.State == protocol.PodUnplaced })
	}
	// An early reduce pod that finds no room only waits for that of a finished map pod.
	starved := s.noRoom || unplaced(protocol.MapRole)
	short := starved || unplaced(protocol.ReduceRole)
	s.frugal = s.frugal || starved
	maps, reduces := s.wanted(now)
	s.trim(now, protocol.MapRole, maps, short)
	s.trim(now, protocol.ReduceRole, reduces, short)

	demand := protocol.PodDemand{
		Map:        protocol.Demand{Pods: maps, MemoryBytes: s.memory(protocol.MapRole)},
		Reduce:     protocol.Demand{Pods: reduces, MemoryBytes: s.memory(protocol.ReduceRole)},
		AvoidNodes: s.avoidedNodes(now),
	}
	for _, p := range s.pods {
		if p.doomed && p.listed {
			demand.Remove = append(demand.Remove, p.UID)
		}
	}
	if !reflect.DeepEqual(demand, s.demand) {
		s.demand = demand
		s.news++
	}
}

func (s *Scheduler) wanted(now time.Time) (maps, reduces int) {
	if !s.active() || s.left == 0 {
		return 0, 0
	}
	work := len(s.attempts) + len(s.ready) + len(s.stragglers)
	if s.state.Cut == nil {
		return min(s.settings.Map.Slots, work), s.earlyReducers()
	}
	// Pods are kept for the tasks of later stages too.
	work += s.laterTally.total - s.laterTally.done - s.left + len(s.blocked)
	if now.Sub(s.cutAt) < rampDelay && s.demand.Reduce.Pods > 0 {
		work = min(work, s.demand.Reduce.Pods)
	}
	return 0, min(s.settings.Reduce.Slots, work)
}

// earlyReducers returns how many reduce pods to start while the maps run, so
// that they are up when the maps end. They never hold room that a map needs.
func (s *Scheduler) earlyReducers() int {
	if s.frugal || s.run.Spec.MapOnly() {
		return 0
	}
	placed := 0
	for _, p := range s.pods {
		if p.Role == protocol.MapRole && p.Node != "" && !p.doomed {
			placed++
		}
	}
	// More start once each map that is left has a pod on a node.
	if placed < s.left {
		return min(s.settings.Reduce.Slots, max(1, s.demand.Reduce.Pods))
	}
	likely := int(max(1, s.mapTally.bytes/earlyReducerBytes))
	if reducers := s.run.Spec.Reducers; reducers != nil {
		likely = min(likely, int(*reducers))
	}
	return min(s.settings.Reduce.Slots, likely)
}

// trim dooms the idle pods of a role that are outdated or surplus.
func (s *Scheduler) trim(now time.Time, role protocol.Role, wanted int, short bool) {
	kept := 0
	var idle []*pod
	for _, p := range s.pods {
		switch {
		case p.Role != role || !p.listed || p.doomed:
		case p.attempt != nil:
			kept++
		case s.outdated(p):
			p.doomed = true
		default:
			kept++
			idle = append(idle, p)
		}
	}
	if kept <= wanted {
		return
	}
	slices.SortStableFunc(idle, func(a, b *pod) int { return a.readiness() - b.readiness() })
	for _, p := range idle[:min(len(idle), kept-wanted)] {
		p.doomed = short || now.Sub(p.idleSince) >= linger
	}
}

// readiness is higher the sooner a pod could take a task.
func (p *pod) readiness() int {
	switch {
	case p.process != 0:
		return 2
	case p.State != protocol.PodUnplaced:
		return 1
	}
	return 0
}

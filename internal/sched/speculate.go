package sched

import "time"

// minStraggle keeps short tasks, whose times are mostly noise, from running twice.
const minStraggle = 5 * time.Second

// pace sums up the won attempts of one kind.
type pace struct {
	tasks, bytes int64
	time         time.Duration
}

func (s *Scheduler) notePace(now time.Time, a *attempt) {
	kind, _ := s.kindOf(a.task)
	p := s.paces[kind]
	s.paces[kind] = pace{p.tasks + 1, p.bytes + s.inputBytes(a.task), p.time + now.Sub(a.start)}
}

// expected returns how long the task's finished peers would take over it.
func (p pace) expected(bytes int64) time.Duration {
	mean := p.time / time.Duration(p.tasks)
	return max(mean, time.Duration(float64(p.time)*float64(bytes)/float64(max(1, p.bytes))))
}

// findStragglers picks the tasks for a second attempt: a tenth of those running at most.
func (s *Scheduler) findStragglers(now time.Time) {
	s.stragglers = nil
	if !s.settings.Speculation || len(s.ready) > 0 {
		return
	}
	var doubled map[int]bool
	for _, a := range s.attempts {
		if a.speculative {
			if doubled == nil {
				doubled = map[int]bool{}
			}
			doubled[a.task] = true
		}
	}
	room := max(1, len(s.attempts)/10) - len(doubled)
	for _, a := range s.attempts {
		if len(s.stragglers) < room && !doubled[a.task] && s.straggles(now, a) {
			s.stragglers = append(s.stragglers, a.task)
		}
	}
}

func (s *Scheduler) straggles(now time.Time, a *attempt) bool {
	kind, _ := s.kindOf(a.task)
	peers, elapsed := s.paces[kind], now.Sub(a.start)
	if peers.tasks == 0 || elapsed < minStraggle {
		return false
	}
	bytes := s.inputBytes(a.task)
	expected := peers.expected(bytes)
	remaining := float64(elapsed) * float64(bytes-a.readBytes) / float64(max(1, a.readBytes))
	// A task can also hang after it has read everything, hence the second test.
	return elapsed > 2*expected && remaining > float64(expected) || elapsed > 4*expected
}

package sched

import (
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

func (s *scene) expectPods(maps, reduces int, remove ...string) {
	s.t.Helper()
	d := s.Demand()
	s.expect("map pods, reduce pods and pods to remove", []any{d.Map.Pods, d.Reduce.Pods, d.Remove}, []any{maps, reduces, remove})
}

func TestASmallJobNeedsNoSecondRoundOfPods(t *testing.T) {
	s := newScene(t, 1, 3)
	mapper, _ := s.pod(protocol.MapRole, "a"), s.pod(protocol.ReduceRole, "a")
	s.expectPods(1, 1)
	mapper.takes("map0")
	mapper.finishes(nil)
	s.expectPods(0, 1)
	s.wait(rampDelay)
	s.expectPods(0, 3)
	s.wait(linger)
	s.expectPods(0, 3, "map0")
}

func TestReducePodsStartDuringTheLastMaps(t *testing.T) {
	s := newScene(t, 3, 8, func(_ *job.Spec, settings *protocol.Settings) { settings.Map.Slots = 2 })
	first, second := s.pod(protocol.MapRole, "a"), s.pod(protocol.MapRole, "a")
	first.takes("map0")
	second.takes("map1")
	s.wait(time.Second)
	s.expectPods(2, 1)
	first.finishes(nil)
	first.takes("map2")
	s.wait(time.Second)
	s.expectPods(2, 3)
}

func TestReducePodsStartOnceTheMapPodsHaveTheirRoom(t *testing.T) {
	s := newScene(t, 2, 8)
	s.pod(protocol.MapRole, "a")
	late := s.pod(protocol.MapRole, "")
	s.expectPods(2, 1)
	late.kubernetes(func(p *protocol.Pod) { p.Node, p.State = "b", protocol.PodStarting })
	s.expectPods(2, 2)
}

func TestWithRoomForOneWorkerEachRoleYieldsItToTheOther(t *testing.T) {
	s := newScene(t, 1, 1)
	early := s.pod(protocol.ReduceRole, "a")
	s.request.NoRoom = true
	s.sync()
	s.expectPods(1, 0, "reduce0")
	early.vanishes()
	s.request.NoRoom = false
	mapper := s.pod(protocol.MapRole, "a")
	mapper.takes("map0")
	s.wait(time.Second)
	s.expectPods(1, 0)
	mapper.finishes(nil)
	s.request.NoRoom = true
	s.sync()
	s.expectPods(0, 1, "map1")
}

func TestSurplusPodsThatCannotBePlacedGoFirst(t *testing.T) {
	s := newScene(t, 1, 0)
	running := s.pod(protocol.MapRole, "a")
	running.takes("map0")
	running.fails(taskError)
	s.pod(protocol.MapRole, "").kubernetes(func(p *protocol.Pod) { p.State = protocol.PodUnplaced })
	s.expectPods(1, 0, "map1")
}

func TestAnOutdatedPodFinishesItsTaskFirst(t *testing.T) {
	s := newScene(t, 2, 0)
	w := s.pod(protocol.MapRole, "a")
	w.takes("map0")
	w.kubernetes(func(p *protocol.Pod) { p.Outdated = true })
	s.expectPods(2, 0)
	w.finishes(nil)
	w.takes("")
	s.wait(TickInterval)
	s.expectPods(1, 0, "map0")
}

func TestATaskThatFailedTwiceOnANodeGoesToAnother(t *testing.T) {
	for _, nextNode := range []string{"b", "a"} {
		s := newScene(t, 1, 0)
		w := s.pod(protocol.MapRole, "a")
		for range 2 {
			w.takes("map0")
			w.fails(taskError)
		}
		w.takes("")
		s.expectPods(1, 0, "map0")
		s.expect("nodes to avoid", s.Demand().AvoidNodes, []string{"a"})
		w.vanishes()
		// If the new pod lands on the same node, there is no other to be had.
		s.pod(protocol.MapRole, nextNode).takes("map0")
	}
}

func TestAPodInBackOffIsReplacedUntilItIsPlainThatNoneStarts(t *testing.T) {
	s := newScene(t, 1, 0)
	for range 4 {
		s.expectFailure("")
		w := s.pod(protocol.MapRole, "a")
		w.kubernetes(func(p *protocol.Pod) {
			p.State, p.Exits, p.LastExit = protocol.PodDown, 2, protocol.Exit{Code: 1, Message: "exec format error"}
		})
		s.expect("pods to remove", s.Demand().Remove, []string{w.report.Worker.PodUID})
		w.vanishes()
	}
	if s.expectFailure(WorkerCrashed); !strings.Contains(s.Failure().Error(), "exec format error") {
		t.Errorf("the failure lacks the container's message: %v", s.Failure())
	}
}

func TestAPodThatCannotReachTheTrackerShowsInTheStatus(t *testing.T) {
	s := newScene(t, 1, 0)
	w := s.pod(protocol.MapRole, "a")
	s.wait(firstWordLimit)
	s.expect("reason", s.Progress().Reason, TrackerUnreachable)
	w.takes("map0")
	s.expect("reason", s.Progress().Reason, "")
}

func TestASuccessorSoonReplacesPodsThatWentDownWithItsPredecessor(t *testing.T) {
	s := newScene(t, 1, 0)
	w := s.pod(protocol.MapRole, "a")
	w.takes("map0")
	w.silent = true
	s.succeed()
	s.wait(inheritedLimit)
	s.expectPods(1, 0, "map0")
}

func TestAnEarlyReducePodWithNoRoomDoesNotCostTheOthersTheirs(t *testing.T) {
	s := newScene(t, 2, 8)
	s.pod(protocol.MapRole, "a")
	s.pod(protocol.MapRole, "a")
	s.pod(protocol.ReduceRole, "a")
	s.pod(protocol.ReduceRole, "")
	s.expectPods(2, 2)
}

package controllers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// A tracker that has not answered for silenceShown is mentioned in the conditions, and after silenceLimit replaced.
	silenceShown = 10 * time.Second
	silenceLimit = 25 * time.Second
	// nodeCheckInterval is how often the nodes of slow workers are read.
	nodeCheckInterval = 10 * time.Second
	// maxTrackerCrashes is how many tracker pods in a row may crash, with no task finished in between.
	maxTrackerCrashes = 4
	// createsPerPass keeps a large job from holding up its own status.
	createsPerPass  = 32
	maxAvoidedNodes = 16
)

// trackerHistory is what the run's tracker pods have been through.
type trackerHistory struct {
	heard time.Time
	// unreachable stands until some tracker answers.
	unreachable *obstacle
	crashes     int
	// slowStarts counts the pods that were replaced for not starting.
	slowStarts int
	// memory and avoid are for the next pod.
	memory int64
	avoid  []string
}

func isWorker(pod *runPod) bool { return pod.Role != protocol.TrackerRole && pod.live() }

// staff gives a live run its tracker and the workers that the tracker asks for.
func (p *pass) staff(ctx context.Context) error {
	p.lookAgain(5 * time.Second)
	if err := p.dismiss(ctx); err != nil || p.over() {
		return err
	}
	if p.count((*runPod).live) == 0 && !p.committing() && !p.admitted() {
		p.queueForRoom()
		return nil
	}
	hadTracker := p.tracker() != nil
	err := p.hireTracker(ctx)
	if err == nil {
		err = p.hireWorkers(ctx, hadTracker)
	}
	if cannotRunPods(err) && p.deleting() {
		p.abandon(err.Error())
		return p.setFinalizer(ctx, false)
	}
	for i := range p.pods {
		p.waitFor(p.pods[i].trouble(p.now))
	}
	err = p.noteRefusal(err)
	p.waitFor(p.trackers.unreachable)
	p.shareRoom()
	return err
}

// staffCleanUp keeps a tracker for a run that is over.
func (p *pass) staffCleanUp(ctx context.Context) error {
	if err := p.dismiss(ctx); err != nil || p.tracker() != nil {
		return err
	}
	// The workers are of no use, and may hold the room that the tracker needs.
	if err := p.deletePods(ctx, isWorker); err != nil {
		return err
	}
	err := p.hireTracker(ctx)
	if cannotRunPods(err) {
		return err
	}
	return p.noteRefusal(err)
}

// dismiss deletes the pods that will be of no more use.
func (p *pass) dismiss(ctx context.Context) error {
	tracker := p.tracker()
	badNodes := p.deadNodes(ctx)
	if tracker != nil && p.trackerLost(tracker) {
		tracker, badNodes = nil, append(badNodes, p.trackers.avoid...)
	}
	unwanted := map[string]bool{}
	if reply := p.reply(); reply != nil && reply.Pods != nil {
		for _, uid := range reply.Pods.Remove {
			unwanted[uid] = true
		}
	}
	return p.deletePods(ctx, func(pod *runPod) bool {
		if pod.Role != protocol.TrackerRole {
			// A tracker notices the silence only of workers that run.
			stranded := slices.Contains(badNodes, pod.Node)
			return !pod.live() || unwanted[pod.UID] || pod.State != protocol.PodRunning && (pod.Outdated || stranded)
		}
		if pod.ignored {
			p.trackers.avoid = []string{pod.Node}
		}
		if ownStatus(pod.object).State.Terminated != nil && pod.LastExit.Code == 0 && !disruptedFromOutside(pod.object) {
			p.trackerCrashed(pod) // A tracker never exits by itself, so this is some other program.
			return true
		}
		return pod != tracker
	})
}

// deadNodes returns the nodes that keep a worker waiting and that Kubernetes has
// lost touch with. Time alone says nothing here, since users' images may be huge.
func (p *pass) deadNodes(ctx context.Context) (dead []string) {
	if p.now.Sub(p.nodesChecked) < nodeCheckInterval {
		return nil
	}
	suspects := map[string]bool{}
	for i := range p.pods {
		pod := &p.pods[i]
		if since := pod.awaitsNodeSince(); isWorker(pod) && !since.IsZero() && p.now.Sub(since) > silenceLimit {
			suspects[pod.Node], p.nodesChecked = true, p.now
		}
	}
	for name := range suspects {
		var node corev1.Node
		if err := p.live.Get(ctx, client.ObjectKey{Name: name}, &node); apierrors.IsForbidden(err) {
			break // The operator is confined to namespaces.
		}
		if slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionUnknown
		}) {
			dead = append(dead, name)
		}
	}
	return dead
}

// trackerLost reports whether the tracker pod has to be replaced.
func (p *pass) trackerLost(tracker *runPod) bool {
	p.trackers.memory = max(p.trackers.memory, tracker.MemoryBytes)
	switch {
	case tracker.Outdated && (tracker.State != protocol.PodRunning || !p.committing() && !p.over()):
		p.trackers.memory = 0
		return true
	case tracker.LastExit.OOM:
		p.trackers.memory = 2 * tracker.MemoryBytes
		p.warn("TrackerOutOfMemory", "tracker pod %s ran out of memory at %d MiB", tracker.Name, tracker.MemoryBytes>>20)
		p.trackerCrashed(tracker)
		return true
	case tracker.State == protocol.PodDown && tracker.Exits > 1:
		// The kubelet restarts a container at once only the first time.
		p.trackers.avoid = []string{tracker.Node}
		p.trackerCrashed(tracker)
		return true
	case tracker.State != protocol.PodRunning:
		return p.trackerStuck(tracker)
	case p.link == nil:
		return false
	}
	link := p.link.state()
	silence := p.now.Sub(latest(link.heard, ownStatus(tracker.object).State.Running.StartedAt.Time))
	if silence > silenceShown {
		p.trackers.unreachable = &obstacle{reason: "TrackerUnreachable", message: fmt.Sprintf(
			"the operator cannot reach port %d of pod %s: is its node down, or does a NetworkPolicy block it? %v", protocol.TrackerPort, tracker.Name, link.err)}
	}
	if silence > silenceLimit {
		p.trackers.avoid = []string{tracker.Node}
	}
	return silence > silenceLimit
}

// trackerStuck reports whether a tracker's node has taken too long to start it. A
// dead node looks just like a slow pull, so each pod gets twice as long as the last.
func (p *pass) trackerStuck(tracker *runPod) bool {
	since := tracker.awaitsNodeSince()
	if since.IsZero() || p.now.Sub(since) <= silenceLimit<<p.trackers.slowStarts {
		return false
	}
	p.trackers.slowStarts++
	p.trackers.avoid = []string{tracker.Node}
	p.warn("TrackerNotStarted", "replacing tracker pod %s, which node %s has not started", tracker.Name, tracker.Node)
	return true
}

func (p *pass) trackerCrashed(tracker *runPod) {
	p.trackers.crashes++
	if p.trackers.crashes < maxTrackerCrashes || p.over() || p.committing() {
		return
	}
	cause := fmt.Sprintf("exited with code %d: %s", tracker.LastExit.Code, tracker.LastExit.Message)
	switch {
	case tracker.LastExit.OOM:
		cause = "ran out of memory: raise tracker.resources or tracker.maxMemory"
	case tracker.LastExit.Code == 0:
		cause = "exited with code 0: the image's entry point must call mr.Main"
	case strings.Contains(tracker.LastExit.Message, strconv.Quote(string(protocol.TrackerRole))):
		// With no entry point, the runtime takes the first argument for the program.
		cause += " (the image needs an entry point that calls mr.Main)"
	}
	p.fail("TrackerCrashed", fmt.Sprintf("%d tracker pods crashed in a row; the last %s", p.trackers.crashes, cause))
}

func (p *pass) hireTracker(ctx context.Context) error {
	if p.tracker() != nil {
		return nil
	}
	p.unlink()
	return p.createPods(ctx, 1, podOrder{role: protocol.TrackerRole, memory: p.trackers.memory, avoid: p.trackers.avoid})
}

// hireWorkers follows the tracker's demand as far as the spec allows.
func (p *pass) hireWorkers(ctx context.Context, hadTracker bool) error {
	var demand protocol.PodDemand
	if reply := p.reply(); reply != nil && reply.Pods != nil {
		demand = *reply.Pods
	} else if p.status.Run.Epoch == 0 || !hadTracker && !p.committing() && p.count(isWorker) == 0 {
		// Pods take seconds to start, so the first of each role starts beside the tracker.
		demand.Map.Pods, demand.AvoidNodes = 1, p.trackers.avoid
		if !p.job.Spec.MapOnly() {
			demand.Reduce.Pods = 1
		}
	}
	avoid := slices.DeleteFunc(slices.Clone(demand.AvoidNodes[:min(len(demand.AvoidNodes), maxAvoidedNodes)]),
		func(node string) bool { return validation.IsDNS1123Subdomain(node) != nil })
	hire := func(role protocol.Role, want protocol.Demand) error {
		have := p.count(func(pod *runPod) bool { return pod.Role == role && pod.live() })
		missing := min(want.Pods, roleSettings(&p.job.Spec, role).Slots) - have
		return p.createPods(ctx, min(missing, createsPerPass), podOrder{role: role, memory: want.MemoryBytes, avoid: avoid})
	}
	if err := hire(protocol.MapRole, demand.Map); err != nil {
		return err
	}
	return hire(protocol.ReduceRole, demand.Reduce)
}

package controllers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// fakeTrackers is a TrackerClient that reaches the trackers of a test by pod address.
type fakeTrackers struct {
	byIP    sync.Map
	started atomic.Int32
}

func (*fakeTrackers) Close() {}

func (f *fakeTrackers) Sync(ctx context.Context, address string, request *protocol.SyncRequest) (*protocol.SyncReply, error) {
	ip, _, _ := net.SplitHostPort(address)
	found, ok := f.byIP.Load(ip)
	if !ok {
		return nil, errors.New("connection refused")
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(10 * time.Millisecond):
	}
	t := found.(*fakeTracker)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.request = *request
	return new(t.reply), nil
}

// fakeTracker answers what its test tells it to.
type fakeTracker struct {
	*cluster
	job, id string
	pod     *corev1.Pod

	mu      sync.Mutex
	request protocol.SyncRequest
	reply   protocol.SyncReply
}

// startTracker waits for a tracker pod that has not started yet, and starts it. It returns once that has its epoch.
func (c *cluster) startTracker(name string) *fakeTracker {
	c.t.Helper()
	n := c.trackers.started.Add(1)
	t := &fakeTracker{cluster: c, job: name, id: fmt.Sprint("tracker-", n), pod: c.newTrackerPod(name)}
	t.reply.Stamp.Tracker = t.id
	ip := fmt.Sprint("192.0.2.", n)
	c.trackers.byIP.Store(ip, t)
	c.report(t.pod, ip, running())
	t.hears("its epoch", func(r *protocol.SyncRequest) bool { return r.Grant.Tracker == t.id })
	return t
}

func (c *cluster) newTrackerPod(name string) (pod *corev1.Pod) {
	c.t.Helper()
	eventually(c.t, "a new tracker pod", func() bool {
		for _, candidate := range c.pods(name, protocol.TrackerRole) {
			if candidate.Status.StartTime == nil {
				pod = &candidate
			}
		}
		return pod != nil
	})
	return pod
}

func (t *fakeTracker) says(change func(*protocol.SyncReply)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.reply)
}

func (t *fakeTracker) reports(progress job.Progress) {
	t.says(func(r *protocol.SyncReply) { r.Progress = &progress })
}

func (t *fakeTracker) wants(demand protocol.PodDemand) {
	t.says(func(r *protocol.SyncReply) { r.Pods = &demand })
}

func (t *fakeTracker) hears(what string, match func(*protocol.SyncRequest) bool) {
	t.t.Helper()
	eventually(t.t, t.id+" to hear "+what, func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		return match(&t.request)
	})
}

func (t *fakeTracker) hearsOrder(order protocol.Order) {
	t.t.Helper()
	t.hears("the order "+string(order), func(r *protocol.SyncRequest) bool { return r.Order == order })
}

func (t *fakeTracker) obeys(order protocol.Order) {
	t.t.Helper()
	t.hearsOrder(order)
	t.says(func(r *protocol.SyncReply) { r.Obeyed = order })
}

// startsCommit asks for a plan to be recorded, and waits until it is.
func (t *fakeTracker) startsCommit() {
	t.t.Helper()
	t.says(func(r *protocol.SyncReply) { r.Plan, r.Progress = "plan", &job.Progress{Phase: job.Committing} })
	t.hears("its plan", func(r *protocol.SyncRequest) bool { return r.Grant.Plan == "plan" })
}

// succeeds commits, and waits until the operator has tidied up.
func (t *fakeTracker) succeeds() {
	t.t.Helper()
	t.startsCommit()
	t.reports(job.Progress{Phase: job.Succeeded})
	t.await(t.job, "Succeeded")
	t.awaitTidy(t.job)
}

// fails reports a failure, and waits until the operator has tidied up.
func (t *fakeTracker) fails() {
	t.t.Helper()
	t.reports(job.Progress{Phase: job.Failed, Reason: "TaskFailed", Message: "map-00000 failed 4 times"})
	t.obeys(protocol.CleanUp)
	t.awaitTidy(t.job)
}

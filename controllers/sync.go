package controllers

import (
	"context"
	"net"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

func (p *pass) runKey() protocol.Key {
	return protocol.DeriveKey(p.Key, string(p.job.UID), p.status.Run.ID)
}

// reply returns the latest reply of the current tracker pod, or nil.
func (p *pass) reply() *protocol.SyncReply {
	if p.link == nil {
		return nil
	}
	return p.link.state().reply
}

func (p *pass) obeyed(order protocol.Order) bool {
	reply := p.reply()
	return reply != nil && reply.Obeyed == order
}

// awaits reports whether there is a tracker that has yet to carry out the order.
func (p *pass) awaits(order protocol.Order) bool {
	tracker := p.tracker()
	return tracker != nil && tracker.State == protocol.PodRunning && !p.obeyed(order)
}

// currentOrder is what the run's state asks of its tracker.
func (p *pass) currentOrder() protocol.Order {
	switch {
	case p.committing() || p.status.Phase == job.Succeeded:
		return protocol.Proceed
	case p.over():
		return protocol.CleanUp
	case !p.pausing.IsZero():
		return protocol.Suspend
	}
	return protocol.Proceed
}

// hear takes the tracker's latest reply into the status.
func (p *pass) hear(ctx context.Context) error {
	tracker := p.tracker()
	if p.link != nil && (tracker == nil || p.link.pod != tracker.object.UID || p.link.address != trackerAddress(tracker)) {
		p.unlink()
	}
	// The finalizer goes on while the first reply is on its way.
	if tracker != nil && tracker.object.Status.PodIP != "" && !p.over() && !p.deleting() {
		if err := p.setFinalizer(ctx, true); err != nil {
			return err
		}
	}
	reply := p.reply()
	if reply == nil || !p.hasFinalizer() || p.status.Phase == job.Succeeded {
		return nil
	}
	p.trackers.heard, p.trackers.unreachable = p.link.state().heard, nil
	if reply.Obeyed == protocol.Suspend && p.pausing.IsZero() {
		p.pausing = p.now // A tracker that has stored its state and stopped cannot go on.
	}
	holdsEpoch := reply.Stamp.Tracker == p.status.Run.Tracker
	p.status.Run.Grant = protocol.NextGrant(p.status.Run.Grant, reply, p.currentOrder())
	if holdsEpoch && reply.Progress != nil && !p.over() {
		p.adopt(reply.Progress.DeepCopy())
	}
	return nil
}

// adopt copies a tracker's progress to the status, with only a phase that a tracker may claim.
func (p *pass) adopt(progress *job.Progress) {
	if progress.Maps.Done+progress.Reduces.Done > p.status.Maps.Done+p.status.Reduces.Done {
		p.trackers.crashes = 0
	}
	claimed := progress.Phase
	progress.Phase = p.status.Phase
	p.status.Progress = *progress
	switch claimed {
	case job.Pending, job.Mapping, job.Reducing, job.Committing:
		p.status.Phase = claimed
	case job.Failed:
		p.fail(progress.Reason, progress.Message)
	case job.Succeeded:
		if p.status.Run.Plan != "" {
			p.status.Phase, p.status.CompletionTime = claimed, &metav1.Time{Time: p.now}
		}
	}
}

// tell keeps a link to the tracker pod and gives it what has just been stored.
func (p *pass) tell(ctx context.Context) error {
	tracker := p.tracker()
	if tracker == nil || tracker.object.Status.PodIP == "" || !p.hasFinalizer() {
		p.unlink()
		return nil
	}
	request := protocol.SyncRequest{
		Grant: p.status.Run.Grant, Order: p.currentOrder(), Settings: settings(&p.job.Spec), NoRoom: p.overQuota,
	}
	for i := range p.pods {
		if pod := p.pods[i].Pod; pod.Role != protocol.TrackerRole {
			pod.Locality = p.localityOf(ctx, &p.pods[i])
			request.Pods = append(request.Pods, pod)
		}
	}
	p.lookAgain(2 * time.Second)
	if p.link != nil && p.link.pod == tracker.object.UID {
		p.link.send(request)
		return nil
	}
	p.unlink()
	client, err := p.Connect(p.runKey())
	if err != nil {
		return err
	}
	queue, wake := p.queue, reconcile.Request{NamespacedName: p.key()}
	p.link = openLink(p.background, client, tracker.object.UID, trackerAddress(tracker), request, func() { queue.Add(wake) })
	return nil
}

func trackerAddress(tracker *runPod) string {
	return net.JoinHostPort(tracker.object.Status.PodIP, strconv.Itoa(protocol.TrackerPort))
}

package controllers

import (
	"context"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// pausePatience is how long a tracker gets to store its state before its pod is deleted.
	pausePatience = 30 * time.Second
	// A run that is ending gets endPatience without a word from its tracker, and endLimit in all.
	endPatience = time.Minute
	endLimit    = 10 * time.Minute
)

// advance takes the job one step towards what its spec asks for.
func (p *pass) advance(ctx context.Context) error {
	if !p.status.Phase.Finished() {
		p.status.Reason, p.status.Message = "", ""
	}
	if err := p.listPods(ctx); err != nil {
		return err
	}
	p.decide()
	wanted, replace, err := p.compare(ctx)
	if err != nil {
		return err
	}
	if err := p.hear(ctx); err != nil {
		return err
	}
	if p.over() && p.hasFinalizer() {
		if done, err := p.windUp(ctx); !done {
			return err
		}
	}
	if replace && !p.hasFinalizer() && !p.justEnded() {
		p.begin(wanted)
	}
	if p.over() {
		return p.clear(ctx)
	}
	return p.carryOn(ctx, wanted)
}

// compare returns the run that the job asks for, and whether that must replace
// the present one. A job that is being deleted asks for none.
func (p *pass) compare(ctx context.Context) (wanted *target, replace bool, err error) {
	if p.deleting() {
		return nil, false, nil
	}
	if wanted, err = p.resolve(ctx); err != nil {
		return nil, false, err
	}
	run, finished := &p.status.Run, p.status.Phase.Finished()
	// The outcome of another run must not pass for the spec's, so observedGeneration waits.
	if run.Superseded || wanted.differsFrom(run) {
		run.Superseded = run.Superseded || p.hasFinalizer() && !p.committing() && !finished
		return wanted, true, nil
	}
	if !finished || !wanted.unsettled {
		p.status.ObservedGeneration = p.job.Generation
	}
	return wanted, false, nil
}

func (p *pass) deleting() bool { return p.job.DeletionTimestamp != nil }

// committing reports whether a recorded commit plan is unfinished. Everything else waits for it.
func (p *pass) committing() bool { return p.status.Run.Plan != "" && !p.status.Phase.Finished() }

// over reports whether the run will do no more work.
func (p *pass) over() bool {
	return p.status.Phase.Finished() || p.status.Run.Superseded ||
		p.deleting() && (!p.committing() || !p.hasFinalizer() || p.outOfPatience())
}

// justEnded reports whether the run ended in this pass. Nothing may be removed until that is stored.
func (p *pass) justEnded() bool {
	return p.status.Phase.Finished() && !p.stored.Phase.Finished() || p.status.Run.Superseded && !p.stored.Run.Superseded
}

// decide applies the deadline and suspension to a run that is free to stop.
func (p *pass) decide() {
	if p.over() || p.committing() {
		return
	}
	if run, deadline := &p.status.Run, time.Duration(p.job.Spec.Deadline); deadline > 0 && run.ActiveSince != nil {
		left := deadline - time.Duration(run.ActiveSeconds)*time.Second - p.now.Sub(run.ActiveSince.Time)
		if left <= 0 {
			message := fmt.Sprintf("the run did not finish within its deadline of %v", deadline)
			if p.stored.Message != "" {
				message += "; it was waiting: " + p.stored.Message
			}
			p.fail("DeadlineExceeded", message)
			return
		}
		p.lookAgain(left)
	}
	if p.job.Spec.Suspend && p.pausing.IsZero() {
		p.pausing = p.now
	}
}

func (p *pass) fail(reason, message string) {
	p.status.Phase, p.status.Reason, p.status.Message = job.Failed, reason, protocol.Shorten(message, protocol.MaxMessage)
	p.status.CompletionTime = &metav1.Time{Time: p.now}
	p.status.Maps.Running, p.status.Reduces.Running = 0, 0
}

// begin replaces the status with that of a new run.
func (p *pass) begin(wanted *target) {
	// A run that never started passes its number on.
	number := max(p.status.Run.Number, 1)
	if p.status.StartTime != nil {
		number++
	}
	*p.status = v1alpha1.MapReduceJobStatus{
		ObservedGeneration: p.job.Generation,
		Conditions:         p.status.Conditions,
		Progress:           job.Progress{Phase: job.Pending},
		Run:                v1alpha1.Run{ID: wanted.runID(number), Number: number, SpecHash: wanted.specHash, Hash: wanted.hash},
	}
	p.forgetRun()
	p.pods, p.obstacle = nil, nil
	p.decide()
}

// carryOn gives a run that is not over the pods it should have. wanted is nil if the job is being deleted.
func (p *pass) carryOn(ctx context.Context, wanted *target) error {
	if err := p.sweep(ctx, p.key(), p.runName()); err != nil {
		return err
	}
	if !p.pausing.IsZero() && !p.committing() {
		return p.pause(ctx)
	}
	if p.status.Phase == job.Suspended {
		p.status.Phase = job.Pending
	}
	if p.status.StartTime == nil {
		if wanted.obstacle != nil {
			p.waitFor(wanted.obstacle)
			return nil
		}
		p.status.StartTime, p.status.Run.WorkerImage = &metav1.Time{Time: p.now}, p.WorkerImage
	}
	if p.status.Run.ActiveSince == nil {
		p.status.Run.ActiveSince = &metav1.Time{Time: p.now}
	}
	return p.staff(ctx)
}

// pause has the tracker store its state, and then frees every pod. It serves
// spec.suspend, and a run that yields its room to an older one.
func (p *pass) pause(ctx context.Context) error {
	if p.status.Run.Epoch > 0 && p.awaits(protocol.Suspend) && p.now.Sub(p.pausing) < pausePatience {
		p.lookAgain(time.Second)
		return nil
	}
	p.unlink()
	p.room.release(p.key())
	if err := p.deletePods(ctx, func(*runPod) bool { return true }); err != nil {
		return err
	}
	p.pausing = time.Time{}
	p.status.Maps.Running, p.status.Reduces.Running = 0, 0
	if !p.job.Spec.Suspend {
		p.lookAgain(0)
		return nil
	}
	p.status.Phase = job.Suspended
	if run := &p.status.Run; run.ActiveSince != nil {
		run.ActiveSeconds += int64(p.now.Sub(run.ActiveSince.Time).Seconds())
		run.ActiveSince = nil
	}
	return nil
}

// windUp has a tracker remove what the run left in the store, and then takes
// the finalizer off. It reports whether that is done.
func (p *pass) windUp(ctx context.Context) (done bool, err error) {
	if p.justEnded() {
		return false, nil
	}
	if p.status.Run.Superseded {
		p.waitFor(&obstacle{reason: "Superseded", message: "clearing run " + p.status.Run.ID + " away for a new one"})
	}
	// Without an epoch nothing was written, and a tracker reports success only after it has tidied up.
	if p.status.Run.Epoch > 0 && p.status.Phase != job.Succeeded && !p.obeyed(protocol.CleanUp) {
		p.lookAgain(time.Second)
		if p.outOfPatience() {
			p.abandon("no tracker finished the work in time")
		} else if err := p.staffCleanUp(ctx); cannotRunPods(err) {
			p.abandon(err.Error())
		} else {
			return false, err
		}
	}
	err = p.setFinalizer(ctx, false)
	return err == nil, err
}

// outOfPatience bounds the wait for a run's end, from the first call.
func (p *pass) outOfPatience() bool {
	if p.ending.IsZero() {
		p.ending = p.now
	}
	return p.now.Sub(p.ending) > endLimit || p.now.Sub(latest(p.ending, p.trackers.heard)) > endPatience
}

func (p *pass) abandon(why string) {
	p.warn("ScratchLeft", "the scratch of run %s may remain in the store: %s", p.status.Run.ID, why)
}

// clear removes everything that was made for the job's runs.
func (p *pass) clear(ctx context.Context) error {
	if p.justEnded() {
		return nil
	}
	p.forgetRun()
	p.pods = nil
	p.room.release(p.key())
	return p.sweep(ctx, p.key(), "")
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

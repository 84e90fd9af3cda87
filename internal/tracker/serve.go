package tracker

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/sched"
)

var errCleanUp = errors.New("the operator has ordered a clean-up")

// Serve takes the run as far as the operator allows, and returns when ctx ends.
// An earlier return means that a successor should try: the run has not failed.
func (t *Tracker) Serve(ctx context.Context) error {
	var helpers sync.WaitGroup
	defer helpers.Wait()
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	work, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	helpers.Go(func() { t.tick(ctx, quit, interrupt) })

	if err := t.await(ctx, func(time.Time) bool { return t.request.Grant.Epoch != 0 }); err != nil {
		return err
	}
	err := t.carryOut(work)
	var fatal *job.Fatal
	switch {
	case work.Err() != nil:
	case errors.As(err, &fatal):
		t.fail(ctx, fatal.Reason, err.Error())
	case err != nil && !errors.Is(err, errCleanUp):
		return err
	}
	// Scratch goes only on the operator's word: a stale tracker that has failed
	// must not take it from under a successor that has not.
	if err := t.await(ctx, func(time.Time) bool { return t.request.Order == protocol.CleanUp }); err != nil {
		return err
	}
	if err := t.abandon(ctx); err != nil {
		return err
	}
	t.show(func(o *outlook) { o.obeyed = protocol.CleanUp })
	<-ctx.Done()
	return context.Cause(ctx)
}

// tick keeps the scheduler's time, and interrupts store work that is no longer wanted.
func (t *Tracker) tick(ctx context.Context, quit, interrupt context.CancelCauseFunc) {
	ticker := time.NewTicker(sched.TickInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		t.update(func(now time.Time) {
			if t.sched != nil {
				t.sched.Tick(now)
			}
			if t.superseded {
				quit(ErrSuperseded)
			}
			if t.request.Order == protocol.CleanUp {
				interrupt(errCleanUp)
			}
			t.wake(now)
		})
	}
}

// heard returns the operator's latest request.
func (t *Tracker) heard() protocol.SyncRequest {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.request
}

// carryOut returns nil once the run has succeeded.
func (t *Tracker) carryOut(ctx context.Context) error {
	connected, err := t.Connect()
	if err != nil {
		return err
	}
	t.store = connected
	if t.heard().Order == protocol.CleanUp {
		return errCleanUp
	}
	if done, err := t.inheritCommit(ctx); done || err != nil {
		return err
	}
	if err := t.start(ctx); err != nil {
		return err
	}
	for {
		var next func(context.Context) (done bool, err error)
		if err := t.await(ctx, func(now time.Time) bool {
			next = t.nextStep(now)
			return next != nil
		}); err != nil {
			return err
		}
		if done, err := next(ctx); done || err != nil {
			return err
		}
	}
}

func (t *Tracker) nextStep(now time.Time) func(context.Context) (done bool, err error) {
	end := func(err error) func(context.Context) (bool, error) {
		return func(context.Context) (bool, error) { return false, err }
	}
	switch failure := t.sched.Failure(); {
	case t.request.Order == protocol.CleanUp:
		return end(errCleanUp)
	case failure != nil:
		return end(failure)
	case t.request.Order == protocol.Suspend:
		return func(ctx context.Context) (bool, error) { return false, t.suspend(ctx) }
	case t.sched.Complete():
		return t.commit
	case t.checkpointDue(now):
		return func(ctx context.Context) (bool, error) { return false, t.checkpoint(ctx) }
	}
	return nil
}

func (t *Tracker) suspend(ctx context.Context) error {
	if err := t.saveState(ctx); err != nil {
		return err
	}
	progress := t.currentProgress()
	progress.Phase = job.Suspended
	t.saveHistory(ctx, progress)
	t.show(func(o *outlook) { o.obeyed = protocol.Suspend })
	defer t.show(func(o *outlook) { o.obeyed = protocol.Proceed })
	return t.await(ctx, func(time.Time) bool { return t.request.Order != protocol.Suspend })
}

func (t *Tracker) currentProgress() (progress job.Progress) {
	t.update(func(time.Time) {
		if t.sched != nil {
			progress = t.sched.Progress()
		}
	})
	return progress
}

func (t *Tracker) fail(ctx context.Context, reason, message string) {
	t.Log.Error("the run has failed", "reason", reason, "message", message)
	t.update(func(now time.Time) {
		if t.sched != nil {
			t.sched.Fail(now, reason, message)
		}
	})
	progress := t.currentProgress()
	progress.Phase, progress.Reason, progress.Message = job.Failed, reason, message
	protocol.Bound(&progress)
	t.saveHistory(ctx, progress)
	t.show(func(o *outlook) { o.final, o.plan = &progress, "" })
}

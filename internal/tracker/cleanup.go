package tracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/upload"
)

// ScratchLeft is the reason of a run that succeeded but could not clean up.
const ScratchLeft = "ScratchLeft"

// stopWait is how long a clean-up waits for stopped attempts, which could
// otherwise write to scratch after it.
const stopWait = 3 * time.Second

// finish cleans up after a commit, and then reports the success.
func (t *Tracker) finish(ctx context.Context, progress job.Progress, published map[string]bool) {
	defer t.doing("removing scratch")()
	var history sync.WaitGroup
	history.Go(func() { t.saveHistory(ctx, progress) })
	err := t.cleanUp(ctx, published)
	history.Wait()
	if err != nil {
		progress.Reason, progress.Message = ScratchLeft, fmt.Sprintf("the output is whole, but %s could not be removed: %v", t.Run.Scratch(), err)
	}
	t.Log.Info("the run has succeeded", "output", t.Run.Output())
	t.show(func(o *outlook) { o.final = &progress })
}

// abandon carries out the operator's order to clean up.
func (t *Tracker) abandon(ctx context.Context) error {
	if t.store == nil || t.heard().Grant.Epoch == 1 && !t.claimed && t.currentProgress().Attempts == 0 {
		return nil // Nothing was written.
	}
	progress := t.currentProgress()
	progress.Phase, progress.Reason, progress.Message = job.Failed, "Stopped", "the run was stopped before it finished"
	t.update(func(time.Time) { progress = *cmp.Or(t.shown.final, &progress) })
	t.saveHistory(ctx, progress)
	err := t.cleanUp(ctx, nil)
	var fatal *job.Fatal
	if errors.As(err, &fatal) {
		t.Log.Warn("could not remove the run's scratch", "error", err)
		return nil
	}
	return err
}

func (t *Tracker) cleanUp(ctx context.Context, published map[string]bool) error {
	t.awaitFor(ctx, stopWait, func(time.Time) bool {
		if t.sched == nil {
			return len(t.request.Pods) == 0
		}
		return t.sched.Quiet()
	})
	return insist(ctx, func() error { return t.sweep(ctx, t.Run.Scratch(), published) })
}

// sweep removes a run's scratch, and every upload of it that was not published.
func (t *Tracker) sweep(ctx context.Context, scratch protocol.Scratch, published map[string]bool) error {
	if err := (upload.Ledger{Store: t.store, Scratch: scratch}).AbortAll(ctx, published); err != nil {
		return err
	}
	return t.store.Clear(ctx, string(scratch))
}

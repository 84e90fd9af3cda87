package tracker

import (
	"context"
	"errors"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// leaseTime is how long after a reply the operator's answer to it lets the
	// tracker change the output.
	leaseTime = 4 * time.Second
	// leaseMargin is for requests that were on their way when a lease ran out.
	leaseMargin = 2 * time.Second
)

var (
	errLeaseLapsed = errors.New("the commit lease has run out")
	errWithdrawn   = errors.New("the operator stopped the run before it recorded the commit plan")
)

// leaseLeft returns how much longer the tracker may carry out plan.
func (t *Tracker) leaseLeft(now time.Time, plan string) time.Duration {
	if t.request.Grant.Plan != plan || t.request.Order != protocol.Proceed || t.superseded {
		return 0
	}
	return t.leaseEnd.Sub(now)
}

// leased makes one repeatable store call under the commit lease. If the lease
// runs out, it cancels the call and makes it again once the lease is renewed.
// That happens only if no other tracker has had an epoch meanwhile.
func (t *Tracker) leased(ctx context.Context, plan string, call func(context.Context) error) error {
	for {
		var left time.Duration
		if err := t.await(ctx, func(now time.Time) bool {
			left = t.leaseLeft(now, plan)
			return left > 0 || t.request.Order != protocol.Proceed
		}); err != nil {
			return err
		}
		if left <= 0 {
			return errWithdrawn
		}
		callCtx, cancel := context.WithCancelCause(ctx)
		go t.watchLease(callCtx, plan, left, cancel)
		err := call(callCtx)
		cancel(nil)
		if err == nil || !errors.Is(context.Cause(callCtx), errLeaseLapsed) {
			return err
		}
	}
}

func (t *Tracker) watchLease(ctx context.Context, plan string, left time.Duration, lapse context.CancelCauseFunc) {
	for left > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(left):
		}
		t.update(func(now time.Time) { left = t.leaseLeft(now, plan) })
	}
	lapse(errLeaseLapsed)
}

// inheritCommit waits out the lease of a predecessor that was committing. If it
// got as far as _SUCCESS, only the clean-up is left.
func (t *Tracker) inheritCommit(ctx context.Context) (done bool, err error) {
	var heirAt time.Time
	t.update(func(time.Time) { heirAt = t.heirAt })
	if heirAt.IsZero() {
		return false, nil
	}
	t.Log.Info("waiting out the last tracker's commit lease")
	if err := t.await(ctx, func(now time.Time) bool { return now.Sub(heirAt) >= leaseTime+leaseMargin }); err != nil {
		return false, err
	}
	defer t.doing("reading the output")()
	var success job.Success
	if found, err := t.readJSON(ctx, job.SuccessFile, &success); !found || success.Job != t.Run.Job {
		return false, err
	}
	// The snapshot may be gone already, so the progress comes from the output.
	var history job.History
	if found, _ := t.readJSON(ctx, job.HistoryFile, &history); !found || history.Job != t.Run.Job {
		history = job.History{Version: job.FormatVersion, Job: t.Run.Job, Start: heirAt}
	}
	progress := succeeded(history.Progress, &success)
	t.writeHistory(ctx, &history, progress)
	t.finish(ctx, progress, nil)
	return true, nil
}

func succeeded(p job.Progress, success *job.Success) job.Progress {
	allDone := func(n int32) job.TaskCounts { return job.TaskCounts{Total: n, Done: n, Percent: min(n, 1) * 100} }
	p.Phase, p.Reason, p.Message = job.Succeeded, "", ""
	p.Maps, p.Reduces, p.Counters, p.Skew = allDone(success.Maps), allDone(success.Reduces), success.Counters, success.Skew
	return p
}

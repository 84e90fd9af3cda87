package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
)

const (
	// stopGrace is how long a cancelled task has to return.
	stopGrace = 2 * time.Second
	// discardTime bounds the removal of what an attempt wrote. The tracker's
	// clean-up gets whatever is left.
	discardTime = 2 * time.Second
)

var (
	errStopped    = errors.New("the tracker stopped the attempt")
	errNoProgress = errors.New("no progress")
)

type outcome struct {
	done protocol.Done
	err  error
}

// attend runs one attempt and returns the report of its end.
func (w *worker) attend(ctx context.Context, a *protocol.Assignment) protocol.Report {
	began, report := time.Now(), protocol.Report{Attempt: a.Task.Attempt}
	w.Log.Info("starting", "attempt", report.Attempt)
	w.log.reset()
	oomKills := w.oomKills()

	var meter protocol.Meter
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	beating, stopBeating := context.WithCancel(ctx)
	beaten := make(chan struct{})
	go func() {
		defer close(beaten)
		w.beat(beating, report.Attempt, &meter, stop)
	}()
	defer func() { stopBeating(); <-beaten }()
	part := w.newPart(running, a)
	ended := make(chan outcome, 1)
	go func() { ended <- w.execute(running, a.Task, part, &meter) }()

	result, returned := watch(running, stop, &meter, a.ProgressTimeout, ended)
	if result.err == nil {
		w.Log.Info("finished", "attempt", report.Attempt, "took", time.Since(began).Round(time.Millisecond))
		report.Done = &result.done
		return report
	}
	cause := context.Cause(running)
	stop(nil)
	w.discard(ctx, a.Task, part)
	switch {
	case ctx.Err() != nil:
		report.Leaving = true
	case errors.Is(cause, errStopped):
		w.Log.Info("stopped", "attempt", report.Attempt)
		return protocol.Report{Leaving: !returned}
	default:
		if cause != nil {
			result.err = cause
		}
		report.Leaving, report.Failure = true, classify(result.err, w.oomKills() > oomKills)
		report.Failure.Log = w.log.String()
	}
	return report
}

func (w *worker) oomKills() int {
	if w.OOMKills == nil {
		return 0
	}
	return w.OOMKills()
}

// beat reports progress until ctx ends, and passes on the tracker's order to stop.
func (w *worker) beat(ctx context.Context, attempt string, meter *protocol.Meter, stop context.CancelCauseFunc) {
	for {
		instruction, err := w.call(ctx, func() protocol.Report {
			return protocol.Report{Attempt: attempt, ReadBytes: meter.Bytes.Load()}
		})
		if err != nil {
			return
		}
		if instruction.Stop {
			stop(errStopped)
			return
		}
	}
}

// watch waits for a task, and cancels it if its meter stands still for timeout.
func watch(ctx context.Context, stop context.CancelCauseFunc, meter *protocol.Meter, timeout time.Duration, ended <-chan outcome) (_ outcome, returned bool) {
	interval := max(time.Millisecond, min(time.Second, timeout/4))
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	// Counting ticks, not reading the clock, excuses a process that was suspended.
	var still time.Duration
	var last int64
	for ctx.Err() == nil {
		select {
		case result := <-ended:
			return result, true
		case <-ctx.Done():
		case <-ticker.C:
			if reading := meter.Bytes.Load() + meter.Beats.Load(); reading != last {
				last, still = reading, 0
			} else if still += interval; timeout > 0 && still >= timeout {
				stop(noProgress(timeout, meter))
			}
		}
	}
	select {
	case <-ended:
		returned = true
	case <-time.After(stopGrace):
	}
	return outcome{err: context.Cause(ctx)}, returned
}

func noProgress(timeout time.Duration, meter *protocol.Meter) error {
	err := fmt.Errorf("%w for %s (progressTimeout): the task read, wrote and logged nothing, and was killed", errNoProgress, timeout)
	if status := meter.Status.Load(); status != nil {
		err = fmt.Errorf("%w; its last status was %q", err, *status)
	}
	return err
}

func (w *worker) execute(ctx context.Context, t protocol.Task, part *part, meter *protocol.Meter) (o outcome) {
	defer func() {
		if value := recover(); value != nil {
			o.err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	if w.runner == nil {
		if w.runner, o.err = w.NewRunner(ctx, io.MultiWriter(&w.log, w.Stderr)); o.err != nil {
			return o
		}
	}
	if part == nil {
		o.done.Result, o.err = w.runner.Run(ctx, t, nil, meter)
		return o
	}
	defer part.abort()
	if o.done.Result, o.err = w.runner.Run(ctx, t, part, meter); o.err == nil {
		o.done.Part, o.err = part.close()
	}
	return o
}

// discard removes what an attempt wrote. That is safe only because it was never
// reported as done: a tracker may have picked any attempt that was.
func (w *worker) discard(ctx context.Context, t protocol.Task, part *part) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTime)
	defer cancel()
	var err error
	if part != nil {
		err = part.discard(ctx)
	}
	if err = errors.Join(err, w.Store.Clear(ctx, t.Scratch)); err != nil {
		w.Log.Warn("could not remove what the attempt wrote", "attempt", t.Attempt, "error", err)
	}
}

func classify(err error, oomKilled bool) *protocol.Failure {
	failure := &protocol.Failure{Reason: protocol.TaskError, Message: protocol.Shorten(err.Error(), protocol.MaxMessage)}
	var fatal *job.Fatal
	switch {
	case errors.As(err, &fatal):
		failure.Reason, failure.Fatal = fatal.Reason, true
	case oomKilled:
		failure.Reason, failure.Message = protocol.OutOfMemory, "a process ran out of memory and was killed: "+failure.Message
	case errors.Is(err, errNoProgress):
		failure.Reason = protocol.NoProgress
	case errors.Is(err, errUploadLost):
		failure.Reason = protocol.UploadLost
	case errors.Is(err, task.ErrRunDamaged):
		failure.Reason = protocol.RunDamaged
	case errors.Is(err, store.ErrChanged):
		failure.Reason, failure.Fatal = protocol.InputChanged, true
	}
	return failure
}

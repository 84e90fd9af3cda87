package tracker

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/sched"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
)

// start plans the run or resumes it, claims the output and lets the workers in.
func (t *Tracker) start(ctx context.Context) error {
	defer t.doing("listing the input and checking the output")()
	if err := task.Check(&t.Run.Spec, t.Funcs); err != nil {
		return err
	}
	if err := checkOutputName(t.Run); err != nil {
		return err
	}
	epoch := t.heard().Grant.Epoch
	err := t.open(ctx, epoch)
	var fatal *job.Fatal
	if err != nil && epoch == 1 && !errors.As(err, &fatal) {
		// The store has been retried for minutes and there is no work to lose, so
		// the address is probably wrong.
		return &job.Fatal{Reason: StoreUnavailable, Err: err}
	}
	return err
}

func (t *Tracker) open(ctx context.Context, epoch int64) error {
	var scheduler *sched.Scheduler
	var previous *job.Identity
	err := together(ctx,
		func(ctx context.Context) (err error) {
			if scheduler, err = t.resume(ctx, epoch); scheduler == nil && err == nil {
				scheduler, err = t.plan(ctx, epoch)
			}
			return err
		},
		func(ctx context.Context) (err error) {
			previous, err = t.inspectOutput(ctx)
			return err
		},
	)
	if err != nil {
		return err
	}
	t.claimed = true
	err = together(ctx,
		func(ctx context.Context) error { return t.claim(ctx, previous) },
		func(ctx context.Context) error {
			if t.Address == "" {
				return nil
			}
			return t.store.Put(ctx, t.Run.Scratch().Tracker(epoch, t.Address), nil)
		},
	)
	if err != nil {
		return err
	}
	t.update(func(now time.Time) {
		t.sched, t.saved = scheduler, checkpoint{due: now.Add(checkpointInterval), historyAt: now}
		for _, held := range t.polls {
			t.sched.Report(now, held.report)
		}
		t.inform(now)
	})
	progress := t.currentProgress()
	t.Log.Info("started", "epoch", epoch, "maps", progress.Maps.Total, "mapsDone", progress.Maps.Done)
	return nil
}

// resume returns a scheduler from the latest snapshot, or nil if there is none.
func (t *Tracker) resume(ctx context.Context, epoch int64) (*sched.Scheduler, error) {
	for earlier := epoch - 1; earlier > 0; earlier-- {
		uri := t.Run.Scratch().State(earlier)
		sealed, err := t.store.Get(ctx, uri)
		if errors.Is(err, store.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		scheduler, err := t.restore(epoch, sealed)
		if err == nil {
			return scheduler, nil
		}
		t.Log.Warn("passing over a snapshot", "uri", uri, "error", err)
	}
	return nil, nil
}

func (t *Tracker) plan(ctx context.Context, epoch int64) (*sched.Scheduler, error) {
	settings := t.heard().Settings
	splits, err := format.Splits(ctx, t.store, &t.Run.Spec, settings.Map.Slots)
	if err != nil {
		return nil, err
	}
	return sched.New(time.Now(), t.Run, epoch, settings, sched.Plan{
		Splits:       splits,
		MapBuffer:    task.BufferBytes(settings.Map.MemoryBytes),
		ReduceBuffer: task.BufferBytes(settings.Reduce.MemoryBytes),
	}), nil
}

// together runs store calls at once, so that they cost one round trip.
func together(ctx context.Context, calls ...func(context.Context) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, call := range calls {
		group.Go(func() error { return call(ctx) })
	}
	return group.Wait()
}

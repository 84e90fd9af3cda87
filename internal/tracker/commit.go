package tracker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/sched"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/upload"
)

const (
	// oldUpload is an hour short of when MinIO drops an upload. One that expired
	// in mid-commit would leave the output incomplete until it was redone.
	oldUpload = 23 * time.Hour
	// finalTries is how often a step past the point of no return is tried. The
	// store has retried each of its calls for minutes by itself.
	finalTries = 3
)

// commitPlan is the output that a run is about to publish. It follows from the
// snapshot, so its id is all that the operator has to record.
type commitPlan struct {
	*sched.Outcome
	id      string
	uploads []store.Upload
}

// lostParts are the indexes of parts that have to be written again.
type lostParts []int

func (l lostParts) Error() string { return fmt.Sprintf("the store has dropped %d parts", len(l)) }

// commit publishes the output, unless it first needs a part redone or the
// operator's order changes.
func (t *Tracker) commit(ctx context.Context) (done bool, err error) {
	plan := t.newCommitPlan()
	if err = t.prepare(ctx, plan); err == nil {
		t.show(func(o *outlook) { o.plan = plan.id })
		err = insist(ctx, func() error { return t.publish(ctx, plan) })
		t.show(func(o *outlook) { o.plan = "" })
	}
	var lost lostParts
	switch {
	case errors.As(err, &lost):
		t.Log.Warn("redoing parts whose uploads are gone", "parts", len(lost))
		t.update(func(now time.Time) { t.sched.Redo(now, lost) })
		return false, nil
	case errors.Is(err, errWithdrawn):
		return false, nil
	case err != nil:
		return false, err
	}
	published := make(map[string]bool, len(plan.uploads))
	for _, up := range plan.uploads {
		published[up.Attempt] = true
	}
	progress := succeeded(t.currentProgress(), &plan.Success)
	t.finish(ctx, progress, published)
	return true, nil
}

func (t *Tracker) newCommitPlan() *commitPlan {
	plan := &commitPlan{}
	t.update(func(time.Time) { plan.Outcome = t.sched.Outcome() })
	hash := sha256.New()
	for i, part := range plan.Parts {
		fmt.Fprintln(hash, part.Attempt)
		plan.uploads = append(plan.uploads, store.Upload(part.Part))
		plan.Success.Parts[i].Name = format.PartName(&t.Run.Spec, i)
	}
	plan.id = fmt.Sprintf("%.12x", hash.Sum(nil))
	return plan
}

// prepare makes sure that the plan can be carried out, and leaves the output as it is.
func (t *Tracker) prepare(ctx context.Context, plan *commitPlan) error {
	defer t.doing("checking the parts")()
	// Once a commit has begun, an upload that is gone may well be published.
	begun := t.heard().Grant.Plan != ""
	return together(ctx, t.saveState, t.checkOwner, func(ctx context.Context) error {
		return eachPart(ctx, plan, func(ctx context.Context, i int) error {
			switch {
			case plan.Parts[i].ID == "":
				return t.copyIn(ctx, plan, i)
			case begun:
				return nil
			case time.Since(plan.Parts[i].Begun) > oldUpload && t.store.Remote(t.Run.Output()):
				return store.ErrNotFound
			}
			return t.store.Check(ctx, plan.uploads[i])
		})
	})
}

// copyIn turns a part that waits in scratch into a fresh upload.
func (t *Tracker) copyIn(ctx context.Context, plan *commitPlan, i int) error {
	staged := plan.Parts[i]
	source, err := t.store.Open(ctx, store.Object{URI: staged.URI, Size: staged.Size}, 0, staged.Size)
	if err != nil {
		return err
	}
	defer source.Close()
	attempt := fmt.Sprintf("%s-copy-%d", staged.Attempt, time.Now().UnixNano())
	up := &plan.uploads[i]
	ledger := upload.Ledger{Store: t.store, Scratch: t.Run.Scratch()}
	if *up, err = ledger.Begin(ctx, t.Run.Output()+plan.Success.Parts[i].Name, attempt); err != nil {
		return err
	}
	target, err := t.store.Fill(ctx, up, staged.Size)
	if err != nil {
		return err
	}
	defer target.Abort()
	if _, err := io.Copy(target, source); err != nil {
		return err
	}
	return target.Close()
}

// publish replaces the output. Every step can be repeated, and none but the
// last lets a reader take the output for whole.
func (t *Tracker) publish(ctx context.Context, plan *commitPlan) error {
	leased := func(ctx context.Context, call func(context.Context) error) error { return t.leased(ctx, plan.id, call) }
	completeAll := func(ctx context.Context) error {
		return eachPart(ctx, plan, func(ctx context.Context, i int) error {
			return leased(ctx, func(ctx context.Context) error { return t.store.Complete(ctx, plan.uploads[i]) })
		})
	}
	if err := leased(ctx, func(ctx context.Context) error { return t.store.Delete(ctx, t.Run.Output()+job.SuccessFile) }); err != nil {
		return err
	}
	defer t.doing("publishing the output")()
	if err := completeAll(ctx); err != nil {
		return err
	}
	// Completing an upload again checks that the object still is that attempt's.
	if err := together(ctx, completeAll, t.checkOwner, func(ctx context.Context) error {
		return leased(ctx, func(ctx context.Context) error { return t.deleteStaleParts(ctx, plan) })
	}); err != nil {
		return err
	}
	return leased(ctx, func(ctx context.Context) error { return t.writeJSON(ctx, job.SuccessFile, &plan.Success) })
}

// deleteStaleParts deletes the parts of an earlier output that the new one has not replaced.
func (t *Tracker) deleteStaleParts(ctx context.Context, plan *commitPlan) error {
	objects, err := t.store.Files(ctx, t.Run.Output())
	if err != nil {
		return err
	}
	current := make(map[string]bool, len(plan.Parts))
	for _, part := range plan.Success.Parts {
		current[part.Name] = true
	}
	var stale []string
	for _, object := range objects {
		name := strings.TrimPrefix(object.URI, t.Run.Output())
		if strings.HasPrefix(name, "part-") && !strings.Contains(name, "/") && !current[name] {
			stale = append(stale, object.URI)
		}
	}
	if len(stale) == 0 {
		return nil
	}
	return t.store.Delete(ctx, stale...)
}

// eachPart calls do for every part, and returns as lostParts those that it did not find.
func eachPart(ctx context.Context, plan *commitPlan, do func(ctx context.Context, i int) error) error {
	missing := make([]bool, len(plan.Parts))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(upload.Concurrency)
	for i := range plan.Parts {
		group.Go(func() error {
			err := do(ctx, i)
			if missing[i] = errors.Is(err, store.ErrNotFound); missing[i] {
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	var lost lostParts
	for i := range missing {
		if missing[i] {
			lost = append(lost, i)
		}
	}
	if lost != nil {
		return lost
	}
	return nil
}

// insist repeats a step whose error may pass.
func insist(ctx context.Context, step func() error) (err error) {
	for range finalTries {
		var fatal *job.Fatal
		var lost lostParts
		if err = step(); err == nil || ctx.Err() != nil || errors.As(err, &fatal) || errors.As(err, &lost) {
			break
		}
	}
	return err
}

package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// finalizer is on a job exactly while its run may have left something in the store.
const finalizer = "evenfold.dev/scratch"

// pass is one look at one job. It edits the status in place, writes it once,
// and only then tells the tracker and the world.
type pass struct {
	*reconciler
	*memory
	job    *v1alpha1.MapReduceJob
	status *v1alpha1.MapReduceJobStatus
	// stored is the status as the pass found it.
	stored *v1alpha1.MapReduceJobStatus
	now    time.Time

	// pods are those of the current run.
	pods []runPod
	// recipe is set once the run's ConfigMap and Secret are known to exist.
	recipe *frozen
	// obstacle is what keeps the run from going on at full speed.
	obstacle *obstacle
	// overQuota says that a quota refused a pod in this pass.
	overQuota bool
	again     time.Duration
}

// obstacle is something that a job waits for.
type obstacle struct {
	reason, message string
	// stalled says that it will not go away by itself.
	stalled bool
}

// Reconcile implements reconcile.Reconciler.
func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	cached := &v1alpha1.MapReduceJob{}
	if err := r.client.Get(ctx, request.NamespacedName, cached); apierrors.IsNotFound(err) {
		r.memories.forget(request.NamespacedName)
		r.room.release(request.NamespacedName)
		return reconcile.Result{}, r.sweep(ctx, request.NamespacedName, "")
	} else if err != nil {
		return reconcile.Result{}, err
	}
	p := &pass{reconciler: r, memory: r.memories.of(cached), now: time.Now()}
	p.job = p.newest(cached)
	p.status, p.stored = &p.job.Status, p.job.Status.DeepCopy()

	err := p.advance(ctx)
	if err != nil && !apierrors.IsConflict(err) {
		p.waitFor(&obstacle{reason: "OperatorError", message: err.Error()})
	}
	if storeErr := p.store(ctx); storeErr != nil {
		err = errors.Join(err, storeErr)
	} else {
		err = errors.Join(err, p.tell(ctx))
	}
	if apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
		// Somebody else edited or deleted the job first, which is no fault.
		return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: p.again}, nil
}

func (p *pass) key() client.ObjectKey { return client.ObjectKeyFromObject(p.job) }

// waitFor records the pass's first obstacle.
func (p *pass) waitFor(o *obstacle) {
	if p.obstacle == nil {
		p.obstacle = o
	}
}

// lookAgain asks for another pass within d.
func (p *pass) lookAgain(d time.Duration) {
	if d = max(d, time.Millisecond); p.again == 0 || d < p.again {
		p.again = d
	}
}

// store writes the status if it changed. The write carries the resourceVersion,
// which makes Kubernetes the arbiter of epochs and commit plans.
func (p *pass) store(ctx context.Context) error {
	describe(p.status, p.obstacle)
	if p.sealed() || equality.Semantic.DeepEqual(p.status, p.stored) {
		return nil
	}
	if err := p.client.Status().Update(ctx, p.job); err != nil {
		return err
	}
	p.written = p.job
	for _, e := range eventsBetween(p.stored, p.status) {
		p.emit(e)
	}
	recordMetrics(p.job.Namespace, p.stored, p.status)
	return nil
}

// sealed reports whether the stored status is an outcome that no edit has touched.
// The epoch of a tracker that clears up after it goes unrecorded, which is safe:
// such a tracker stores nothing under its epoch, and can be given no plan.
func (p *pass) sealed() bool {
	return p.stored.Phase.Finished() && p.status.Run.ID == p.stored.Run.ID && p.status.ObservedGeneration == p.stored.ObservedGeneration
}

func (p *pass) hasFinalizer() bool { return controllerutil.ContainsFinalizer(p.job, finalizer) }

func (p *pass) setFinalizer(ctx context.Context, on bool) error {
	if on == p.hasFinalizer() {
		return nil
	}
	patched := p.job.DeepCopy()
	if on {
		controllerutil.AddFinalizer(patched, finalizer)
	} else {
		controllerutil.RemoveFinalizer(patched, finalizer)
	}
	if err := p.client.Patch(ctx, patched, client.MergeFromWithOptions(p.job, client.MergeFromWithOptimisticLock{})); err != nil {
		return client.IgnoreNotFound(err)
	}
	p.job.ObjectMeta, p.written = patched.ObjectMeta, patched
	return nil
}

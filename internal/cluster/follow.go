package cluster

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// reconnectPause is the time between two watches of a job.
const reconnectPause = time.Second

var errDeleted = errors.New("the job was deleted")

// Follow passes each state of a job to show until the job, in the generation
// that was applied or a later one, is complete or stalled. It returns that last
// state. An API server that goes away is waited for, as the job goes on without it.
func (c *Client) Follow(ctx context.Context, applied Applied, show func(*v1alpha1.MapReduceJob)) (*v1alpha1.MapReduceJob, error) {
	for {
		j, err := c.watchOnce(ctx, applied, show)
		if apierrors.IsNotFound(err) {
			err = errDeleted
		}
		if j != nil || errors.Is(err, errDeleted) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return j, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(reconnectPause):
		}
	}
}

func (c *Client) watchOnce(ctx context.Context, applied Applied, show func(*v1alpha1.MapReduceJob)) (*v1alpha1.MapReduceJob, error) {
	finished := func(j *v1alpha1.MapReduceJob) bool {
		if j.Status.ObservedGeneration < applied.Generation {
			return false
		}
		show(j)
		return Settled(j)
	}
	// The present state comes from a get. A watch would say nothing of a job that is
	// gone, and times out on a quiet one if the server's cache lags behind etcd.
	var present v1alpha1.MapReduceJob
	if err := c.jobs.Get().Namespace(applied.Namespace).Resource(jobResource).Name(applied.Name).Do(ctx).Into(&present); err != nil {
		return nil, err
	}
	if finished(&present) {
		return &present, nil
	}
	events, err := c.jobs.Get().Namespace(applied.Namespace).Resource(jobResource).Param("fieldSelector", "metadata.name="+applied.Name).
		Param("resourceVersion", present.ResourceVersion).Param("watch", "true").Watch(ctx)
	if err != nil {
		return nil, err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		j, isJob := event.Object.(*v1alpha1.MapReduceJob)
		switch {
		case !isJob:
			return nil, apierrors.FromObject(event.Object)
		case event.Type == watch.Deleted:
			return nil, errDeleted
		case finished(j):
			return j, nil
		}
	}
	return nil, nil
}

// Settled reports whether a job's current spec is complete or stalled.
func Settled(j *v1alpha1.MapReduceJob) bool {
	return j.Status.ObservedGeneration >= j.Generation &&
		(meta.IsStatusConditionTrue(j.Status.Conditions, v1alpha1.Complete) || meta.IsStatusConditionTrue(j.Status.Conditions, v1alpha1.Stalled))
}

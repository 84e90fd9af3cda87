// Package controllers turns MapReduceJobs into pods and reports on them. It
// never contacts the store and reads no job's Secret.
package controllers

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

// ownerAnnotation holds the whole name of the job that a pod or ConfigMap was made for.
const ownerAnnotation = v1alpha1.JobLabel

// The cache's indexes.
const (
	byOwner     = "owner"
	byUpstream  = "upstream"
	byConfigMap = "configMap"
)

// Options configure the operator.
type Options struct {
	// WorkerImage holds the worker binary.
	WorkerImage string
	// Key is the operator's own, from which each run's is derived.
	Key []byte
	// Connect returns a client for the trackers of the run with this key.
	Connect func(protocol.Key) (TrackerClient, error)
}

type reconciler struct {
	Options
	client client.Client
	// live reads from the API server what the cache does not hold.
	live   client.Reader
	events events.EventRecorder

	// background outlasts a pass, for the links to trackers.
	background context.Context
	queue      workqueue.TypedRateLimitingInterface[reconcile.Request]
	memories   memories
	room       room
}

// CacheOptions returns the cache that the operator needs to watch the given
// namespaces, or the whole cluster if there are none.
func CacheOptions(namespaces []string) cache.Options {
	ofJobs, _ := labels.Parse(v1alpha1.JobLabel) // A constant that parses.
	options := cache.Options{
		DefaultTransform: slim,
		ByObject:         map[client.Object]cache.ByObject{&corev1.Pod{}: {Label: ofJobs}},
	}
	if len(namespaces) > 0 {
		options.DefaultNamespaces = map[string]cache.Config{}
	}
	for _, namespace := range namespaces {
		options.DefaultNamespaces[namespace] = cache.Config{}
	}
	return options
}

// slim drops what the operator never reads, since it caches thousands of pods
// and the metadata of every ConfigMap.
func slim(cached any) (any, error) {
	if object, ok := cached.(client.Object); ok {
		object.SetManagedFields(nil)
		delete(object.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	if pod, ok := cached.(*corev1.Pod); ok {
		pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, Containers: pod.Spec.Containers}
		for i, c := range pod.Spec.Containers {
			pod.Spec.Containers[i] = corev1.Container{Name: c.Name, Resources: c.Resources}
		}
	}
	return cached, nil
}

// Setup adds the operator to a manager that was made with CacheOptions.
func Setup(ctx context.Context, mgr manager.Manager, options Options) error {
	r := &reconciler{
		Options: options, client: mgr.GetClient(), live: mgr.GetAPIReader(),
		events: mgr.GetEventRecorder("evenfold"), background: ctx,
	}
	index := mgr.GetFieldIndexer().IndexField
	if err := errors.Join(
		index(ctx, &corev1.Pod{}, byOwner, ownerName),
		index(ctx, configMapMetadata(), byOwner, ownerName),
		index(ctx, &v1alpha1.MapReduceJob{}, byUpstream, upstreamNames),
		index(ctx, &v1alpha1.MapReduceJob{}, byConfigMap, configMapNames),
	); err != nil {
		return err
	}
	toOwner := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, object client.Object) (jobs []reconcile.Request) {
		for _, name := range ownerName(object) {
			jobs = append(jobs, reconcile.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: name}})
		}
		return jobs
	})
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.MapReduceJob{}).
		Watches(&v1alpha1.MapReduceJob{}, r.toJobsThatName(byUpstream)).
		Watches(&corev1.Pod{}, toOwner).
		Watches(configMapMetadata(), toOwner).
		Watches(configMapMetadata(), r.toJobsThatName(byConfigMap)).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
			r.queue = queue
			return nil
		})).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 16,
			ReconciliationTimeout:   time.Minute,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](10*time.Millisecond, 10*time.Second),
		}).
		Complete(r)
}

// toJobsThatName wakes the jobs that name an object under the given index.
func (r *reconciler) toJobsThatName(index string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) (jobs []reconcile.Request) {
		var list v1alpha1.MapReduceJobList
		if err := r.client.List(ctx, &list, client.InNamespace(object.GetNamespace()),
			client.MatchingFields{index: object.GetName()}, client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "listing jobs", "index", index)
		}
		for i := range list.Items {
			jobs = append(jobs, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
		}
		return jobs
	})
}

func metadataOf(kind string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kind}}
}

func configMapMetadata() *metav1.PartialObjectMetadata { return metadataOf("ConfigMap") }

func ownerName(object client.Object) []string {
	if name := object.GetAnnotations()[ownerAnnotation]; name != "" {
		return []string{name}
	}
	return nil
}

func upstreamNames(object client.Object) (names []string) {
	for _, upstream := range object.(*v1alpha1.MapReduceJob).Spec.DependsOn {
		names = append(names, upstream.Name)
	}
	return names
}

func configMapNames(object client.Object) (names []string) {
	for _, file := range object.(*v1alpha1.MapReduceJob).Spec.Files {
		if file.ConfigMap != "" {
			names = append(names, file.ConfigMap)
		}
	}
	return names
}

package controllers

import (
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// memory is what the operator keeps of a job between passes. Losing it costs
// time, never correctness. Passes over one job do not overlap, so it needs no lock.
type memory struct {
	uid types.UID
	// written is the job as last written, until the cache has caught up.
	written *v1alpha1.MapReduceJob
	// filesDigest covers the configMap files as of the resource versions in filesVersion.
	filesVersion, filesDigest string

	runMemory
}

// runMemory is dropped with the run.
type runMemory struct {
	link *link
	// created and deleted are the writes to pods that the cache may not show yet.
	created map[types.UID]recentPod
	deleted map[types.UID]bool
	// config is the run's ConfigMap, once it and its Secret are known to exist.
	config types.UID

	trackers trackerHistory
	locality localityMemo
	// nodesChecked is when the nodes of slow workers were last read.
	nodesChecked time.Time

	// pausing and ending are when the operator began to suspend the run, and to wait for its end.
	pausing, ending time.Time
	// yieldedUntil is when a run that gave up its room may ask for it again.
	yieldedUntil time.Time
}

type recentPod struct {
	*corev1.Pod
	at time.Time
}

// newest returns a copy of the job that includes the operator's own last write.
func (m *memory) newest(cached *v1alpha1.MapReduceJob) *v1alpha1.MapReduceJob {
	if m.written != nil {
		if order, err := resourceversion.CompareResourceVersion(m.written.ResourceVersion, cached.ResourceVersion); err == nil && order > 0 {
			return m.written.DeepCopy()
		}
	}
	m.written = nil
	return cached
}

func (m *memory) unlink() {
	if m.link != nil {
		m.link.close()
		m.link = nil
	}
}

func (m *memory) forgetRun() {
	m.unlink()
	m.runMemory = runMemory{}
}

type memories struct{ byJob sync.Map }

func (ms *memories) of(j *v1alpha1.MapReduceJob) *memory {
	key := client.ObjectKeyFromObject(j)
	if m, ok := ms.byJob.Load(key); ok && m.(*memory).uid == j.UID {
		return m.(*memory)
	}
	ms.forget(key)
	m := &memory{uid: j.UID}
	ms.byJob.Store(key, m)
	return m
}

func (ms *memories) forget(key client.ObjectKey) {
	if m, ok := ms.byJob.LoadAndDelete(key); ok {
		m.(*memory).unlink()
	}
}

package controllers

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/protocol"
)

func TestStarvedJobsYieldToTheOldest(t *testing.T) {
	start := time.Unix(0, 0)
	for _, short := range []shortage{shortOfQuota, shortOfNodes} {
		var r room
		older, younger := client.ObjectKey{Namespace: "a", Name: "z"}, client.ObjectKey{Namespace: "a", Name: "y"}
		r.stake(older, claim{created: start, short: short, since: start, holds: true})
		r.stake(younger, claim{created: start.Add(time.Second), short: short, since: start, holds: true})
		late := start.Add(short.patience() + time.Second)
		r.stake(younger, claim{created: start.Add(time.Second), short: short, since: late, holds: true})
		if r.mustYield(younger, start.Add(time.Second)) || !r.mustYield(younger, late) || r.mustYield(older, late) {
			t.Errorf("shortage %d: only the younger job must yield, and only after a while", short)
		}
		r.stake(client.ObjectKey{Namespace: "b", Name: "working"}, claim{holds: true})
		if r.mustYield(younger, late) != (short == shortOfQuota) {
			t.Errorf("shortage %d: a job of another namespace frees nodes, but no quota", short)
		}
		r.stake(client.ObjectKey{Namespace: "a", Name: "working"}, claim{holds: true})
		if r.mustYield(younger, late) {
			t.Errorf("shortage %d: a job yields although another will make room", short)
		}
	}
}

func TestAStarvedJobHoldsBackNewOnesForAWhile(t *testing.T) {
	var r room
	start, next := time.Unix(0, 0), client.ObjectKey{Namespace: "a", Name: "next"}
	r.stake(client.ObjectKey{Namespace: "a", Name: "starved"}, claim{short: shortOfQuota, since: start, holds: true})
	if r.mayStart(next, start) {
		t.Error("a new job may take the room")
	}
	if !r.mayStart(client.ObjectKey{Namespace: "b", Name: "next"}, start) || !r.mayStart(next, start.Add(precedence)) {
		t.Error("the starved job blocks another namespace, or its own for ever")
	}
}

func TestTrackersThatHoldAllTheQuotaMakeRoom(t *testing.T) {
	c := newCluster(t)
	var trackers []*fakeTracker
	for _, name := range []string{"a", "b"} {
		c.apply(name, "")
		trackers = append(trackers, c.startTracker(name))
	}
	pods := func(n int64) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(n, resource.DecimalSI)}
	}
	quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: "pods"}, Spec: corev1.ResourceQuotaSpec{Hard: pods(2)}}
	c.create(quota)
	// The test plays the quota controller.
	setUsed := func(n int64) {
		quota.Status = corev1.ResourceQuotaStatus{Hard: pods(2), Used: pods(n)}
		must(t, kube.Status().Update(t.Context(), quota))
	}
	setUsed(2)
	for _, tracker := range trackers {
		var workers []string
		for _, pod := range c.pods(tracker.job, "") {
			workers = append(workers, string(pod.UID))
		}
		tracker.wants(protocol.PodDemand{Reduce: protocol.Demand{Pods: 1}, Remove: workers})
		c.await(tracker.job, quotaExceeded)
		tracker.hears("that there is no room", func(r *protocol.SyncRequest) bool { return r.NoRoom })
	}

	trackers[1].obeys(protocol.Suspend)
	c.await("b", "WaitingForRoom")
	c.awaitPods("b", "", 0)
	setUsed(1)
	c.awaitPods("a", protocol.ReduceRole, 1)
	trackers[0].succeeds()
	must(t, kube.Delete(t.Context(), quota))
	c.startTracker("b").succeeds()
}

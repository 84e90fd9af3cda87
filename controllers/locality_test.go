package controllers

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

func TestLocalityWithoutTheRightToReadNodes(t *testing.T) {
	c := newCluster(t)
	// place binds a pod, and labels it with the zone as some clusters do.
	place := func(pod *corev1.Pod, node, zone string) {
		if patch := client.MergeFrom(pod.DeepCopy()); zone != "" {
			pod.Labels[corev1.LabelTopologyZone] = zone
			must(t, kube.Patch(t.Context(), pod, patch))
		}
		c.bind(pod, node)
	}
	for _, test := range []struct{ name, storeZone, node, zone, want string }{
		{"same-node", "", "store", "", job.NodeLocalMaps},
		{"no-zones", "", "other", "", ""},
		{"no-store-zone", "", "other", "a", ""},
		{"no-map-zone", "a", "other", "", ""},
		{"same-zone", "a", "other", "a", job.ZoneLocalMaps},
		{"other-zone", "a", "other", "b", job.RemoteMaps},
	} {
		c.apply(test.name, "{storage: {endpoint: 'http://store.invalid', locality: {matchLabels: {app: "+test.name+"}}}}")
		tracker, mapper := c.startTracker(test.name), &c.awaitPods(test.name, protocol.MapRole, 1)[0]
		store := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: test.name, Labels: map[string]string{"app": test.name}}, Spec: mapper.Spec}
		c.create(store)
		place(store, "store", test.storeZone)
		place(mapper, test.node, test.zone)
		tracker.hears("where the map pod is", func(r *protocol.SyncRequest) bool {
			i := slices.IndexFunc(r.Pods, func(pod protocol.Pod) bool { return pod.Node == test.node })
			if i >= 0 && r.Pods[i].Locality != test.want {
				t.Errorf("%s: the pod counts as %q, want %q", test.name, r.Pods[i].Locality, test.want)
			}
			return i >= 0
		})
	}
	c.awaitEvent("LocalityUnknown", "cannot read the zones")
}

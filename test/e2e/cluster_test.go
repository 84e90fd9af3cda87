//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/internal/job"
)

func TestTenJobsUnderAQuotaOfThreePods(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	quota := &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Name: "pods"},
		Spec:       corev1.ResourceQuotaSpec{Hard: corev1.ResourceList{corev1.ResourcePods: resource.MustParse("3")}},
	}
	s.create(quota)
	eventually(t, "the quota to take effect", func() bool {
		must(t, kube.Get(t.Context(), s.key(quota.Name), quota))
		return len(quota.Status.Used) > 0
	})
	const jobs = 10
	for i := range jobs {
		s.create(s.smallJob(fmt.Sprint("j", i), ""))
	}
	for i := range jobs {
		if status := s.smallJobSucceeds(fmt.Sprint("j", i)); status.FailedAttempts != 0 {
			t.Errorf("job %d was charged for the quota: %+v", i, status.Failures)
		}
	}
}

// restricted completes the spec of a one-container pod so that a sandbox admits it.
func restricted(name string, spec corev1.PodSpec) corev1.PodSpec {
	spec.EnableServiceLinks, spec.TerminationGracePeriodSeconds = new(false), new(int64(0))
	spec.SecurityContext = &corev1.PodSecurityContext{
		RunAsUser: new(int64(1000)), RunAsNonRoot: new(true), SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	c := &spec.Containers[0]
	c.Name, c.ImagePullPolicy, c.SecurityContext = name, corev1.PullIfNotPresent, &corev1.SecurityContext{
		AllowPrivilegeEscalation: new(false), Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
	}
	return spec
}

// serve starts a pod labelled app=NAME, and waits until it is ready.
func (s *sandbox) serve(name string, spec corev1.PodSpec) {
	s.t.Helper()
	s.create(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app": name}}, Spec: restricted(name, spec)})
	s.kubectl("wait", "pod", name, "--for=condition=Ready", "--timeout", patience.String())
}

func TestLocalityCounters(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	storeNode := env("E2E_SPARE_NODE")
	s.serve("store", corev1.PodSpec{NodeName: storeNode, Containers: []corev1.Container{{Image: shellImage, Command: []string{"sleep", "1000"}}}})
	elsewhere := `pod: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms:
    [{matchFields: [{key: metadata.name, operator: NotIn, values: [` + storeNode + `]}]}]}}}}`
	for _, test := range []struct{ name, placement, otherZone, counter string }{
		{"free", "", "b", job.NodeLocalMaps},
		{"far", elsewhere, "b", job.RemoteMaps},
		{"near", elsewhere, "a", job.ZoneLocalMaps},
	} {
		sh(t, `kubectl label nodes --all --overwrite "$1=$2"; kubectl label node "$3" --overwrite "$1=a"`, corev1.LabelTopologyZone, test.otherZone, storeNode)
		j := s.smallJob(test.name, test.placement)
		j.Spec.Storage.Locality = &job.Locality{MatchLabels: map[string]string{"app": "store"}}
		s.create(j)
		if status := s.smallJobSucceeds(test.name); status.Counters[test.counter] != int64(status.Maps.Total) {
			t.Errorf("%s: want all %d maps in %s, got %v", test.name, status.Maps.Total, test.counter, status.Counters)
		}
	}
}

package controllers

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/protocol"
)

// strand plays a node that took a pod some time ago and has said nothing since.
func (c *cluster) strand(pod *corev1.Pod, node string, ago time.Duration) {
	c.t.Helper()
	c.bind(pod, node)
	patch := client.MergeFrom(pod.DeepCopy())
	pod.Status.StartTime = &metav1.Time{Time: time.Now().Add(-ago)}
	must(c.t, kube.Status().Patch(c.t.Context(), pod, patch))
}

func TestATrackerThatItsNodeDoesNotStartIsReplaced(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	c.strand(&c.awaitPods("j", protocol.MapRole, 1)[0], "dead", 0)
	c.strand(c.newTrackerPod("j"), "dead", silenceLimit)
	for _, role := range []protocol.Role{protocol.TrackerRole, protocol.MapRole} {
		eventually(t, "a pod that avoids the node", func() bool {
			pods := c.pods("j", role)
			return len(pods) == 1 && strings.Contains(toJSON(pods[0].Spec.Affinity), `"NotIn","values":["dead"]`)
		})
	}
	c.awaitEvent("TrackerNotStarted", "node dead")
}

func TestEachSlowTrackerGetsTwiceAsLong(t *testing.T) {
	p := &pass{reconciler: &reconciler{events: &events.FakeRecorder{}}, memory: &memory{}}
	pod := &runPod{object: &corev1.Pod{Status: corev1.PodStatus{StartTime: new(metav1.Now())}}}
	stuckAfter := func(d time.Duration) bool {
		p.now = pod.object.Status.StartTime.Add(d)
		return p.trackerStuck(pod)
	}
	for _, limit := range []time.Duration{silenceLimit, 2 * silenceLimit, 4 * silenceLimit} {
		if stuckAfter(limit) || !stuckAfter(limit+time.Second) {
			t.Errorf("the limit is not %v", limit)
		}
	}
	pod.object.Status.ContainerStatuses = []corev1.ContainerStatus{{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}}}
	if stuckAfter(time.Hour) {
		t.Error("a pod whose node says what is wrong was replaced")
	}
}

func TestASlowWorkerIsReplacedOnlyIfItsNodeIsDead(t *testing.T) {
	t.Parallel()
	c := newNamespace(t)
	dead, busy, named := c.namespace+"-dead", c.namespace+"-busy", metav1.ObjectMeta{Name: c.namespace}
	for name, ready := range map[string]corev1.ConditionStatus{dead: corev1.ConditionUnknown, busy: corev1.ConditionTrue} {
		must(t, kube.Create(t.Context(), &corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Name: name},
			Status:     corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready}}},
		}))
	}
	must(t, kube.Create(t.Context(), &rbacv1.ClusterRole{ObjectMeta: named, Rules: []rbacv1.PolicyRule{{
		APIGroups: []string{""}, Resources: []string{"nodes"}, ResourceNames: []string{dead, busy}, Verbs: []string{"get"},
	}}}))
	must(t, kube.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: named.Name}, Subjects: operatorAccount,
	}))
	c.startOperator()
	c.apply("j", "")
	pulling, lost := &c.awaitPods("j", protocol.MapRole, 1)[0], &c.awaitPods("j", protocol.ReduceRole, 1)[0]
	c.stop()
	c.strand(pulling, busy, time.Hour)
	c.strand(lost, dead, time.Hour)
	c.startOperator()
	eventually(t, "a new reduce pod", func() bool {
		pods := c.pods("j", protocol.ReduceRole)
		return len(pods) == 1 && pods[0].UID != lost.UID
	})
	if c.awaitPods("j", protocol.MapRole, 1)[0].UID != pulling.UID {
		t.Error("a slow pod on a live node was replaced")
	}
}

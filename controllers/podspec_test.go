package controllers

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

func buildPod(t *testing.T, spec string, order podOrder) *corev1.Pod {
	t.Helper()
	var j v1alpha1.MapReduceJob
	must(t, yaml.UnmarshalStrict([]byte(spec), &j.Spec))
	order.spec, order.frozen, order.workerImage = &j.Spec, freeze(&j), "worker"
	return order.build(metav1.ObjectMeta{Labels: map[string]string{v1alpha1.JobLabel: "j"}})
}

func TestWhichImageRunsWhat(t *testing.T) {
	const command, function = "{image: user, mapper: {command: [m]}}", "{image: user, inputs: [{uri: u, mapper: {function: m}}]}"
	for _, test := range []struct {
		spec string
		role protocol.Role
		want []string
	}{
		{"{}", protocol.MapRole, []string{"worker [/usr/local/bin/worker] map"}},
		{command, protocol.TrackerRole, []string{"worker [/usr/local/bin/worker] tracker"}},
		{command, protocol.ReduceRole, []string{"worker [/usr/local/bin/worker] install", "user [/evenfold/bin/worker] reduce"}},
		{function, protocol.TrackerRole, []string{"user [] tracker"}},
		{function, protocol.MapRole, []string{"user [] map"}},
	} {
		pod := buildPod(t, test.spec, podOrder{role: test.role})
		var got []string
		for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
			got = append(got, fmt.Sprintf("%s %v %s", c.Image, c.Command, c.Args[0]))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s as %s: got %q, want %q", test.spec, test.role, got, test.want)
		}
	}
}

func TestResources(t *testing.T) {
	for _, test := range []struct {
		resources string
		memory    int64
		want      string
	}{
		{"{}", 0, "250m 512Mi 512Mi"},
		{"{}", 1 << 30, "250m 1Gi 1Gi"},
		{"{}", 1 << 40, "250m 2Gi 2Gi"},
		{"{limits: {cpu: 100m, memory: 128Mi}}", 0, "100m 128Mi 128Mi"},
		{"{requests: {memory: 4Gi}}", 0, "250m 4Gi 4Gi"},
		{"{requests: {memory: 100Mi}}", 1 << 30, "250m 200Mi 1Gi"},
	} {
		r := buildPod(t, "map: {resources: "+test.resources+"}", podOrder{role: protocol.MapRole, memory: test.memory}).Spec.Containers[0].Resources
		if got := fmt.Sprint(r.Requests.Cpu(), r.Requests.Memory(), r.Limits.Memory()); got != test.want {
			t.Errorf("%s with %d bytes: got %s, want %s", test.resources, test.memory, got, test.want)
		}
	}
}

func TestPodFieldsReachEveryPod(t *testing.T) {
	const spec = `{serviceAccountName: etl, priorityClassName: low, schedulerName: volcano, imagePullSecrets: [{name: registry}],
		tolerations: [{key: spot, operator: Exists}], securityContext: {runAsNonRoot: true, seccompProfile: {type: Localhost}},
		affinity: {podAntiAffinity: {}}, volumes: [{name: v, emptyDir: {}}]`
	var want corev1.PodSpec
	must(t, yaml.UnmarshalStrict([]byte(spec+"}"), &want))
	for _, role := range []protocol.Role{protocol.TrackerRole, protocol.MapRole, protocol.ReduceRole} {
		pod := buildPod(t, "pod: "+spec+`, volumeMounts: [{name: v, mountPath: /v}], annotations: {a: b},
			labels: {kueue.x-k8s.io/queue-name: q, evenfold.dev/job: other}}`, podOrder{role: role})
		s := pod.Spec
		got := corev1.PodSpec{
			ServiceAccountName: s.ServiceAccountName, PriorityClassName: s.PriorityClassName, SchedulerName: s.SchedulerName,
			ImagePullSecrets: s.ImagePullSecrets, Tolerations: s.Tolerations, SecurityContext: s.SecurityContext,
			Affinity: s.Affinity, Volumes: s.Volumes[:1],
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", role, diff)
		}
		if pod.Labels["kueue.x-k8s.io/queue-name"] != "q" || pod.Labels[v1alpha1.JobLabel] != "j" || pod.Annotations["a"] != "b" ||
			s.Containers[0].VolumeMounts[0].MountPath != "/v" || *s.AutomountServiceAccountToken {
			t.Errorf("%s: %+v", role, pod)
		}
	}
}

func TestDollarsAreEscaped(t *testing.T) {
	pod := buildPod(t, `env: [{name: A, value: "$(HOME) $$"}]`, podOrder{role: protocol.MapRole})
	if got := pod.Spec.Containers[0].Env[0].Value; got != "$$(HOME) $$$$" {
		t.Errorf("got %s", got)
	}
}

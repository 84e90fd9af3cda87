package controllers

import (
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"
)

func TestObserve(t *testing.T) {
	const (
		own     = "containerStatuses: [{name: sidecar, state: {running: {}}}, {name: evenfold, "
		started = `startTime: "2000-01-01T00:00:00Z", `
	)
	for _, test := range []struct {
		node, status string
		age          time.Duration
		want         string
	}{
		{"", "", time.Second, "Starting 0"},
		{"", "", time.Minute, "Starting 0 Unschedulable"},
		{"", `conditions: [{type: PodScheduled, status: "False", reason: SchedulingGated}]`, 6 * time.Second, "Unplaced 0 SchedulingGated"},
		{"n", `conditions: [{type: PodScheduled, status: "True", lastTransitionTime: "2000-01-01T00:00:00Z"}]`, time.Minute, "Disrupted 0"},
		{"n", started + own + "state: {waiting: {reason: ContainerCreating}}}]", time.Second, "Starting 0"},
		{"n", started + own + "state: {waiting: {reason: ContainerCreating}}}]", 21 * time.Second, "Starting 0 PodStarting"},
		{"n", started + own + "state: {waiting: {reason: ErrImagePull}}}]", time.Second, "Starting 0 ErrImagePull"},
		{"n", started + "initContainerStatuses: [{state: {waiting: {reason: ImagePullBackOff}}}]", time.Second, "Starting 0 ImagePullBackOff"},
		{"n", own + "state: {terminated: {exitCode: 137}}}]", time.Minute, "Down 1"},
		{"n", own + "restartCount: 1, state: {running: {}}, lastState: {terminated: {reason: OOMKilled}}}]", time.Minute, "Running 1 OOM"},
		{"n", own + "restartCount: 1, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {}}}]", time.Minute, "Down 2"},
		{"n", `conditions: [{type: DisruptionTarget, status: "True"}], ` + own + "state: {running: {}}}]", time.Minute, "Disrupted 0"},
		{"n", "phase: Failed", time.Minute, "Disrupted 0"},
	} {
		var pod corev1.Pod
		must(t, yaml.UnmarshalStrict(fmt.Appendf(nil, `{metadata: {creationTimestamp: "2000-01-01T00:00:00Z"}, spec: {nodeName: %q}, status: {%s}}`, test.node, test.status), &pod))
		now := pod.CreationTimestamp.Add(test.age)
		seen := observe(&pod, now)
		got := []string{string(seen.State), fmt.Sprint(seen.Exits)}
		if seen.LastExit.OOM {
			got = append(got, "OOM")
		}
		if trouble := seen.trouble(now); trouble != nil {
			got = append(got, trouble.reason)
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("{%s} after %v: got %v, want %s", test.status, test.age, got, test.want)
		}
	}
}

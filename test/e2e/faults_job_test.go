//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

// The victim is a word count of three maps on one slot. The last waits at a
// gate, so that a test can strike while two are done and one is running.
const (
	victim     = "victim"
	victimSpec = `
inputs: [{uri: s3://data/in/}]
mapper: {command: [map.sh]}
reducer: {builtin: sum}
reducers: 2
output: {uri: s3://data/out/}
map: {slots: 1}
reduce: {slots: 1}
speculation: false
files:
  - name: map.sh
    content: |
      #!/bin/sh
      is_open() { wget -q -O /dev/null "$GATES/$1" 2>/dev/null; }
      await() { until is_open "$1"; do echo "waiting for $1" >&2; sleep 0.3; done; }
      if [ "${map_input_file##*/}" = last ]; then eval "$BEFORE_LAST"; fi
      awk "$PROGRAM"
`
	countWords = `{for (i = 1; i <= NF; i++) print $i "\t1"} END {print "reporter:counter:test,lines," NR > "/dev/stderr"}`
	lastMap    = "map-00002"
	// podUser runs the operator and, by default, a job's pods.
	podUser = 65532
)

var victimFiles = []string{"a", "b", "last"}

// victimText is the content of one input file. Each of its lines is unique.
func victimText(file string) string {
	var text strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&text, "%s%d w%d w%d\n", file, i, i%97, i*i%1009)
	}
	return text.String()
}

// newVictim returns the job, whose mapper runs a shell command before it reads the last file.
func (s *sandbox) newVictim(beforeLast string) *v1alpha1.MapReduceJob {
	s.t.Helper()
	must(s.t, s3.SetBucketPolicy(s.t.Context(), s.name, `{"Version": "2012-10-17", "Statement": [{"Effect": "Allow",
		"Principal": {"AWS": ["*"]}, "Action": ["s3:GetObject"], "Resource": ["arn:aws:s3:::`+s.name+`/gates/*"]}]}`))
	j := s.parse(victim, victimSpec)
	j.Spec.Inputs = nil
	for _, file := range victimFiles {
		s.put("in/"+file, victimText(file))
		j.Spec.Inputs = append(j.Spec.Inputs, job.Input{URI: "s3://" + s.name + "/in/" + file})
	}
	j.Spec.Image = shellImage
	j.Spec.Env = []corev1.EnvVar{{Name: "GATES", Value: s.gates()}, {Name: "BEFORE_LAST", Value: beforeLast}, {Name: "PROGRAM", Value: countWords}}
	return j
}

func (s *sandbox) gates() string { return env("E2E_POD_ENDPOINT") + "/" + s.name + "/gates" }

func (s *sandbox) open(gate string) {
	s.t.Helper()
	s.put("gates/"+gate, "")
}

// startHeld starts a victim and returns its map pod once the last map waits at the gate "last".
func (s *sandbox) startHeld(j *v1alpha1.MapReduceJob) corev1.Pod {
	s.t.Helper()
	s.create(j)
	s.await(victim, "the last map", func(status *v1alpha1.MapReduceJobStatus) bool { return status.Maps.Done == 2 })
	pod := s.pods(victim, "map")[0]
	s.awaitLog(pod.Name, "waiting for last")
	return pod
}

func (s *sandbox) awaitLog(pod, text string) {
	s.t.Helper()
	eventually(s.t, pod+" to log "+text, func() bool {
		time.Sleep(200 * time.Millisecond)
		return strings.Contains(sh(s.t, `kubectl -n "$1" logs "$2" 2>&1 || true`, s.name, pod), text)
	})
}

// crash makes a pod's own process die with no chance to say so, and returns
// when. The signal comes from a second container, since the first may have no shell.
func (s *sandbox) crash(pod corev1.Pod) time.Time {
	s.t.Helper()
	status := func() corev1.PodStatus {
		must(s.t, kube.Get(s.t.Context(), client.ObjectKeyFromObject(&pod), &pod))
		return pod.Status
	}
	restarts, gate := status().ContainerStatuses[0].RestartCount, "crash-"+pod.Name
	sameUser := pod.Spec.Containers[0].SecurityContext.DeepCopy()
	sameUser.RunAsUser = new(int64(podUser))
	pod.Spec.EphemeralContainers = append(pod.Spec.EphemeralContainers, corev1.EphemeralContainer{
		TargetContainerName: pod.Spec.Containers[0].Name,
		EphemeralContainerCommon: corev1.EphemeralContainerCommon{
			Name: s.name, Image: shellImage, SecurityContext: sameUser,
			Command: []string{"sh", "-c", "until wget -q -O /dev/null " + s.gates() + "/" + gate + "; do sleep 0.1; done; kill -ABRT 1"},
		},
	})
	must(s.t, kube.SubResource("ephemeralcontainers").Update(s.t.Context(), &pod))
	eventually(s.t, "the second container", func() bool {
		return slices.ContainsFunc(status().EphemeralContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Running != nil })
	})
	at := time.Now()
	s.open(gate)
	eventually(s.t, pod.Name+" to crash", func() bool { return status().ContainerStatuses[0].RestartCount > restarts })
	return at
}

// startBystander starts a pod that belongs to no job, and returns its address.
func (s *sandbox) startBystander(image string) (ip string) {
	s.t.Helper()
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "bystander"}, Spec: restricted("bystander", corev1.PodSpec{
		Containers: []corev1.Container{{Image: image, Args: []string{"serve", env("E2E_POD_ENDPOINT")}}},
	})}
	s.create(pod)
	eventually(s.t, "the bystander", func() bool {
		must(s.t, kube.Get(s.t.Context(), s.key(pod.Name), pod))
		return pod.Status.Phase == corev1.PodRunning
	})
	return pod.Status.PodIP
}

// result is all that a disturbed run must have in common with an undisturbed one.
type result struct {
	parts    []string
	counters job.Counters
}

func (s *sandbox) result(status *v1alpha1.MapReduceJobStatus) result {
	s.t.Helper()
	r := result{counters: s.success("out/").Counters}
	for _, key := range s.list("out/part-") {
		r.parts = append(r.parts, s.read(key))
	}
	if !maps.Equal(r.counters, status.Counters) {
		s.t.Errorf("_SUCCESS counts %v and the status %v", r.counters, status.Counters)
	}
	return r
}

// endsAs waits for the victim, and expects that result, that many failed attempts and no leak.
func (s *sandbox) endsAs(want result, failedAttempts int64) *v1alpha1.MapReduceJobStatus {
	s.t.Helper()
	status := s.succeeded(victim)
	if got := s.result(status); !slices.Equal(got.parts, want.parts) || !maps.Equal(got.counters, want.counters) {
		s.t.Errorf("the parts or counters differ from an undisturbed run's: got %v, want %v", got.counters, want.counters)
	}
	if status.FailedAttempts != failedAttempts {
		s.t.Fatalf("%d attempts failed, want %d: %+v", status.FailedAttempts, failedAttempts, status.Failures)
	}
	s.expectCleanStore()
	return status
}

func (s *sandbox) expectCleanStore() {
	s.t.Helper()
	if left := s.list("out/_scratch/"); len(left) > 0 {
		s.t.Errorf("scratch still holds %q", left)
	}
	if open := s.openUploads(); open > 0 {
		s.t.Errorf("%d uploads are still open", open)
	}
}

// openUploads asks for each part by name, since MinIO lists no uploads by prefix.
func (s *sandbox) openUploads() (open int) {
	s.t.Helper()
	for i := range victimFiles {
		for upload := range s3.ListIncompleteUploads(s.t.Context(), s.name, fmt.Sprintf("out/part-%05d", i), true) {
			must(s.t, upload.Err)
			open++
		}
	}
	return open
}

// attemptsAt returns the attempts at one task of the finished victim.
func (s *sandbox) attemptsAt(task string) []job.Attempt {
	s.t.Helper()
	var history job.History
	must(s.t, json.Unmarshal([]byte(s.read("out/"+job.HistoryFile)), &history))
	return slices.DeleteFunc(history.Attempts, func(a job.Attempt) bool { return a.Task != task })
}

// logRecovery logs how long after a fault the last map was started again. The
// pods and the test share a clock on kind.
func (s *sandbox) logRecovery(fault time.Time) {
	s.t.Helper()
	attempts := s.attemptsAt(lastMap)
	s.t.Logf("work resumed after %.1f s", attempts[len(attempts)-1].Start.Sub(fault).Seconds())
}

func undisturbed(t *testing.T) result {
	s := newSandbox(t)
	s.create(s.newVictim("true"))
	status := s.succeeded(victim)
	counts := map[string]int{}
	for _, file := range victimFiles {
		for word := range strings.FieldsSeq(victimText(file)) {
			counts[word]++
		}
	}
	var want strings.Builder
	for _, word := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&want, "%s\t%d\n", word, counts[word])
	}
	sameLines(t, s.output("out/"), want.String())
	s.awaitTidy(victim, "out/")
	return s.result(status)
}

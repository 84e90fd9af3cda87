//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

// A small job, for tests that are about something else.
const (
	smallInput  = "to be or\nnot to be\n"
	smallCounts = "be\t2\nnot\t1\nor\t1\nto\t2\n"
)

// smallJob counts the words of smallInput, stored under in/, into the folder of the job's name.
func (s *sandbox) smallJob(name, moreYAML string) *v1alpha1.MapReduceJob {
	s.t.Helper()
	s.put("in/text", smallInput)
	return s.parse(name, `
inputs: [{uri: "s3://data/in/"}]
mapper: {builtin: words}
reducer: {builtin: sum}
output: {uri: "s3://data/`+name+`/"}
`+moreYAML)
}

// smallJobSucceeds waits for a smallJob and checks its output.
func (s *sandbox) smallJobSucceeds(name string) *v1alpha1.MapReduceJobStatus {
	s.t.Helper()
	status := s.succeeded(name)
	sameLines(s.t, s.output(name+"/"), smallCounts)
	return status
}

func TestSamplesOnGoSourceEqualCoreutils(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const files = `cd "$(go env GOROOT)/src"; export LC_ALL=C; files=$(find go net/http -name '*.go' -not -path '*/testdata/*' | sort); `
	source := strings.TrimSpace(sh(t, "go env GOROOT"))
	for name := range strings.FieldsSeq(sh(t, files+`echo "$files"`)) {
		content, err := os.ReadFile(filepath.Join(source, "src", name))
		must(t, err)
		s.put("books/"+name, string(content))
	}
	for _, sample := range []string{"wordcount", "sort"} {
		j := s.parseFile("config/samples/" + sample + ".yaml")
		j.Spec.SplitSize, j.Spec.Map.Slots, j.Spec.Reduce.Slots = 1<<20, 2, 2
		s.create(j)
	}
	s.kubectl("wait", "--for=condition=Complete", "mrj/wordcount", "mrj/sort", "--timeout", patience.String())

	sameLines(t, s.output("counts/"), sh(t, files+`awk 1 $files | tr -s '[:space:]' '\n' | grep . | sort | uniq -c | awk '{print $2 "\t" $1}'`))
	sameLines(t, s.output("sorted/"), sh(t, files+`awk 1 $files | sort -s -t $'\t' -k1,1`))
	for name, folder := range map[string]string{"wordcount": "counts/", "sort": "sorted/"} {
		s.awaitTidy(name, folder)
		for _, role := range []string{"tracker", "map", "reduce"} {
			if !slices.ContainsFunc(s.podsEver(name, role), func(pod corev1.Pod) bool { return pod.Status.PodIP != "" }) {
				t.Errorf("no %s pod of %s ran", role, name)
			}
		}
	}
}

func TestAFailedAttemptRestartsItsPod(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	j := s.smallJob("retry", `
image: `+shellImage+`
pod: {volumes: [{name: state, emptyDir: {}}], volumeMounts: [{name: state, mountPath: /state}]}
files:
  - name: map.sh
    content: |
      #!/bin/sh
      awk '{for (i = 1; i <= NF; i++) print $i "\t1"}'
      if mkdir /state/failed-once; then echo 'the first try fails' >&2; exit 3; fi`)
	j.Spec.Mapper, j.Spec.Map.Slots = job.Step{Command: []string{"map.sh"}}, 1
	s.create(j)
	status := s.smallJobSucceeds("retry")
	if status.FailedAttempts != 1 || !strings.Contains(status.Failures[0].Message, "the first try fails") {
		t.Errorf("%d attempts failed: %+v", status.FailedAttempts, status.Failures)
	}
	s.awaitTidy("retry", "retry/")
	if pods := s.podsEver("retry", "map"); len(pods) != 1 || pods[0].Status.ContainerStatuses[0].RestartCount != 1 {
		t.Errorf("want one map pod that restarted once, got %+v", pods)
	}
}

func TestBadInputFailsWithItsCause(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.put("foreign/part-00000", "not ours\n")
	s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "wrong"}, StringData: map[string]string{
		"AWS_ACCESS_KEY_ID": env("AWS_ACCESS_KEY_ID"), "AWS_SECRET_ACCESS_KEY": "not-the-key",
	}})
	for _, test := range []struct {
		name   string
		change func(*v1alpha1.MapReduceJobSpec)
		want   string
	}{
		{"bucket", func(spec *v1alpha1.MapReduceJobSpec) { spec.Inputs[0].URI = "s3://no-such-bucket/in/" }, "no-such-bucket"},
		{"key", func(spec *v1alpha1.MapReduceJobSpec) { spec.Storage.SecretName = "wrong" }, "signature"},
		{"nothing", func(spec *v1alpha1.MapReduceJobSpec) { spec.Inputs[0].URI += "*.csv" }, "in/*.csv"},
		{"foreign", func(*v1alpha1.MapReduceJobSpec) {}, "overwrite"},
	} {
		j := s.smallJob(test.name, "")
		test.change(&j.Spec)
		s.create(j)
		start := time.Now()
		status := s.failed(test.name)
		t.Logf("after %.1f s: %s: %s", time.Since(start).Seconds(), status.Reason, status.Message)
		if !strings.Contains(status.Message, test.want) {
			t.Errorf("the message lacks %q", test.want)
		}
	}
	eventually(t, "the pods to go", func() bool { return s.kubectl("get", "pods", "-o", "name") == "" })
	if keys := s.list("foreign/"); len(keys) != 1 || s.read(keys[0]) != "not ours\n" {
		t.Errorf("the foreign output was touched: %q", keys)
	}
}

func TestStuckPodsShowInTheConditions(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	secret := s.smallJob("secret", "")
	secret.Spec.Storage.SecretName = "later"
	s.create(secret)
	s.create(s.smallJob("image", `image: "Not/A/Valid:Name"`))
	s.create(s.smallJob("node", "map: {nodeSelector: {no-node: has-this}}"))
	for name, reason := range map[string]string{"secret": "CreateContainerConfigError", "image": "InvalidImageName", "node": "Unschedulable"} {
		s.await(name, reason, func(status *v1alpha1.MapReduceJobStatus) bool { return status.Conditions[0].Reason == reason })
	}

	s.edit("node", func(spec *v1alpha1.MapReduceJobSpec) { spec.Map.NodeSelector = nil })
	if run := s.smallJobSucceeds("node").Run; run.Number != 1 {
		t.Errorf("the cure started run %d", run.Number)
	}
	s.edit("secret", func(spec *v1alpha1.MapReduceJobSpec) { spec.Deadline = job.Duration(time.Second) })
	if message := s.failed("secret").Message; !strings.Contains(message, `secret "later" not found`) {
		t.Errorf("the deadline's message does not say what the job waited for: %s", message)
	}
	// As Argo CD deletes: the garbage collector takes the pods without waiting for the operator.
	s.kubectl("delete", "mrj", "image", "--cascade=foreground", "--timeout", patience.String())
	s.awaitTidy("image", "image/")
}

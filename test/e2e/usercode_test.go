//go:build e2e

package e2e

import (
	"os"
	"path"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

func exampleFile(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(path.Join(root, "examples", name))
	must(t, err)
	return string(content)
}

// runExample runs an example on its sample input, in the given image, and checks its output.
func (s *sandbox) runExample(t *testing.T, example, image string) *v1alpha1.MapReduceJobStatus {
	t.Helper()
	files, err := os.ReadDir(path.Join(root, "examples", example, "input"))
	must(t, err)
	for _, file := range files {
		key := path.Join(example, "input", file.Name())
		s.put(key, exampleFile(t, key))
	}
	j := s.parseFile(path.Join("examples", example, "job.yaml"))
	j.Spec.Image = image
	s.create(j)
	status := s.succeeded(j.Name)
	sameLines(t, s.output(example+"/output/"), exampleFile(t, example+"/expected.txt"))
	return status
}

func TestPythonExample(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.create(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Name: "sessions"},
		Data:       map[string]string{"sessions.py": exampleFile(t, "sessions/sessions.py")},
	})
	if status := s.runExample(t, "sessions", pythonImage); status.Counters["Sessions.Found"] != 5 {
		t.Errorf("counters = %v, want 5 sessions found", status.Counters)
	}
}

func TestGoExample(t *testing.T) {
	t.Parallel()
	newSandbox(t).runExample(t, "inverted-index", goImage(t, "./examples/inverted-index"))
}

func TestCommandGetsItsTextAsTypedAndNoCredentials(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.put("in", "x\n")
	s.put("table", "stored $$\n")
	s.start("typed", `
image: `+shellImage+`
inputs: [{uri: "s3://data/in"}]
mapper: {command: [show, "$$ $(HOME)"]}
env: [{name: PRICE, value: "$$5 $(PATH)"}]
files:
  - {name: table, uri: "s3://data/table"}
  - name: show
    content: |
      #!/bin/sh
      set -e
      touch "$TMPDIR/writable"
      echo "$1" "$PRICE" '$$' "$(cat table)"
      env
reducers: 0
output: {uri: "s3://data/out/"}`)
	s.succeeded("typed")
	first, environment, _ := strings.Cut(s.output("out/"), "\n")
	sameLines(t, first, "$$ $(HOME) $$5 $(PATH) $$ stored $$")
	for _, secret := range []string{"AWS_", "EVENFOLD_", env("AWS_SECRET_ACCESS_KEY")} {
		if strings.Contains(environment, secret) {
			t.Errorf("the command's environment holds %s:\n%s", secret, environment)
		}
	}
}

func TestOrphansOfACommandAreReaped(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.put("in", "x\n")
	s.start("orphans", `
image: `+shellImage+`
inputs: [{uri: "s3://data/in"}]
mapper: {command: [abandon]}
files:
  - name: abandon
    content: |
      #!/bin/sh
      orphans=$(for i in $(seq 20); do sleep 0.1 & echo $!; setsid sleep 0.1 & echo $!; done)
      for pid in $orphans; do
        while [ -e /proc/$pid ]; do sleep 0.1; done
      done
      echo reaped
reducers: 0
maxAttempts: 1
progressTimeout: 30s
output: {uri: "s3://data/out/"}`)
	s.succeeded("orphans")
	sameLines(t, s.output("out/"), "reaped\n")
}

func TestFailedCommandIsExplainedAndCommitsNothing(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.put("in", "x\n")
	s.start("fails", `
image: `+shellImage+`
inputs: [{uri: "s3://data/in"}]
reducer: {command: [sh, -c, "cat; echo 'no such table' >&2; exit 7"]}
maxAttempts: 1
output: {uri: "s3://data/out/"}`)
	if message := s.failed("fails").Message; !strings.Contains(message, "exit code 7") || !strings.Contains(message, "no such table") {
		t.Errorf("the status says %q", message)
	}
	if left := append(s.list("out/part-"), s.list("out/_SUCCESS")...); len(left) > 0 {
		t.Errorf("the output holds %q", left)
	}
}

//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/cli"
)

// TestCLI drives a job from the command line. Its commands reach the store as
// the job names it, which on kind takes a tunnel to the Service.
func TestCLI(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	evenfold := func(stdin io.Reader, line string, want ...string) (string, error) {
		t.Helper()
		var out bytes.Buffer
		root := cli.New("evenfold")
		root.SetArgs(append(strings.Fields(line), "--namespace", s.name))
		root.SetIn(stdin)
		root.SetOut(&out)
		root.SetErr(&out)
		err := root.ExecuteContext(t.Context())
		for _, text := range want {
			if !strings.Contains(out.String(), text) {
				t.Errorf("evenfold %s: %q is not in:\n%s", line, text, &out)
			}
		}
		return out.String(), err
	}
	succeed := func(line string, want ...string) string {
		t.Helper()
		out, err := evenfold(nil, line, want...)
		must(t, err)
		return out
	}
	j := s.parse("copy", fmt.Sprintf(`
image: %s
inputs: [{uri: "s3://data/in"}]
mapper: {command: [sh, -c, 'read line; echo "saw $line" >&2; sleep 1; [ "$line" = good ] && echo "$line"']}
reducers: 0
maxAttempts: 1
output: {uri: "s3://data/out/", compression: gzip}`, shellImage))
	j.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	manifest, err := yaml.Marshal(j)
	must(t, err)

	s.put("in", "bad\n")
	if _, err := evenfold(bytes.NewReader(manifest), "submit -", "mapreducejob/copy created", "copy failed", "exit code 1"); err == nil {
		t.Error("submit succeeded, but the job failed")
	}
	s.awaitTidy("copy", "out/")
	succeed("logs copy", "--- map-00000", "saw bad")

	s.put("in", "good\n")
	succeed("rerun copy --detach")
	succeed("logs copy --follow", "] saw good")
	sameLines(t, succeed("cat copy"), "good\n")
	succeed("describe copy", "Succeeded", "1/1 done")
	succeed("report copy -o -", "Attempts by pod", "map-00000")
}

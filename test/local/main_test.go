// Package local tests the evenfold command as a process, on this machine's files.
package local

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evenfold/evenfold/internal/cli"
	"github.com/evenfold/evenfold/internal/local"
)

// TestMain lets the test binary stand in for evenfold when it is started under that name.
func TestMain(m *testing.M) {
	if strings.HasSuffix(os.Args[0], "evenfold") {
		os.Exit(local.Execute(cli.New(os.Args[0])))
	}
	m.Run()
}

// workspace is a folder in which a test runs commands, with evenfold on PATH.
type workspace struct {
	*testing.T
	dir string
	// temp is the commands' TMPDIR.
	temp string
	env  []string
}

func newWorkspace(t *testing.T) *workspace {
	t.Helper()
	t.Parallel()
	self, err := os.Executable()
	must(t, err)
	bin := t.TempDir()
	for _, name := range []string{"evenfold", "kubectl-evenfold", "kubectl_complete-evenfold"} {
		must(t, os.Symlink(self, filepath.Join(bin, name)))
	}
	w := &workspace{T: t, dir: t.TempDir(), temp: t.TempDir()}
	// Nothing is inherited that could lead to a real store or cluster.
	w.env = []string{"PATH=" + bin + ":" + os.Getenv("PATH"), "HOME=" + w.dir, "TMPDIR=" + w.temp, "LC_ALL=C"}
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w *workspace) write(name, content string) {
	w.Helper()
	path := filepath.Join(w.dir, name)
	must(w.T, os.MkdirAll(filepath.Dir(path), 0o755))
	must(w.T, os.WriteFile(path, []byte(content), 0o644))
}

// jobText returns a manifest that reads in and writes out unless spec says otherwise.
func jobText(name, spec string) string {
	for field, value := range map[string]string{"inputs:": " [{uri: in}]", "output:": " {uri: out}"} {
		if !strings.Contains(spec, field) {
			spec += "\n" + field + value
		}
	}
	return fmt.Sprintf("apiVersion: evenfold.dev/v1alpha1\nkind: MapReduceJob\nmetadata: {name: %s}\nspec:\n  %s\n",
		name, strings.ReplaceAll(spec, "\n", "\n  "))
}

// job writes NAME.yaml.
func (w *workspace) job(name, spec string) { w.write(name+".yaml", jobText(name, spec)) }

const countWords = "mapper: {builtin: words}\nreducer: {builtin: sum}\n"

func (w *workspace) command(script string) *exec.Cmd {
	cmd := exec.CommandContext(w.Context(), "bash", "-euo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = w.dir, w.env
	return cmd
}

// sh runs a script that must succeed, and returns its standard output.
func (w *workspace) sh(script string) string {
	w.Helper()
	var stderr bytes.Buffer
	cmd := w.command(script)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return string(out)
}

func (w *workspace) wantOutput(script, want string) {
	w.Helper()
	if diff := cmp.Diff(want, w.sh(script)); diff != "" {
		w.Errorf("%s: %s", script, diff)
	}
}

// wantFailure runs a script that must exit with 1 and say each of the texts.
func (w *workspace) wantFailure(script string, texts ...string) {
	w.Helper()
	out, err := w.command(script).CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) || exit.ExitCode() != 1 {
		w.Errorf("%s: ended with %v, want exit status 1\n%s", script, err, out)
	}
	w.wantIn(string(out), texts...)
}

func (w *workspace) wantIn(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			w.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

// snapshot returns all that is below a folder, but for the two files that name the latest run.
func (w *workspace) snapshot(folder string) map[string]string {
	w.Helper()
	files := map[string]string{}
	tree := os.DirFS(filepath.Join(w.dir, folder))
	must(w.T, fs.WalkDir(tree, ".", func(path string, entry fs.DirEntry, err error) error {
		var content []byte
		if err == nil && !entry.IsDir() {
			content, err = fs.ReadFile(tree, path)
		}
		files[path] = string(content)
		return err
	}))
	delete(files, "_HISTORY")
	delete(files, "_OWNER")
	return files
}

// unchanged checks that action leaves a folder as it was, and TMPDIR empty.
func (w *workspace) unchanged(folder string, action func()) {
	w.Helper()
	before := w.snapshot(folder)
	action()
	if diff := cmp.Diff(before, w.snapshot(folder)); diff != "" {
		w.Errorf("%s has changed: %s", folder, diff)
	}
	w.wantOutput(`ls -A "$TMPDIR"`, "")
}

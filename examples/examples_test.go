package examples

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func run(t *testing.T, dir string, command ...string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
}

func read(t *testing.T, pattern string) string {
	t.Helper()
	paths, _ := filepath.Glob(pattern) // the patterns are well formed
	if len(paths) == 0 {
		t.Fatalf("there is no %s", pattern)
	}
	var text strings.Builder
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text.Write(content)
	}
	return text.String()
}

func expectOutput(t *testing.T, program, example string) {
	t.Helper()
	output := t.TempDir()
	run(t, example, program, "run", "job.yaml", "--input", "input", "--output", output)
	if got, want := read(t, output+"/part-*"), read(t, example+"/expected.txt"); got != want {
		t.Errorf("the output is\n%swant\n%s", got, want)
	}
}

func TestExamples(t *testing.T) {
	t.Parallel()
	evenfold := filepath.Join(t.TempDir(), "evenfold")
	run(t, "..", "go", "build", "-o", evenfold, "./cmd/evenfold")
	for _, example := range []string{"top-urls", "revenue", "sessions"} {
		t.Run(example, func(t *testing.T) { expectOutput(t, evenfold, example) })
	}
}

// TestGoExampleAsAModuleOfItsOwn builds the program as a user does, outside this module.
func TestGoExampleAsAModuleOfItsOwn(t *testing.T) {
	t.Parallel()
	const evenfold = "github.com/evenfold/evenfold"
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	module := t.TempDir()
	run(t, ".", "cp", "inverted-index/main.go", "../go.sum", module)
	run(t, module, "go", "mod", "init", "example.com/index")
	run(t, module, "go", "mod", "edit", "-require", evenfold+"@v0.0.0", "-replace", evenfold+"="+root)
	// The checkout's own build has already fetched all that is needed.
	run(t, module, "env", "GOPROXY=off", "go", "build", "-mod=mod", "-o", "index")
	expectOutput(t, filepath.Join(module, "index"), "inverted-index")
}

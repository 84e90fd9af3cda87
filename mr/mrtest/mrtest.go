// Package mrtest runs a job within a test, on the same engine as a cluster does.
//
//	got := mrtest.Job{
//		Funcs: funcs,
//		Spec:  "{mapper: {function: words}, reducer: {builtin: sum}}",
//		Input: map[string]string{"a.txt": "to be or not to be"},
//	}.Run(t)
//	if got.Output != "be\t2\nnot\t1\nor\t1\nto\t2\n" { ... }
package mrtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/manifest"
	"github.com/evenfold/evenfold/mr"
)

// Job is a job and its input.
type Job struct {
	Funcs mr.Funcs
	// Spec is the spec of a MapReduceJob, in YAML. It needs no inputs and no
	// output. An input's uri is a name, folder or glob within Input, and by
	// default all of it.
	Spec string
	// Input holds the content of each input file by its name.
	Input map[string]string
}

// Result is what a job wrote.
type Result struct {
	// Output is all the parts, one after the other.
	Output   string
	Parts    []string
	Counters map[string]int64
}

// Run runs the job, and fails the test if the job fails.
func (j Job) Run(t testing.TB) Result {
	t.Helper()
	result, err := j.Try(t)
	if err != nil {
		t.Fatalf("the job failed: %v", err)
	}
	return result
}

// Try runs the job and returns its error, for a test of how it fails.
func (j Job) Try(t testing.TB) (Result, error) {
	t.Helper()
	input, output := t.TempDir(), t.TempDir()
	for name, content := range j.Input {
		path := filepath.Join(input, name)
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	parsed, err := j.manifest(input, output)
	if err != nil {
		return Result{}, err
	}
	progress, err := local.Run(t.Context(), parsed, local.Options{Funcs: j.Funcs, Stderr: t.Output()})
	if err != nil {
		return Result{}, err
	}
	result := Result{Counters: progress.Counters}
	files, err := os.ReadDir(output)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if strings.HasPrefix(file.Name(), "part-") {
			part, err := os.ReadFile(filepath.Join(output, file.Name()))
			if err != nil {
				t.Fatal(err)
			}
			result.Parts = append(result.Parts, string(part))
		}
	}
	result.Output = strings.Join(result.Parts, "")
	return result, nil
}

type object = map[string]any

// manifest puts the spec in a MapReduceJob that reads and writes the given folders.
func (j Job) manifest(input, output string) (*manifest.Job, error) {
	var spec struct {
		Inputs []object `yaml:"inputs"`
		Output object   `yaml:"output"`
		Rest   object   `yaml:",inline"`
	}
	spec.Inputs, spec.Output, spec.Rest = []object{{}}, object{}, object{}
	if err := yaml.Unmarshal([]byte(j.Spec), &spec); err != nil {
		return nil, fmt.Errorf("spec: %w", err)
	}
	for _, in := range spec.Inputs {
		name, _ := in["uri"].(string)
		in["uri"] = filepath.Join(input, name)
	}
	spec.Output["uri"] = output
	spec.Rest["inputs"], spec.Rest["output"] = spec.Inputs, spec.Output
	text, err := json.Marshal(object{"apiVersion": manifest.APIVersion, "kind": manifest.Kind, "metadata": object{"name": "test"}, "spec": spec.Rest})
	if err != nil {
		return nil, fmt.Errorf("spec: %w", err)
	}
	return manifest.Parse(text)
}

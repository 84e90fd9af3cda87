// Package layout holds the rules for which package may import which.
package layout

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/evenfold/evenfold/"

// layers lists the packages from the top down. Each may import only those on later lines.
var layers = [][]string{
	{"cmd"},
	{"internal/cli", "controllers", "mr/mrtest"},
	{"internal/cluster"},
	{"api", "mr"},
	{"internal/local", "internal/convert", "internal/report"},
	{"internal/engine", "internal/manifest", "internal/display"},
	{"internal/tracker", "internal/worker", "config/crd"},
	{"internal/sched", "internal/task", "internal/upload"},
	{"internal/cut", "internal/step", "internal/reducers", "internal/shuffle"},
	{"internal/format", "internal/partition"},
	{"internal/protocol", "internal/store", "internal/record", "internal/scan"},
	{"internal/job"},
}

// place returns the longest entry of layers that holds pkg, and its line.
func place(pkg string) (entry string, layer int) {
	for i, entries := range layers {
		for _, e := range entries {
			if strings.HasPrefix(pkg+"/", e+"/") && len(e) > len(entry) {
				entry, layer = e, i
			}
		}
	}
	return entry, layer
}

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Dir = "../.."
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportsPointDown(t *testing.T) {
	for _, line := range goList(t, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./api/...", "./cmd/...", "./controllers/...", "./internal/...", "./mr/...") {
		packages := strings.Fields(line)
		pkg := strings.TrimPrefix(packages[0], module)
		entry, layer := place(pkg)
		if entry == "" {
			t.Errorf("%s has no layer", pkg)
		}
		for _, imported := range packages[1:] {
			imported, ours := strings.CutPrefix(imported, module)
			if otherEntry, otherLayer := place(imported); ours && otherEntry != entry && otherLayer <= layer {
				t.Errorf("%s imports %s, which is not below it", pkg, imported)
			}
		}
	}
}

func TestWorkersAndTheSDKHoldNoKubernetes(t *testing.T) {
	for _, pkg := range goList(t, "-deps", "./cmd/worker", "./mr/...") {
		if strings.HasPrefix(pkg, "k8s.io/") || strings.HasPrefix(pkg, "sigs.k8s.io/") {
			t.Errorf("%s is linked in", pkg)
		}
	}
}

func TestTheOperatorCannotReachAStore(t *testing.T) {
	if slices.Contains(goList(t, "-deps", "./cmd/manager"), module+"internal/store") {
		t.Error("the operator links internal/store")
	}
}

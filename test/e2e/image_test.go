//go:build e2e

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// goImage builds a main package of the repository, such as ./examples/index,
// into an image that holds nothing else. It loads that on every node and returns its name.
func goImage(t testing.TB, pkg string) string {
	t.Helper()
	dir := t.TempDir()
	sh(t, `CGO_ENABLED=0 GOOS=linux go build -ldflags '-s -w' -o "$1/main" "$2"; tar -C "$1" -cf "$1/layer.tar" main`, dir, pkg)
	layer, err := os.ReadFile(filepath.Join(dir, "layer.tar"))
	must(t, err)
	digest := sha256.Sum256(layer)
	name := fmt.Sprintf("e2e.invalid/%s:%x", filepath.Base(pkg), digest[:6])
	for file, content := range map[string]string{
		"manifest.json": fmt.Sprintf(`[{"Config": "config.json", "RepoTags": [%q], "Layers": ["layer.tar"]}]`, name),
		"config.json": fmt.Sprintf(`{"architecture": %q, "os": "linux", "config": {"Entrypoint": ["/main"]},
			"rootfs": {"type": "layers", "diff_ids": ["sha256:%x"]}}`, runtime.GOARCH, digest),
	} {
		must(t, os.WriteFile(filepath.Join(dir, file), []byte(content), 0o600))
	}
	sh(t, `tar -C "$1" -cf "$1/image.tar" manifest.json config.json layer.tar; `+env("E2E_LOAD_IMAGE")+` "$1/image.tar"`, dir)
	return name
}

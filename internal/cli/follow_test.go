package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
)

func TestFollowingAFinishedJobNeedsNoWatch(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Has("watch") {
			http.Error(w, "no watches", http.StatusForbidden)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"apiVersion": "evenfold.dev/v1alpha1", "kind": "MapReduceJob",
			"metadata": {"name": "job", "namespace": "default", "generation": 1},
			"status": {"observedGeneration": 1, "phase": "Succeeded", "conditions": [{"type": "Complete", "status": "True"}]}}`)
	}))
	defer server.Close()
	kubeconfig := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(kubeconfig, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: c, contexts: [{name: c, context: {cluster: c}}],
  clusters: [{name: c, cluster: {server: %q}}]}`, server.URL), 0o600))

	f := fixture{T: t, kubeconfig: kubeconfig, namespace: "default"}
	f.want(jobText("name: job", ""), "submit -", "job succeeded")
}

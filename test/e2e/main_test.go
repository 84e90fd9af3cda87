//go:build e2e

// Package e2e runs jobs in real pods. `make test-e2e` runs it on kind. Any other
// cluster that has the operator will do, given this environment:
//
//	KUBECONFIG             the cluster, as an administrator
//	AWS_ENDPOINT_URL       an S3 store in which the tests may create buckets
//	AWS_ACCESS_KEY_ID      its keys
//	AWS_SECRET_ACCESS_KEY
//	E2E_POD_ENDPOINT       the same store, as pods reach it
//	E2E_LOAD_IMAGE         a command that loads the image archive given as its argument on every node
//	E2E_RESTART_STORE      a command that restarts the store
//	E2E_SPARE_NODE         a node that runs neither the store nor the operator
//	E2E_NODE_OFF           commands that power that node off and on
//	E2E_NODE_ON
//
// E2E_SHELL_IMAGE, E2E_PYTHON_IMAGE and E2E_SEAWEEDFS_IMAGE replace public images.
//
// Tests that disturb the whole cluster must not call t.Parallel. All others should.
package e2e

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

const (
	// root is the repository, seen from this package.
	root = "../.."
	// The operator is the Deployment of this name in this namespace.
	operatorName      = "evenfold"
	operatorNamespace = "evenfold-system"
	// patience bounds every wait.
	patience = 4 * time.Minute
)

var (
	kube client.WithWatch
	s3   *minio.Client

	shellImage     = cmp.Or(os.Getenv("E2E_SHELL_IMAGE"), "busybox:1.37")
	pythonImage    = cmp.Or(os.Getenv("E2E_PYTHON_IMAGE"), "python:3.13-slim")
	seaweedFSImage = cmp.Or(os.Getenv("E2E_SEAWEEDFS_IMAGE"), "chrislusf/seaweedfs:latest")
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	if err := connect(); err != nil {
		log.Fatal(err)
	}
	m.Run()
}

// env returns a setting that the tests cannot do without.
func env(name string) string {
	value := os.Getenv(name)
	if value == "" {
		log.Fatalf("%s is not set: see test/e2e/main_test.go, or run make test-e2e", name)
	}
	return value
}

func connect() error {
	config, err := clientcmd.BuildConfigFromFlags("", env("KUBECONFIG"))
	if err != nil {
		return err
	}
	config.QPS = -1
	if err := v1alpha1.AddToScheme(scheme.Scheme); err != nil {
		return err
	}
	if kube, err = client.NewWithWatch(config, client.Options{}); err != nil {
		return err
	}
	endpoint, err := url.Parse(env("AWS_ENDPOINT_URL"))
	if err != nil {
		return err
	}
	s3, err = minio.New(endpoint.Host, &minio.Options{
		Creds:  credentials.NewStaticV4(env("AWS_ACCESS_KEY_ID"), env("AWS_SECRET_ACCESS_KEY"), ""),
		Secure: endpoint.Scheme == "https",
		Region: "us-east-1",
	})
	return err
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sh runs a shell command in the repository's root, with args as $1 and so on, and returns what it printed.
func sh(t testing.TB, command string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("bash", append([]string{"-euo", "pipefail", "-c", command, "bash"}, args...)...)
	cmd.Dir, cmd.Stderr = root, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", command, args, err, out, &stderr)
	}
	return string(out)
}

// eventually waits until done returns true.
func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(patience); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// sameLines fails the test at the first line where two texts differ.
func sameLines(t testing.TB, got, want string) {
	t.Helper()
	if got == want {
		return
	}
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	difference := "one is the start of the other"
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			difference = fmt.Sprintf("line %d is %.200q, want %.200q", i+1, gotLines[i], wantLines[i])
			break
		}
	}
	t.Fatalf("got %d lines, want %d: %s", len(gotLines)-1, len(wantLines)-1, difference)
}

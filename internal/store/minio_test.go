package store_test

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// startMinIO starts a real server with the bucket data, and checks how it refuses.
func startMinIO(t *testing.T, binary string) store.Store {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	address := listener.Addr().String()
	must(t, listener.Close())
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "data"), 0o700))
	server := exec.CommandContext(t.Context(), binary, "server", "--quiet", "--address", address, dir)
	server.Env = []string{"HOME=" + t.TempDir(), "MINIO_ROOT_USER=tester", "MINIO_ROOT_PASSWORD=the-right-key", "MINIO_BROWSER=off", "MINIO_UPDATE=off"}
	must(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })

	connect := func(key string) store.Store {
		st, err := store.New(job.Storage{Endpoint: "http://" + address},
			store.Secret{store.AccessKeyID: []byte("tester\n"), store.SecretAccessKey: []byte(key)})
		must(t, err)
		return st
	}
	st := connect("the-right-key\n")
	_, err = st.List(t.Context(), "s3://data/") // It is retried until the server is up.
	must(t, err)
	_, err = st.Stat(t.Context(), "s3://missing/object")
	wantFatal(t, err, store.BucketNotFound, "s3://missing/object")
	_, err = connect("a-wrong-key").List(t.Context(), "s3://data/")
	wantFatal(t, err, store.AccessDenied, "SignatureDoesNotMatch")
	return st
}

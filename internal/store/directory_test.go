package store_test

import (
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

func directoryFixture(t *testing.T) fixture {
	st, err := store.New(job.Storage{}, nil)
	must(t, err)
	return fixture{t, st, t.TempDir() + "/"}
}

func TestListFollowsLinksButNotCycles(t *testing.T) {
	f := directoryFixture(t)
	f.put("in/a", nil)
	f.put("elsewhere/b", nil)
	for link, target := range map[string]string{
		"in/file": "a", "in/folder": "../elsewhere", "in/self": ".", "elsewhere/back": "../in", "in/broken": "nothing",
	} {
		must(t, os.Symlink(target, f.root+link))
	}
	f.wantNames("in", "in/a", "in/broken", "in/file", "in/folder/b")
	_, err := f.read(store.Object{URI: f.root + "in/broken"}, 0, 1)
	wantFatal(t, err, store.StoreRefused, "in/broken is a link to nothing")
}

func TestFileThatChangesWhileOpen(t *testing.T) {
	f := directoryFixture(t)
	obj := f.put("log", []byte("one\n"))
	r, err := f.Open(t.Context(), obj, 0, obj.Size)
	must(t, err)
	defer r.Close()
	must(t, os.WriteFile(obj.URI, []byte("another\n"), 0o600))
	_, err = io.ReadAll(r)
	wantError(t, err, store.ErrChanged)
}

func TestPathsThatCannotWork(t *testing.T) {
	f := directoryFixture(t)
	f.put("file", nil)
	wantFatal(t, f.Put(t.Context(), f.root+"file/below", nil), store.StoreRefused, "not a directory")
	must(t, syscall.Mkfifo(f.root+"pipe", 0o600))
	_, err := f.Stat(t.Context(), f.root+"pipe")
	wantFatal(t, err, store.StoreRefused, "is a pipe")
	_, err = f.List(t.Context(), "relative/")
	wantFatal(t, err, job.InvalidSpec, "absolute path")
	_, err = f.List(t.Context(), "s3://data/")
	wantFatal(t, err, job.InvalidSpec, "storage.endpoint")
}

func TestAbandonedWritesLeaveNoFiles(t *testing.T) {
	f := directoryFixture(t)
	w, err := f.Create(t.Context(), f.root+"run", 0)
	must(t, err)
	w.Abort()
	must(t, f.Abort(t.Context(), f.upload("1", []byte("x"))))
	_, err = f.Create(t.Context(), f.root+"scratch/deep/never-closed", 0)
	must(t, err)
	must(t, f.Clear(t.Context(), f.root+"scratch/"))
	if entries, err := os.ReadDir(f.root); err != nil || len(entries) > 0 {
		t.Errorf("left %v, %v", entries, err)
	}
}

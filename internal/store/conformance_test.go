package store_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

// fixture is a store and an empty folder in it.
type fixture struct {
	*testing.T
	store.Store
	root string
}

// TestConformance holds every store to one behaviour. With MINIO_BINARY set,
// that includes a real server.
func TestConformance(t *testing.T) {
	local, err := store.New(job.Storage{}, nil)
	must(t, err)
	stores := map[string]fixture{
		"directory": {Store: local, root: t.TempDir() + "/"},
		"fake":      {Store: storetest.NewS3(t).Store, root: storetest.Root},
	}
	if binary := os.Getenv("MINIO_BINARY"); binary != "" {
		stores["minio"] = fixture{Store: startMinIO(t, binary), root: storetest.Root}
	}
	for kind, f := range stores {
		for name, test := range map[string]func(fixture){
			"missing": testMissing, "list": testList, "ranges": testRanges, "versions": testVersions,
			"scratch": testScratch, "uploads": testUploads, "rival-uploads": testRivalUploads, "delete": testDelete,
		} {
			t.Run(kind+"/"+name, func(t *testing.T) { test(fixture{t, f.Store, f.root + name + "/"}) })
		}
	}
}

func testMissing(f fixture) {
	f.put("folder/object", []byte("x"))
	for _, name := range []string{"none", "folder", "folder/", "folder/object/below"} {
		_, err := f.Stat(f.Context(), f.root+name)
		wantError(f.T, err, store.ErrNotFound)
	}
	_, err := f.Get(f.Context(), f.root+"none")
	wantError(f.T, err, store.ErrNotFound)
	_, err = f.Open(f.Context(), store.Object{URI: f.root + "none"}, 0, 1)
	wantError(f.T, err, store.ErrNotFound)
	f.wantNames("none")
	f.wantNames("folder/object")
}

func testList(f fixture) {
	names := []string{"in/a-b", "in/a.txt", "in/a/z", "in/sp ace+%20&?#", "in/é/ü"}
	for _, name := range append([]string{"in2/other", "in.txt"}, names...) {
		f.put(name, []byte(name))
	}
	f.wantNames("in", names...)
	f.wantNames("in/", names...)
	objects, err := f.List(f.Context(), f.root+"in")
	must(f.T, err)
	if files, err := f.Files(f.Context(), f.root+"in"); err != nil || !slices.Equal(files, []store.Object{objects[0], objects[1], objects[3]}) {
		f.Errorf("directly in the folder are %v, %v", files, err)
	}
	for _, listed := range objects {
		if got, err := f.Stat(f.Context(), listed.URI); err != nil || got != listed || got.ETag == "" {
			f.Errorf("listed %+v, but Stat gives %+v, %v", listed, got, err)
		}
	}
}

func testRanges(f fixture) {
	data := randomBytes(1000)
	obj := f.put("object", data)
	for _, r := range [][2]int64{{0, 1000}, {0, 1}, {999, 1}, {17, 400}, {500, 0}, {1000, 0}} {
		got, err := f.read(obj, r[0], r[1])
		if err != nil || !bytes.Equal(got, data[r[0]:r[0]+r[1]]) {
			f.Errorf("range %v gave %d bytes, %v", r, len(got), err)
		}
	}
	for _, offset := range []int64{900, 1000, 2000} {
		_, err := f.read(obj, offset, 200)
		wantError(f.T, err, store.ErrChanged)
	}
	_, err := f.read(f.put("empty", nil), 0, 0)
	must(f.T, err)
}

func testVersions(f fixture) {
	old := f.put("object", []byte("first"))
	f.put("object", []byte("later"))
	_, err := f.read(old, 0, 5)
	wantError(f.T, err, store.ErrChanged)
	if got, err := f.read(store.Object{URI: old.URI}, 0, 5); err != nil || string(got) != "later" {
		f.Errorf("an unpinned read gave %q, %v", got, err)
	}
}

func testScratch(f fixture) {
	for _, size := range []int{0, 10, store.UsualPart, 2*store.UsualPart + 1} {
		name, data := fmt.Sprint(size), randomBytes(size)
		w, err := f.Create(f.Context(), f.root+name, 0)
		must(f.T, err)
		writeAll(f.T, w, data)
		_, err = f.Stat(f.Context(), f.root+name)
		wantError(f.T, err, store.ErrNotFound)
		must(f.T, w.Close())
		w.Abort()
		f.wantContent(name, data)

		w, err = f.Create(f.Context(), f.root+"aborted", 0)
		must(f.T, err)
		writeAll(f.T, w, data)
		if w.Abort(); w.Close() == nil {
			f.Error("Close succeeded after Abort")
		}
		_, err = f.Stat(f.Context(), f.root+"aborted")
		wantError(f.T, err, store.ErrNotFound)
	}
	must(f.T, f.Clear(f.Context(), f.root))
	f.wantNames("")
}

func testUploads(f fixture) {
	previous := []byte("an earlier output")
	f.put("part", previous)
	for _, size := range []int{0, 10, store.UsualPart + 1} {
		data := randomBytes(size)
		up := f.upload(fmt.Sprint("attempt-", size), data)
		must(f.T, f.Check(f.Context(), up))
		f.wantNames("", "part")
		f.wantContent("part", previous)

		wrong := up
		wrong.Size++
		if f.Check(f.Context(), wrong) == nil || f.Complete(f.Context(), wrong) == nil {
			f.Error("an upload of the wrong size passed")
		}
		for range 2 {
			must(f.T, f.Complete(f.Context(), up))
			f.wantContent("part", data)
		}
		must(f.T, f.Abort(f.Context(), up))
		f.wantContent("part", data)
		previous = data
	}
}

func testRivalUploads(f fixture) {
	winner, loser := f.upload("1", []byte("won!")), f.upload("2", []byte("lost"))
	for range 2 {
		must(f.T, f.Abort(f.Context(), loser))
	}
	must(f.T, f.Complete(f.Context(), winner))
	wantError(f.T, f.Check(f.Context(), loser), store.ErrNotFound)
	wantError(f.T, f.Complete(f.Context(), loser), store.ErrNotFound)
	f.wantContent("part", []byte("won!"))
}

func testDelete(f fixture) {
	uris := []string{f.root + "never-existed"}
	for i := range 1010 { // More than a page, and more than a batch.
		uris = append(uris, fmt.Sprintf("%smany/%04d", f.root, i))
		must(f.T, f.Put(f.Context(), uris[i+1], nil))
	}
	f.put("kept", nil)
	if objects, err := f.List(f.Context(), f.root+"many"); err != nil || len(objects) != 1010 {
		f.Fatalf("listed %d objects, %v", len(objects), err)
	}
	must(f.T, f.Delete(f.Context(), uris[:1005]...))
	f.wantNames("many", "many/1004", "many/1005", "many/1006", "many/1007", "many/1008", "many/1009")
	must(f.T, f.Clear(f.Context(), f.root+"many"))
	must(f.T, f.Delete(f.Context()))
	must(f.T, f.Clear(f.Context(), f.root+"kep"))
	f.wantNames("", "kept")
}

func (f fixture) put(name string, data []byte) store.Object {
	f.Helper()
	must(f.T, f.Put(f.Context(), f.root+name, data))
	obj, err := f.Stat(f.Context(), f.root+name)
	must(f.T, err)
	return obj
}

func (f fixture) upload(attempt string, data []byte) store.Upload {
	f.Helper()
	up, err := f.Begin(f.Context(), f.root+"part", attempt)
	must(f.T, err)
	w, err := f.Fill(f.Context(), &up, 0)
	must(f.T, err)
	writeAll(f.T, w, data)
	must(f.T, w.Close())
	return up
}

func (f fixture) read(obj store.Object, offset, length int64) ([]byte, error) {
	r, err := f.Open(f.Context(), obj, offset, length)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

func (f fixture) wantContent(name string, want []byte) {
	f.Helper()
	if got, err := f.Get(f.Context(), f.root+name); err != nil || !bytes.Equal(got, want) {
		f.Fatalf("%s holds %d bytes (%v) that are not the %d written", name, len(got), err, len(want))
	}
}

func (f fixture) wantNames(folder string, want ...string) {
	f.Helper()
	objects, err := f.List(f.Context(), f.root+folder)
	must(f.T, err)
	var got []string
	for _, obj := range objects {
		got = append(got, strings.TrimPrefix(obj.URI, f.root))
	}
	if !slices.Equal(got, want) {
		f.Fatalf("%q holds %q, want %q", folder, got, want)
	}
}

func writeAll(t *testing.T, w io.Writer, data []byte) {
	t.Helper()
	for block := range slices.Chunk(data, 1_000_003) {
		_, err := w.Write(block)
		must(t, err)
	}
}

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.NewChaCha8([32]byte{byte(n)}).Read(data)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("got the error %v, want %v", got, want)
	}
}

func wantFatal(t *testing.T, err error, reason, text string) {
	t.Helper()
	var fatal *job.Fatal
	if !errors.As(err, &fatal) || fatal.Reason != reason || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %#v (%[1]v), want a fatal %s that says %q", err, reason, text)
	}
}

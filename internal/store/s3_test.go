package store_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

func s3Fixture(t *testing.T, patience time.Duration) (fixture, *storetest.S3) {
	server := storetest.NewS3(t)
	st, err := store.NewHasty(server.Storage, server.Secret, patience)
	must(t, err)
	return fixture{t, st, storetest.Root}, server
}

func always(fault storetest.Fault) func(*http.Request) storetest.Fault {
	return func(*http.Request) storetest.Fault { return fault }
}

func TestPassingFaultsChangeNothing(t *testing.T) {
	for name, fault := range map[string]storetest.Fault{
		"throttled":  storetest.Refuse(http.StatusServiceUnavailable, "SlowDown"),
		"rate limit": storetest.Refuse(http.StatusTooManyRequests, "TooManyRequests"),
		"reset":      storetest.Reset,
		"lost reply": storetest.LoseReply,
		"cut body":   storetest.CutBody,
	} {
		t.Run(name, func(t *testing.T) {
			f, server := s3Fixture(t, time.Minute)
			var requests atomic.Int64
			server.Inject(func(*http.Request) storetest.Fault {
				if requests.Add(1)%2 == 0 {
					return nil
				}
				return fault
			})
			for i, test := range []func(fixture){testList, testRanges, testRivalUploads} {
				test(fixture{t, f.Store, f.root + string(rune('a'+i)) + "/"})
			}
			data := randomBytes(store.UsualPart + 1)
			w, err := f.Create(t.Context(), f.root+"run", 0)
			must(t, err)
			writeAll(t, w, data)
			must(t, w.Close())
			f.wantContent("run", data)
		})
	}
}

func TestReadResumesWhereItBroke(t *testing.T) {
	f, server := s3Fixture(t, time.Minute)
	data := randomBytes(1 << 20)
	obj := f.put("object", data)
	faults := map[string]storetest.Fault{"bytes=0-1048575": storetest.CutBody, "bytes=524288-1048575": storetest.StallBody}
	var requests atomic.Int64
	server.Inject(func(r *http.Request) storetest.Fault {
		requests.Add(1)
		return faults[r.Header.Get("Range")]
	})
	got, err := f.read(obj, 0, obj.Size)
	if err != nil || !bytes.Equal(got, data) || requests.Load() != 3 {
		t.Errorf("read %d bytes in %d requests, %v", len(got), requests.Load(), err)
	}
}

func TestResumedReadNeverMixesVersions(t *testing.T) {
	f, server := s3Fixture(t, time.Minute)
	f.put("object", []byte("old old old"))
	server.Inject(always(storetest.CutBody))
	r, err := f.Open(t.Context(), store.Object{URI: f.root + "object"}, 0, 11)
	must(t, err)
	defer r.Close()
	server.Inject(always(nil))
	f.put("object", []byte("new new new"))
	_, err = io.ReadAll(r)
	wantError(t, err, store.ErrChanged)
}

func TestStoreThatIgnoresRanges(t *testing.T) {
	f, server := s3Fixture(t, time.Minute)
	obj := f.put("object", []byte("0123456789"))
	server.Inject(always(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		r.Header.Del("Range")
		next.ServeHTTP(w, r)
	}))
	_, err := f.read(obj, 5, 2)
	wantFatal(t, err, store.StoreRefused, "Range")
}

func TestGivingUpIsNeitherFatalNorTheEndOfTheData(t *testing.T) {
	f, server := s3Fixture(t, 50*time.Millisecond)
	obj := f.put("object", []byte("data"))
	server.Inject(always(storetest.Reset))
	_, err := f.read(obj, 0, obj.Size)
	if err == nil || !strings.Contains(err.Error(), "s3://data/object: gave up") || errors.Is(err, io.EOF) || errors.As(err, new(*job.Fatal)) {
		t.Errorf("got %v", err)
	}
}

func TestLastingFaultsAreFatalAtOnce(t *testing.T) {
	f, server := s3Fixture(t, time.Hour)
	_, err := f.List(t.Context(), "s3://missing/in")
	wantFatal(t, err, store.BucketNotFound, "s3://missing/in/")
	_, err = f.List(t.Context(), "s3:///in")
	wantFatal(t, err, job.InvalidSpec, "s3:///in/")

	for _, c := range []struct {
		status       int
		code, reason string
	}{
		{http.StatusForbidden, "SignatureDoesNotMatch", store.AccessDenied},
		{http.StatusBadRequest, "ExpiredToken", store.AccessDenied},
		{http.StatusInsufficientStorage, "XMinioStorageFull", store.StoreFull},
		{http.StatusBadRequest, "XMinioAdminBucketQuotaExceeded", store.StoreFull},
		{http.StatusBadRequest, "AuthorizationHeaderMalformed", store.StoreRefused},
	} {
		server.Inject(always(storetest.Refuse(c.status, c.code)))
		wantFatal(t, f.Put(t.Context(), f.root+"object", nil), c.reason, c.code)
		wantFatal(t, f.Delete(t.Context(), f.root+"object"), c.reason, c.code)
	}
}

func TestFailedPartFailsTheWriterAndLeaksNothing(t *testing.T) {
	f, server := s3Fixture(t, time.Hour)
	server.Inject(func(r *http.Request) storetest.Fault {
		if r.URL.Query().Get("partNumber") == "2" {
			return storetest.Refuse(http.StatusInsufficientStorage, "XMinioStorageFull")
		}
		return nil
	})
	w, err := f.Create(t.Context(), f.root+"run", 0)
	must(t, err)
	_, _ = w.Write(make([]byte, 3*store.UsualPart)) // Close must report the failure even so.
	wantFatal(t, w.Close(), store.StoreFull, "s3://data/run")
	if server.OpenUploads() != 0 {
		t.Error("the upload is still open")
	}
}

func TestClearAbortsTheUploadOfADeadWriter(t *testing.T) {
	f, server := s3Fixture(t, time.Minute)
	w, err := f.Create(t.Context(), f.root+"scratch/run", 0)
	must(t, err)
	writeAll(t, w, make([]byte, store.UsualPart+1))
	for objects := []store.Object(nil); len(objects) == 0; {
		objects, err = f.List(t.Context(), f.root)
		must(t, err)
	}
	if server.OpenUploads() != 1 {
		t.Fatal("the writer has no upload")
	}
	must(t, f.Clear(t.Context(), f.root+"scratch"))
	f.wantNames("")
	if server.OpenUploads() != 0 {
		t.Error("the upload is still open")
	}
}

func TestClearGoesOnPastOneBatch(t *testing.T) {
	f, _ := s3Fixture(t, time.Minute)
	for i := range store.ClearBatch + 1 {
		must(t, f.Put(t.Context(), fmt.Sprint(f.root, "scratch/", i), nil))
	}
	must(t, f.Clear(t.Context(), f.root+"scratch"))
	f.wantNames("")
}

func TestWriterRunsAheadOfTheStoreButNotFar(t *testing.T) {
	f, server := s3Fixture(t, time.Minute)
	up, err := f.Begin(t.Context(), f.root+"part", "1")
	must(t, err)
	server.Inject(always(storetest.Refuse(http.StatusServiceUnavailable, "SlowDown")))
	ctx, cancel := context.WithCancel(t.Context())
	w, err := f.Fill(ctx, &up, 0)
	must(t, err)
	defer w.Abort()
	writeAll(t, w, make([]byte, store.FlightBytes+store.UsualPart))
	time.AfterFunc(50*time.Millisecond, cancel)
	n, err := w.Write([]byte("more"))
	if n != 0 || !errors.Is(err, context.Canceled) {
		t.Errorf("a full writer took %d more bytes, %v", n, err)
	}
}

func TestPartsAreEqualWithinTheHintAndGrowBeyondIt(t *testing.T) {
	for _, hint := range []int64{0, 1 << 30, 100 << 30, 1 << 40} {
		var total int64
		for number := 1; number <= store.MaxParts; number++ {
			size := store.PartBytes(hint, number)
			if total < hint && size != store.PartBytes(hint, 1) {
				t.Fatalf("with the hint %d, part %d differs from the first", hint, number)
			}
			total += int64(size)
		}
		if total < max(350<<30, min(hint, 500<<30)) {
			t.Errorf("with the hint %d, an object ends at %d bytes", hint, total)
		}
	}
}

package storetest

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/johannesboyne/gofakes3"
	"github.com/johannesboyne/gofakes3/backend/s3mem"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// Root is the URI of the one bucket that an S3 has.
const Root = "s3://data/"

const accessKeyID = "test-key"

// S3 is an in-memory S3 server on the loopback interface.
type S3 struct {
	// Storage and Secret are what store.New needs to reach it.
	Storage job.Storage
	Secret  store.Secret
	// Store is a client of it.
	Store store.Store

	backend http.Handler
	pick    atomic.Pointer[func(*http.Request) Fault]
}

// Fault answers a request in place of the server, which it may call as next.
type Fault func(w http.ResponseWriter, r *http.Request, next http.Handler)

// NewS3 starts a server that lasts as long as the test.
func NewS3(t testing.TB) *S3 {
	t.Helper()
	memory := s3mem.New()
	if err := memory.CreateBucket("data"); err != nil {
		t.Fatal(err)
	}
	s := &S3{
		Secret:  store.Secret{store.AccessKeyID: []byte(accessKeyID), store.SecretAccessKey: []byte("test-secret")},
		backend: &emptyParts{next: gofakes3.New(memory).Server(), memory: memory},
	}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.Storage = job.Storage{Endpoint: server.URL}
	var err error
	if s.Store, err = store.New(s.Storage, s.Secret); err != nil {
		t.Fatal(err)
	}
	return s
}

// Inject has pick choose the fault, or nil, for each request from now on.
func (s *S3) Inject(pick func(*http.Request) Fault) { s.pick.Store(&pick) }

func (s *S3) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var fault Fault
	if pick := s.pick.Load(); pick != nil {
		fault = (*pick)(r)
	}
	if auth := r.Header.Get("Authorization"); !strings.Contains(auth, "Credential="+accessKeyID+"/") {
		fault = Refuse(http.StatusForbidden, "InvalidAccessKeyId")
	}
	if fault == nil {
		s.backend.ServeHTTP(w, r)
		return
	}
	fault(w, r, s.backend)
}

// OpenUploads counts the uploads that are neither completed nor aborted.
func (s *S3) OpenUploads() int {
	reply := httptest.NewRecorder()
	s.backend.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/data?uploads", nil))
	return strings.Count(reply.Body.String(), "<UploadId>")
}

// Refuse answers with an S3 error, such as 503 SlowDown.
func Refuse(status int, code string) Fault {
	return func(w http.ResponseWriter, r *http.Request, _ http.Handler) {
		_, _ = io.Copy(io.Discard, r.Body)
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, http.StatusText(status))
	}
}

// Delay serves the request late.
func Delay(latency time.Duration) Fault {
	return func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		time.Sleep(latency)
		next.ServeHTTP(w, r)
	}
}

// Reset drops the connection without serving the request.
func Reset(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

// LoseReply serves the request but drops the connection instead of answering.
func LoseReply(_ http.ResponseWriter, r *http.Request, next http.Handler) {
	next.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

// CutBody sends half of the reply's body and drops the connection.
func CutBody(w http.ResponseWriter, r *http.Request, next http.Handler) {
	sendHalf(w, r, next)
	panic(http.ErrAbortHandler)
}

// StallBody sends half of the reply's body and falls silent.
func StallBody(w http.ResponseWriter, r *http.Request, next http.Handler) {
	sendHalf(w, r, next)
	<-r.Context().Done()
}

func sendHalf(w http.ResponseWriter, r *http.Request, next http.Handler) {
	reply := httptest.NewRecorder()
	next.ServeHTTP(reply, r)
	maps.Copy(w.Header(), reply.Header())
	w.WriteHeader(reply.Code)
	_, _ = w.Write(reply.Body.Bytes()[:reply.Body.Len()/2])
	_ = http.NewResponseController(w).Flush()
}

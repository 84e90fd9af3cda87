package storetest

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/johannesboyne/gofakes3/backend/s3mem"
)

// emptyParts lets an upload consist of one empty part, which real stores allow
// and gofakes3 does not. It stores a byte instead, and hides that byte.
type emptyParts struct {
	next    http.Handler
	memory  *s3mem.Backend
	uploads sync.Map
}

func (e *emptyParts) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	id := r.URL.Query().Get("uploadId")
	if id != "" && r.Method == http.MethodPut && r.ContentLength == 0 {
		e.uploads.Store(id, true)
		r.Body, r.ContentLength = io.NopCloser(strings.NewReader("x")), 1
		r.Header.Set("Content-Length", "1")
	}
	if _, isEmpty := e.uploads.Load(id); !isEmpty || r.Method == http.MethodPut {
		e.next.ServeHTTP(w, r)
		return
	}
	reply := httptest.NewRecorder()
	e.next.ServeHTTP(reply, r)
	if r.Method == http.MethodPost && reply.Code == http.StatusOK {
		bucket, key, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
		if completed, err := e.memory.HeadObject(bucket, key); err == nil {
			_, _ = e.memory.PutObject(bucket, key, completed.Metadata, http.NoBody, 0, nil)
		}
	}
	w.WriteHeader(reply.Code)
	_, _ = w.Write(bytes.ReplaceAll(reply.Body.Bytes(), []byte("<Size>1<"), []byte("<Size>0<")))
}

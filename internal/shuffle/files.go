package shuffle

import (
	"context"
	"fmt"
	"io"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// On a local disk a run is stored as a series of files of run.FileBytes each,
// which a Reaper can delete one by one.

// fileAt returns the file that holds an offset of a run, and the offset at which it starts.
func fileAt(run *protocol.Run, offset int64) (file store.Object, start int64) {
	if run.FileBytes == 0 {
		return store.Object{URI: run.URI, Size: run.Size}, 0
	}
	n := offset / run.FileBytes
	start = n * run.FileBytes
	return store.Object{URI: fmt.Sprintf("%s.%d", run.URI, n), Size: min(run.FileBytes, run.Size-start)}, start
}

// filesWithin returns the files that lie wholly between two offsets of a run.
func filesWithin(run *protocol.Run, from, to int64) (uris []string) {
	for start := (from + run.FileBytes - 1) / run.FileBytes * run.FileBytes; start+run.FileBytes <= to; start += run.FileBytes {
		file, _ := fileAt(run, start)
		uris = append(uris, file.URI)
	}
	return uris
}

// filesWriter appends to a run, and keeps its Size.
type filesWriter struct {
	ctx      context.Context
	store    store.Store
	run      *protocol.Run
	sizeHint int64
	file     store.Writer
}

func (w *filesWriter) write(b []byte) error {
	for len(b) > 0 {
		file, start := fileAt(w.run, w.run.Size)
		if w.file == nil {
			created, err := w.store.Create(w.ctx, file.URI, w.sizeHint)
			if err != nil {
				return err
			}
			w.file = created
		}
		n := int64(len(b))
		if w.run.FileBytes > 0 {
			n = min(n, start+w.run.FileBytes-w.run.Size)
		}
		if _, err := w.file.Write(b[:n]); err != nil {
			return err
		}
		b, w.run.Size = b[n:], w.run.Size+n
		if w.run.Size == start+w.run.FileBytes {
			if err := w.close(); err != nil {
				return err
			}
		}
	}
	return w.ctx.Err()
}

func (w *filesWriter) close() (err error) {
	if w.file != nil {
		err, w.file = w.file.Close(), nil
	}
	return err
}

func (w *filesWriter) abort() {
	if w.file != nil {
		w.file.Abort()
	}
}

// filesReader reads a run up to an end.
type filesReader struct {
	ctx   context.Context
	store store.Store
	run   protocol.Run
	// body, if open, goes from offset to bodyEnd.
	offset, bodyEnd, end int64
	body                 io.ReadCloser
}

// read fills b.
func (r *filesReader) read(b []byte) error {
	for len(b) > 0 {
		if r.offset >= r.end {
			return ErrDamaged
		}
		if r.body == nil {
			file, start := fileAt(&r.run, r.offset)
			r.bodyEnd = min(r.end, start+file.Size)
			body, err := r.store.Open(r.ctx, file, r.offset-start, r.bodyEnd-r.offset)
			if err != nil {
				return err
			}
			r.body = body
		}
		n := min(int64(len(b)), r.bodyEnd-r.offset)
		if _, err := io.ReadFull(r.body, b[:n]); err != nil {
			return err
		}
		if b, r.offset = b[n:], r.offset+n; r.offset == r.bodyEnd {
			r.close()
		}
	}
	return nil
}

func (r *filesReader) close() {
	if r.body != nil {
		_ = r.body.Close() // checksums vouch for what was read
		r.body = nil
	}
}

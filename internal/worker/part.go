package worker

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/upload"
)

var errUploadLost = errors.New("the store dropped the part's upload")

// part is where a task writes its part. It opens while the task reads its first input.
type part struct {
	ledger upload.Ledger
	// opened is closed once the fields below are set.
	opened  chan struct{}
	upload  store.Upload
	writer  store.Writer
	openErr error
	written int64
}

// newPart returns nil if the task writes no part.
func (w *worker) newPart(ctx context.Context, a *protocol.Assignment) *part {
	if !a.Writes {
		return nil
	}
	p := &part{ledger: upload.Ledger{Store: w.Store, Scratch: w.Run.Scratch()}, opened: make(chan struct{})}
	name := format.PartName(&w.Run.Spec, a.Task.Index)
	go func() {
		defer close(p.opened)
		if a.Staged {
			p.upload = store.Upload{URI: a.Task.Scratch + name, Attempt: a.Task.Attempt}
			p.writer, p.openErr = w.Store.Create(ctx, p.upload.URI, a.Task.InputBytes)
			return
		}
		// Cancelling between the upload and its receipt would leak the upload.
		begin, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace/2, cancel) })()
		if p.upload, p.openErr = p.ledger.Begin(begin, w.Run.Output()+name, a.Task.Attempt); p.openErr == nil {
			p.writer, p.openErr = w.Store.Fill(ctx, &p.upload, a.Task.InputBytes)
		}
	}()
	return p
}

func (p *part) Write(data []byte) (int, error) {
	if <-p.opened; p.openErr != nil {
		return 0, asUploadError(p.openErr)
	}
	n, err := p.writer.Write(data)
	p.written += int64(n)
	return n, asUploadError(err)
}

func (p *part) close() (protocol.Part, error) {
	if <-p.opened; p.openErr != nil {
		return protocol.Part{}, asUploadError(p.openErr)
	}
	err := p.writer.Close()
	finished := protocol.Part(p.upload)
	finished.Size = p.written
	return finished, asUploadError(err)
}

// abort frees the writer, unless it was closed.
func (p *part) abort() {
	if <-p.opened; p.openErr == nil {
		p.writer.Abort()
	}
}

func (p *part) discard(ctx context.Context) error {
	if <-p.opened; p.upload.ID == "" {
		return nil
	}
	return p.ledger.Abort(ctx, p.upload)
}

// asUploadError does not wrap the cause, or a task would take it for a missing run.
func asUploadError(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return fmt.Errorf("%w: %s", errUploadLost, err.Error())
	}
	return err
}

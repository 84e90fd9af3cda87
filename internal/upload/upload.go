// Package upload keeps a receipt in scratch for each part that a run begins to
// upload. Stores cannot list uploads reliably, and some bill for them for ever.
package upload

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"path"

	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// Concurrency is the most store calls that are made at once for a run's parts.
const Concurrency = 32

type receipt struct {
	Version int
	Upload  store.Upload
}

// Ledger begins and aborts the uploads of one run.
type Ledger struct {
	Store   store.Store
	Scratch protocol.Scratch
}

// Begin starts an upload to uri under an attempt name that is used only once.
// It holds no data until its receipt is stored.
func (l Ledger) Begin(ctx context.Context, uri, attempt string) (store.Upload, error) {
	// Attempt names recur in every run, and the object that an earlier run left
	// at uri must not pass for this upload.
	attempt = fmt.Sprintf("%s-%.8x", attempt, sha256.Sum256([]byte(l.Scratch)))
	up, err := l.Store.Begin(ctx, uri, attempt)
	if err != nil {
		return store.Upload{}, err
	}
	data, err := json.Marshal(receipt{job.FormatVersion, up})
	if err == nil {
		err = l.Store.Put(ctx, l.Scratch.Uploads()+attempt, data)
	}
	if err != nil {
		return store.Upload{}, errors.Join(err, l.Store.Abort(ctx, up))
	}
	return up, nil
}

// Abort discards an upload and its receipt.
func (l Ledger) Abort(ctx context.Context, up store.Upload) error {
	if err := l.Store.Abort(ctx, up); err != nil {
		return err
	}
	return l.Store.Delete(ctx, l.Scratch.Uploads()+up.Attempt)
}

// AbortAll discards every upload but those of the published attempts, and
// leaves the receipts to go with the rest of scratch.
func (l Ledger) AbortAll(ctx context.Context, published map[string]bool) error {
	receipts, err := l.Store.List(ctx, l.Scratch.Uploads())
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(Concurrency)
	for _, object := range receipts {
		if !published[path.Base(object.URI)] {
			group.Go(func() error { return l.abortByReceipt(ctx, object.URI) })
		}
	}
	return group.Wait()
}

func (l Ledger) abortByReceipt(ctx context.Context, uri string) error {
	data, err := l.Store.Get(ctx, uri)
	if errors.Is(err, store.ErrNotFound) {
		return nil // Its worker has aborted the upload.
	}
	if err != nil {
		return err
	}
	var r receipt
	if err := json.Unmarshal(data, &r); err != nil {
		return fmt.Errorf("reading %s: %w", uri, err)
	}
	return l.Store.Abort(ctx, r.Upload)
}

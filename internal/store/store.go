// Package store reads and writes objects in S3 or in local directories. Every
// name is a whole URI: s3://bucket/key or an absolute path.
package store

import (
	"context"
	"errors"
	"io"
)

var (
	// ErrNotFound means that an object or an upload does not exist.
	ErrNotFound = errors.New("not found")
	// ErrChanged means that an object no longer has the ETag that was asked for.
	ErrChanged = errors.New("changed since it was listed")
)

// Reasons of the *job.Fatal errors that a store returns.
const (
	AccessDenied   = "AccessDenied"
	BucketNotFound = "BucketNotFound"
	StoreFull      = "StoreFull"
	// StoreRefused covers every other request that a store will never accept.
	StoreRefused = "StoreRefused"
)

// Object describes a stored object.
type Object struct {
	URI  string
	Size int64
	ETag string
}

// Store is an object store. Its methods retry passing faults themselves, and
// return a *job.Fatal for lasting ones such as a denied request or a full store.
type Store interface {
	// List returns every object below a folder, sorted by URI. A folder that
	// does not exist is empty.
	List(ctx context.Context, folder string) ([]Object, error)
	// Files is like List, but does not descend into folders.
	Files(ctx context.Context, folder string) ([]Object, error)
	Stat(ctx context.Context, uri string) (Object, error)
	// Open reads exactly length bytes from offset, resuming a broken body. If
	// obj.ETag is set, it reads only that version.
	Open(ctx context.Context, obj Object, offset, length int64) (io.ReadCloser, error)
	// Get reads a small object whole.
	Get(ctx context.Context, uri string) ([]byte, error)
	// Put writes a small object atomically.
	Put(ctx context.Context, uri string, data []byte) error
	// Create starts a scratch object of about sizeHint bytes, which exists once
	// the writer is closed.
	Create(ctx context.Context, uri string, sizeHint int64) (Writer, error)
	// Delete removes objects. Missing ones are no error.
	Delete(ctx context.Context, uris ...string) error
	// Clear removes a scratch folder and all below it, including what writers
	// left unfinished when they died.
	Clear(ctx context.Context, folder string) error
	// Remote reports whether uri is across a network, where compressing and
	// reading ahead pay.
	Remote(uri string) bool

	Uploads
}

// Writer writes an object. Close or Abort ends it; Abort after Close does nothing.
type Writer interface {
	io.WriteCloser
	Abort()
}

// Uploads writes objects that stay invisible until another process completes them.
type Uploads interface {
	// Begin starts an upload to uri and marks it with the attempt that writes it.
	Begin(ctx context.Context, uri, attempt string) (Upload, error)
	// Fill writes the upload's content. Closing the writer records it in *up.
	Fill(ctx context.Context, up *Upload, sizeHint int64) (Writer, error)
	// Check returns ErrNotFound if the upload is gone, and another error if it
	// could not be completed.
	Check(ctx context.Context, up Upload) error
	// Complete publishes the upload. It succeeds again if the object at up.URI
	// already is this upload.
	Complete(ctx context.Context, up Upload) error
	// Abort discards the upload. A missing one is no error.
	Abort(ctx context.Context, up Upload) error
}

// Upload identifies an unpublished object.
type Upload struct {
	URI     string
	ID      string
	Attempt string
	Size    int64
	// ETag is the one the object will have, where a store knows that beforehand.
	ETag string
}

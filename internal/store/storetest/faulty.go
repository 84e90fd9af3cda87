// Package storetest provides stores that fail on demand, and an S3 server that
// runs inside a test.
package storetest

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"github.com/evenfold/evenfold/internal/store"
)

// ErrInjected is the error of a call that FailCall or FailFrom picked.
var ErrInjected = errors.New("injected store fault")

// Call describes one call to a Faulty store.
type Call struct {
	// Number counts the calls from 0.
	Number int
	// Method is that of the store, or Read or Close for the first read of a
	// reader and the closing of a writer.
	Method string
	URI    string
}

// Faulty wraps a store and lets hooks fail or delay its calls. They may be nil,
// and are called concurrently.
type Faulty struct {
	store.Store
	// Before can fail a call before it has any effect.
	Before func(Call) error
	// After can fail a call that has had its effect, as when a reply is lost.
	After func(Call) error

	calls atomic.Int64
}

// FailCall returns a hook that fails call n alone.
func FailCall(n int) func(Call) error {
	return failWhen(func(call Call) bool { return call.Number == n })
}

// FailFrom returns a hook that fails call n and every later one.
func FailFrom(n int) func(Call) error {
	return failWhen(func(call Call) bool { return call.Number >= n })
}

func failWhen(picked func(Call) bool) func(Call) error {
	return func(call Call) error {
		if picked(call) {
			return ErrInjected
		}
		return nil
	}
}

// Calls returns the number of calls so far.
func (f *Faulty) Calls() int { return int(f.calls.Load()) }

func (f *Faulty) do(method, uri string, effect func() error) error {
	call := Call{Number: int(f.calls.Add(1) - 1), Method: method, URI: uri}
	if f.Before != nil {
		if err := f.Before(call); err != nil {
			return err
		}
	}
	if err := effect(); err != nil || f.After == nil {
		return err
	}
	return f.After(call)
}

func intercept[T any](f *Faulty, method, uri string, effect func() (T, error)) (T, error) {
	var result, none T
	if err := f.do(method, uri, func() (err error) { result, err = effect(); return err }); err != nil {
		return none, err
	}
	return result, nil
}

// List implements store.Store.
func (f *Faulty) List(ctx context.Context, folder string) ([]store.Object, error) {
	return intercept(f, "List", folder, func() ([]store.Object, error) { return f.Store.List(ctx, folder) })
}

// Files implements store.Store.
func (f *Faulty) Files(ctx context.Context, folder string) ([]store.Object, error) {
	return intercept(f, "Files", folder, func() ([]store.Object, error) { return f.Store.Files(ctx, folder) })
}

// Stat implements store.Store.
func (f *Faulty) Stat(ctx context.Context, uri string) (store.Object, error) {
	return intercept(f, "Stat", uri, func() (store.Object, error) { return f.Store.Stat(ctx, uri) })
}

// Get implements store.Store.
func (f *Faulty) Get(ctx context.Context, uri string) ([]byte, error) {
	return intercept(f, "Get", uri, func() ([]byte, error) { return f.Store.Get(ctx, uri) })
}

// Put implements store.Store.
func (f *Faulty) Put(ctx context.Context, uri string, data []byte) error {
	return f.do("Put", uri, func() error { return f.Store.Put(ctx, uri, data) })
}

// Delete implements store.Store. Its call's URI lists them all.
func (f *Faulty) Delete(ctx context.Context, uris ...string) error {
	return f.do("Delete", strings.Join(uris, " "), func() error { return f.Store.Delete(ctx, uris...) })
}

// Clear implements store.Store.
func (f *Faulty) Clear(ctx context.Context, folder string) error {
	return f.do("Clear", folder, func() error { return f.Store.Clear(ctx, folder) })
}

// Begin implements store.Store.
func (f *Faulty) Begin(ctx context.Context, uri, attempt string) (store.Upload, error) {
	return intercept(f, "Begin", uri, func() (store.Upload, error) { return f.Store.Begin(ctx, uri, attempt) })
}

// Check implements store.Store.
func (f *Faulty) Check(ctx context.Context, up store.Upload) error {
	return f.do("Check", up.URI, func() error { return f.Store.Check(ctx, up) })
}

// Complete implements store.Store.
func (f *Faulty) Complete(ctx context.Context, up store.Upload) error {
	return f.do("Complete", up.URI, func() error { return f.Store.Complete(ctx, up) })
}

// Abort implements store.Store.
func (f *Faulty) Abort(ctx context.Context, up store.Upload) error {
	return f.do("Abort", up.URI, func() error { return f.Store.Abort(ctx, up) })
}

// Open implements store.Store.
func (f *Faulty) Open(ctx context.Context, obj store.Object, offset, length int64) (io.ReadCloser, error) {
	return intercept(f, "Open", obj.URI, func() (io.ReadCloser, error) {
		r, err := f.Store.Open(ctx, obj, offset, length)
		return &faultyReader{ReadCloser: r, store: f, uri: obj.URI}, err
	})
}

// Create implements store.Store.
func (f *Faulty) Create(ctx context.Context, uri string, sizeHint int64) (store.Writer, error) {
	return intercept(f, "Create", uri, func() (store.Writer, error) {
		w, err := f.Store.Create(ctx, uri, sizeHint)
		return faultyWriter{Writer: w, store: f, uri: uri}, err
	})
}

// Fill implements store.Store.
func (f *Faulty) Fill(ctx context.Context, up *store.Upload, sizeHint int64) (store.Writer, error) {
	return intercept(f, "Fill", up.URI, func() (store.Writer, error) {
		w, err := f.Store.Fill(ctx, up, sizeHint)
		return faultyWriter{Writer: w, store: f, uri: up.URI}, err
	})
}

type faultyReader struct {
	io.ReadCloser
	store   *Faulty
	uri     string
	started bool
	err     error
}

func (r *faultyReader) Read(p []byte) (int, error) {
	if !r.started {
		r.started = true
		r.err = r.store.do("Read", r.uri, func() error { return nil })
	}
	if r.err != nil {
		return 0, r.err
	}
	return r.ReadCloser.Read(p)
}

type faultyWriter struct {
	store.Writer
	store *Faulty
	uri   string
}

func (w faultyWriter) Close() error {
	defer w.Abort()
	return w.store.do("Close", w.uri, w.Writer.Close)
}

package store

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
)

const s3Scheme = "s3://"

// IsS3 reports whether uri names something in S3 rather than on this machine.
func IsS3(uri string) bool { return strings.HasPrefix(uri, s3Scheme) }

// New returns a store for local paths and, if storage names an endpoint or a
// region, for s3:// URIs. It makes no request.
func New(storage job.Storage, secret Secret) (Store, error) { return NewVia("", storage, secret) }

// NewVia is like New, but connects to address, the near end of a tunnel, while
// it still calls the store by its own name in signatures and in TLS.
func NewVia(address string, storage job.Storage, secret Secret) (Store, error) {
	local := directory{new(pageCache)}
	if storage.Endpoint == "" && storage.Region == "" {
		return &router{local: local}, nil
	}
	remote, err := newS3(address, storage, secret, defaultTiming)
	if err != nil {
		return nil, err
	}
	return &router{local, remote}, nil
}

// router hands each call to the store that its URI belongs to.
type router struct {
	local  directory
	remote Store
}

func (r *router) storeOf(uri string) (Store, error) {
	switch {
	case filepath.IsAbs(uri):
		return r.local, nil
	case !IsS3(uri):
		return nil, job.Fatalf(job.InvalidSpec, "%q is neither s3://bucket/key nor an absolute path", uri)
	case r.remote == nil:
		return nil, job.Fatalf(job.InvalidSpec, "%s needs storage.endpoint or storage.region", uri)
	}
	return r.remote, nil
}

func route[T any](r *router, uri string, call func(Store) (T, error)) (T, error) {
	st, err := r.storeOf(uri)
	if err != nil {
		var none T
		return none, err
	}
	return call(st)
}

func (r *router) do(uri string, call func(Store) error) error {
	st, err := r.storeOf(uri)
	if err != nil {
		return err
	}
	return call(st)
}

func (r *router) List(ctx context.Context, folder string) ([]Object, error) {
	return route(r, folder, func(st Store) ([]Object, error) { return st.List(ctx, folder) })
}

func (r *router) Files(ctx context.Context, folder string) ([]Object, error) {
	return route(r, folder, func(st Store) ([]Object, error) { return st.Files(ctx, folder) })
}

func (r *router) Stat(ctx context.Context, uri string) (Object, error) {
	return route(r, uri, func(st Store) (Object, error) { return st.Stat(ctx, uri) })
}

func (r *router) Open(ctx context.Context, obj Object, offset, length int64) (io.ReadCloser, error) {
	return route(r, obj.URI, func(st Store) (io.ReadCloser, error) { return st.Open(ctx, obj, offset, length) })
}

func (r *router) Get(ctx context.Context, uri string) ([]byte, error) {
	return route(r, uri, func(st Store) ([]byte, error) { return st.Get(ctx, uri) })
}

func (r *router) Put(ctx context.Context, uri string, data []byte) error {
	return r.do(uri, func(st Store) error { return st.Put(ctx, uri, data) })
}

func (r *router) Create(ctx context.Context, uri string, sizeHint int64) (Writer, error) {
	return route(r, uri, func(st Store) (Writer, error) { return st.Create(ctx, uri, sizeHint) })
}

func (r *router) Delete(ctx context.Context, uris ...string) error {
	byStore := map[Store][]string{}
	for _, uri := range uris {
		st, err := r.storeOf(uri)
		if err != nil {
			return err
		}
		byStore[st] = append(byStore[st], uri)
	}
	for st, own := range byStore {
		if err := st.Delete(ctx, own...); err != nil {
			return err
		}
	}
	return nil
}

func (r *router) Clear(ctx context.Context, folder string) error {
	return r.do(folder, func(st Store) error { return st.Clear(ctx, folder) })
}

func (r *router) Remote(uri string) bool { return IsS3(uri) }

func (r *router) Begin(ctx context.Context, uri, attempt string) (Upload, error) {
	return route(r, uri, func(st Store) (Upload, error) { return st.Begin(ctx, uri, attempt) })
}

func (r *router) Fill(ctx context.Context, up *Upload, sizeHint int64) (Writer, error) {
	return route(r, up.URI, func(st Store) (Writer, error) { return st.Fill(ctx, up, sizeHint) })
}

func (r *router) Check(ctx context.Context, up Upload) error {
	return r.do(up.URI, func(st Store) error { return st.Check(ctx, up) })
}

func (r *router) Complete(ctx context.Context, up Upload) error {
	return r.do(up.URI, func(st Store) error { return st.Complete(ctx, up) })
}

func (r *router) Abort(ctx context.Context, up Upload) error {
	return r.do(up.URI, func(st Store) error { return st.Abort(ctx, up) })
}

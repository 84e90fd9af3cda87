package simulation

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// longestFlight is how long a request may be on its way. The commit lease
// assumes that it is under two seconds.
const longestFlight = 1900 * time.Millisecond

var errStore = errors.New("the store failed")

type object struct {
	data    []byte
	attempt string
}

// bucket is the store's content.
type bucket struct {
	objects map[string]object
	uploads map[string][]byte
}

func (b *bucket) names(folder string) []string {
	names := slices.DeleteFunc(slices.Collect(maps.Keys(b.objects)), func(uri string) bool { return !strings.HasPrefix(uri, folder) })
	slices.Sort(names)
	return names
}

// client is one process's view of the store. A request that has been sent takes
// effect even if its process dies or gives up on it.
type client struct {
	w *world
	p *process
	// crash is the kind of fault that kills the process at a call.
	crash string
}

func (c client) call(ctx context.Context, method, uri string, effect func(b *bucket) error) error {
	if err := settle(ctx); err != nil {
		return err
	}
	w, where := c.w, c.p.name+" "+method+" "+uri
	commits := method == "Complete" || strings.HasSuffix(uri, job.SuccessFile)
	w.Lock()
	var outage time.Duration
	flight := time.Millisecond + w.upTo(where, 30*time.Millisecond)
	switch {
	case c.p.dead:
	case w.strikes(c.crash, where), commits && w.strikes("tracker crash in commit", where):
		time.AfterFunc(w.upTo(where, 3*flight), func() { w.locked(c.p.kill) })
	case commits && w.strikes("tracker stranded in commit", where):
		w.strand(c.p)
		outage, flight = w.upTo(where, 15*time.Second), w.upTo(where, longestFlight)
	case w.strikes("store outage", where):
		outage = w.upTo(where, 15*time.Second)
	case w.strikes("slow request", where):
		flight = w.upTo(where, longestFlight)
	}
	refused, unanswered := w.strikes("store error", where), w.strikes("store reply lost", where)
	w.Unlock()

	if outage > 0 {
		sleep(ctx, outage)
	}
	var dead bool
	w.locked(func() { dead = c.p.dead })
	switch {
	case dead:
		return errDead
	case ctx.Err() != nil:
		return ctx.Err()
	case refused:
		sleep(ctx, flight)
		return errStore
	}
	done := make(chan error, 1)
	time.AfterFunc(flight, func() {
		w.Lock()
		defer w.Unlock()
		done <- effect(&w.bucket)
		if commits || method == "Delete" {
			w.trace = append(w.trace, fmt.Sprintf("%12s %s", time.Since(w.start), where))
			w.checkOutput()
		}
	})
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-done:
		if unanswered {
			return errStore
		}
		return err
	}
}

// ask is call for a request with an answer.
func ask[T any](ctx context.Context, c client, method, uri string, effect func(b *bucket) (T, error)) (none T, _ error) {
	var answer T
	if err := c.call(ctx, method, uri, func(b *bucket) (err error) {
		answer, err = effect(b)
		return err
	}); err != nil {
		return none, err
	}
	return answer, nil
}

func (c client) Remote(string) bool { return true }

func (c client) List(ctx context.Context, folder string) ([]store.Object, error) {
	return ask(ctx, c, "List", folder, func(b *bucket) (objects []store.Object, _ error) {
		for _, uri := range b.names(folder) {
			objects = append(objects, store.Object{URI: uri, Size: int64(len(b.objects[uri].data))})
		}
		return objects, nil
	})
}

func (c client) Get(ctx context.Context, uri string) ([]byte, error) {
	return ask(ctx, c, "Get", uri, func(b *bucket) ([]byte, error) {
		o, found := b.objects[uri]
		if !found {
			return nil, store.ErrNotFound
		}
		return o.data, nil
	})
}

func (c client) Files(ctx context.Context, folder string) ([]store.Object, error) {
	return c.List(ctx, folder)
}

func (c client) Stat(ctx context.Context, uri string) (store.Object, error) {
	data, err := c.Get(ctx, uri)
	return store.Object{URI: uri, Size: int64(len(data))}, err
}

func (c client) Open(ctx context.Context, o store.Object, offset, length int64) (io.ReadCloser, error) {
	data, err := c.Get(ctx, o.URI)
	if err != nil {
		return nil, err
	}
	return io.NopCloser(bytes.NewReader(data[offset : offset+length])), nil
}

func (c client) Put(ctx context.Context, uri string, data []byte) error {
	return c.call(ctx, "Put", uri, func(b *bucket) error {
		b.objects[uri] = object{data: data}
		return nil
	})
}

func (c client) Delete(ctx context.Context, uris ...string) error {
	for _, uri := range uris {
		if err := c.call(ctx, "Delete", uri, func(b *bucket) error {
			delete(b.objects, uri)
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// Clear deletes in two steps, so that a crash can leave half of a folder.
func (c client) Clear(ctx context.Context, folder string) error {
	listed, err := c.List(ctx, folder)
	for half := 0; half < 2 && err == nil; half++ {
		err = c.call(ctx, "Clear", folder, func(b *bucket) error {
			for i := half; i < len(listed); i += 2 {
				delete(b.objects, listed[i].URI)
			}
			return nil
		})
	}
	return err
}

type writer struct {
	bytes.Buffer
	finish func(data []byte) error
}

func (w *writer) Close() error { return w.finish(w.Bytes()) }
func (w *writer) Abort()       {}

func (c client) Create(ctx context.Context, uri string, _ int64) (store.Writer, error) {
	return &writer{finish: func(data []byte) error { return c.Put(ctx, uri, data) }}, nil
}

func (c client) Begin(ctx context.Context, uri, attempt string) (store.Upload, error) {
	return ask(ctx, c, "Begin", uri, func(b *bucket) (store.Upload, error) {
		id := fmt.Sprint(c.p.name, attempt, time.Since(c.w.start))
		b.uploads[id] = nil
		return store.Upload{URI: uri, ID: id, Attempt: attempt}, nil
	})
}

func (c client) Fill(ctx context.Context, up *store.Upload, _ int64) (store.Writer, error) {
	return &writer{finish: func(data []byte) error {
		up.Size = int64(len(data))
		id := up.ID
		return c.call(ctx, "Fill", up.URI, func(b *bucket) error {
			if _, open := b.uploads[id]; !open {
				return store.ErrNotFound
			}
			b.uploads[id] = append([]byte{}, data...)
			return nil
		})
	}}, nil
}

func (c client) Check(ctx context.Context, up store.Upload) error {
	return c.call(ctx, "Check", up.URI, func(b *bucket) error {
		if c.w.strikes("upload expired", up.ID) {
			delete(b.uploads, up.ID)
		}
		if b.uploads[up.ID] == nil {
			return store.ErrNotFound
		}
		return nil
	})
}

func (c client) Complete(ctx context.Context, up store.Upload) error {
	return c.call(ctx, "Complete", up.URI, func(b *bucket) error {
		if b.uploads[up.ID] != nil && c.w.strikes("upload expired in commit", up.ID) {
			delete(b.uploads, up.ID)
		}
		if data := b.uploads[up.ID]; data != nil {
			b.objects[up.URI] = object{data, up.Attempt}
			delete(b.uploads, up.ID)
		} else if b.objects[up.URI].attempt != up.Attempt {
			return store.ErrNotFound
		}
		return nil
	})
}

func (c client) Abort(ctx context.Context, up store.Upload) error {
	return c.call(ctx, "Abort", up.URI, func(b *bucket) error {
		delete(b.uploads, up.ID)
		return nil
	})
}

package format

import (
	"bytes"
	"context"
	"io"
	"iter"
	"sync"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

const (
	// Remote objects of up to smallObject bytes are fetched objectsAhead at a time.
	smallObject  = 512 << 10
	objectsAhead = 32
	// overrun is how far past its end an extent is read at first, to finish its last record.
	overrun = 64 << 10
)

// Object is an extent of the input that is ready to be read.
type Object struct {
	protocol.Extent
	// fetched, if set, delivers the outcome of reading the whole object into content.
	fetched chan error
	content []byte
}

func (o *Object) stored() store.Object { return store.Object{URI: o.URI, Size: o.Size, ETag: o.ETag} }

func (o *Object) end() int64 { return o.Offset + o.Length }

// Objects yields the extents of a split in order. Small remote ones are fetched
// ahead, since each would otherwise cost a round trip.
func Objects(ctx context.Context, st store.Store, extents []protocol.Extent) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		var fetches sync.WaitGroup
		defer fetches.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var queue []*Object
		for len(extents)+len(queue) > 0 {
			for ; len(extents) > 0 && len(queue) < objectsAhead; extents = extents[1:] {
				o := &Object{Extent: extents[0]}
				if o.Size <= smallObject && st.Remote(o.URI) {
					o.fetched = make(chan error, 1)
					fetches.Go(func() { o.fetched <- o.fetch(ctx, st) })
				}
				queue = append(queue, o)
			}
			if !yield(queue[0]) {
				return
			}
			queue[0], queue = nil, queue[1:]
		}
	}
}

func (o *Object) fetch(ctx context.Context, st store.Store) error {
	source := &ranges{ctx: ctx, store: st, object: o.stored(), length: o.Size}
	defer source.close()
	content := make([]byte, o.Size)
	_, err := io.ReadFull(source, content)
	o.content = content
	return err
}

// ranges reads an object from an offset to its end. It asks the store for
// length bytes first, and for more only if they are read.
type ranges struct {
	ctx            context.Context
	store          store.Store
	object         store.Object
	offset, length int64
	body           io.Reader
	bodyEnd        int64
	// err is the store's failure, kept to tell it from a fault in the data.
	err error
	// progress, if set, is told the offset after each read.
	progress func(offset int64)
}

// open returns a reader of o that starts at offset and expects to stop near end.
func (o *Object) open(ctx context.Context, st store.Store, offset, end int64) *ranges {
	r := &ranges{ctx: ctx, store: st, object: o.stored(), offset: offset, length: end - offset}
	if o.fetched != nil {
		r.err = <-o.fetched
		o.fetched <- r.err
		r.body, r.bodyEnd = bytes.NewReader(o.content[min(offset, o.Size):]), o.Size
	}
	return r
}

func (r *ranges) Read(p []byte) (n int, err error) {
	if r.err == nil {
		r.err = r.ctx.Err()
	}
	if r.err != nil {
		return 0, r.err
	}
	if r.offset >= r.object.Size {
		return 0, io.EOF
	}
	if r.body == nil || r.offset == r.bodyEnd {
		r.close()
		r.bodyEnd = min(r.offset+r.length, r.object.Size)
		body, err := r.store.Open(r.ctx, r.object, r.offset, r.bodyEnd-r.offset)
		if r.err = err; err != nil {
			return 0, err
		}
		r.body, r.length = body, min(4*r.length, 16<<20)
	}
	n, err = r.body.Read(p)
	if r.offset += int64(n); r.progress != nil {
		r.progress(r.offset)
	}
	switch {
	case err != io.EOF:
		r.err = err
	case r.offset < r.bodyEnd:
		r.err = io.ErrUnexpectedEOF
	}
	return n, r.err
}

func (r *ranges) close() {
	if body, ok := r.body.(io.Closer); ok {
		_ = body.Close() // nothing was written, so nothing can be lost
	}
	r.body = nil
}

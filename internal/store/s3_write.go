package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	smallestLegalPart = 5 << 20
	maxParts          = 10_000
	usualPart         = 8 << 20
	largestPart       = 64 << 20
	// flightBytes bounds the parts that a writer has on their way. It holds one
	// more, which it is filling.
	flightBytes = 4 * usualPart
)

// partBytes returns the size of a part, numbered from 1. Parts are equal, as R2
// demands, unless the object turns out far larger than its hint.
func partBytes(sizeHint int64, number int) int {
	const equalParts, partsPerDoubling = 4000, 500
	size := max(usualPart, sizeHint/(equalParts/2))
	if number > equalParts {
		size <<= 1 + (number-equalParts)/partsPerDoubling
	}
	return int(min(size, largestPart))
}

var usualBuffers = sync.Pool{New: func() any { return new([usualPart]byte) }}

func (s *s3) Create(ctx context.Context, uri string, sizeHint int64) (Writer, error) {
	w := s.newWriter(ctx, &Upload{URI: uri}, sizeHint)
	w.scratch = true
	w.begin = sync.OnceValue(func() error {
		// Were this request cancelled, the upload might exist with its id unknown.
		beginCtx, cancel := graceAfter(w.ctx)
		defer cancel()
		up, err := s.Begin(beginCtx, uri, rand.Text())
		if err == nil {
			*w.upload = up
			w.requests.Go(func() error { return s.Put(w.ctx, uri+receiptSuffix, []byte(up.ID)) })
		}
		return err
	})
	return w, nil
}

// graceAfter returns a context that ends a few seconds after ctx does.
func graceAfter(ctx context.Context) (context.Context, context.CancelFunc) {
	const grace = 3 * time.Second
	later, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(grace, cancel) })
	return later, func() { stop(); cancel() }
}

func (s *s3) Fill(ctx context.Context, up *Upload, sizeHint int64) (Writer, error) {
	return s.newWriter(ctx, up, sizeHint), nil
}

func (s *s3) newWriter(ctx context.Context, up *Upload, sizeHint int64) *s3Writer {
	w := &s3Writer{s3: s, outer: ctx, upload: up, sizeHint: sizeHint, flight: semaphore.NewWeighted(flightBytes)}
	w.begin = func() error { return nil }
	ctx, w.cancel = context.WithCancel(ctx)
	w.requests, w.ctx = errgroup.WithContext(ctx)
	return w
}

// s3Writer cuts what it is given into parts and sends them in the background.
type s3Writer struct {
	s3     *s3
	upload *Upload
	// scratch says that the writer begins and completes the upload itself.
	scratch  bool
	begin    func() error
	sizeHint int64

	// outer is the caller's context. ctx also ends when a request fails.
	outer, ctx context.Context
	cancel     context.CancelFunc
	requests   *errgroup.Group
	flight     *semaphore.Weighted

	buffer []byte
	parts  []*minio.CompletePart
	size   int64
	err    error
	ended  bool
}

func (w *s3Writer) Write(p []byte) (int, error) {
	written := 0
	for written < len(p) && w.err == nil {
		switch {
		case w.buffer == nil:
			w.buffer = newPartBuffer(partBytes(w.sizeHint, len(w.parts)+1))
		case len(w.buffer) == cap(w.buffer):
			w.err = w.sendPart()
		default:
			n := min(len(p)-written, cap(w.buffer)-len(w.buffer))
			w.buffer = append(w.buffer, p[written:written+n]...)
			written += n
		}
	}
	w.size += int64(written)
	return written, w.err
}

func newPartBuffer(size int) []byte {
	if size == usualPart {
		buffer, _ := usualBuffers.Get().(*[usualPart]byte)
		return buffer[:0]
	}
	return make([]byte, 0, size)
}

func recycle(buffer []byte) {
	if cap(buffer) == usualPart {
		usualBuffers.Put((*[usualPart]byte)(buffer[:usualPart]))
	}
}

// sendPart starts the upload of the buffer, once there is room for it in flight.
func (w *s3Writer) sendPart() error {
	if len(w.parts) == maxParts {
		return job.Fatalf(StoreRefused, "%s has reached %d parts, the most for one object: use more reducers or a smaller splitSize", w.upload.URI, maxParts)
	}
	data, part := w.buffer, &minio.CompletePart{PartNumber: len(w.parts) + 1}
	weight := int64(min(len(data), flightBytes))
	if err := w.flight.Acquire(w.ctx, weight); err != nil {
		if cause := w.requests.Wait(); cause != nil {
			return cause
		}
		return err
	}
	w.buffer, w.parts = nil, append(w.parts, part)
	w.requests.Go(func() error {
		defer w.flight.Release(weight)
		if err := w.begin(); err != nil {
			return err
		}
		return w.putPart(part, data)
	})
	return nil
}

func (w *s3Writer) putPart(part *minio.CompletePart, data []byte) error {
	tries := 0
	return w.s3.retry(w.ctx, "writing", w.upload.URI, func(bucket, key string) error {
		tries++
		stored, err := w.s3.core.PutObjectPart(w.ctx, bucket, key, w.upload.ID, part.PartNumber,
			bytes.NewReader(data), int64(len(data)), minio.PutObjectPartOptions{DisableContentSha256: true})
		part.ETag = stored.ETag
		// The transport may go on reading the body of a request that has failed.
		if err == nil && tries == 1 {
			recycle(data)
		}
		return err
	})
}

func (w *s3Writer) Close() error {
	if w.ended {
		return w.err
	}
	if w.err == nil {
		w.err = w.finish()
	}
	if w.err != nil {
		w.Abort()
	}
	w.ended = true
	w.cancel()
	return w.err
}

func (w *s3Writer) finish() error {
	if w.scratch && len(w.parts) == 0 {
		return w.s3.Put(w.ctx, w.upload.URI, w.buffer)
	}
	// Even an empty object needs a part.
	if err := w.sendPart(); err != nil {
		return err
	}
	if err := w.requests.Wait(); err != nil {
		return err
	}
	w.upload.Size = w.size
	if !w.scratch {
		return nil
	}
	parts := make([]minio.CompletePart, len(w.parts))
	for i, part := range w.parts {
		parts[i] = *part
	}
	return w.s3.unlessPublished(w.outer, *w.upload, w.s3.completeParts(w.outer, *w.upload, parts))
}

func (w *s3Writer) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	if w.err == nil {
		w.err = errAborted
	}
	w.cancel()
	_ = w.requests.Wait()
	if w.scratch && w.upload.ID != "" {
		ctx, cancel := graceAfter(w.ctx)
		defer cancel()
		_ = w.s3.Abort(ctx, *w.upload) // If this fails, Clear finds the receipt.
	}
}

package store

import (
	"context"
	"io"

	"github.com/minio/minio-go/v7"

	"github.com/evenfold/evenfold/internal/job"
)

func (s *s3) Open(ctx context.Context, obj Object, offset, length int64) (io.ReadCloser, error) {
	r := &s3Reader{ctx: ctx, s3: s, obj: obj, offset: offset, end: offset + length}
	if length == 0 {
		return r, nil
	}
	if err := s.retry(ctx, "reading", obj.URI, r.request); err != nil {
		return nil, err
	}
	return r, nil
}

// s3Reader reads a range of an object, and asks for the rest when a body breaks.
type s3Reader struct {
	ctx         context.Context
	s3          *s3
	obj         Object
	offset, end int64
	body        io.ReadCloser
}

func (r *s3Reader) request(bucket, key string) error {
	var options minio.GetObjectOptions
	if err := options.SetRange(r.offset, r.end-1); err != nil {
		return err
	}
	if r.obj.ETag != "" {
		options.Set("If-Match", `"`+r.obj.ETag+`"`)
	}
	body, info, header, err := r.s3.core.GetObject(r.ctx, bucket, key, options)
	switch {
	case err != nil:
		return err
	case r.obj.ETag != "" && info.ETag != r.obj.ETag:
		err = ErrChanged
	case r.offset > 0 && header.Get("Content-Range") == "":
		err = job.Fatalf(StoreRefused, "the store ignores the Range header")
	case info.Size >= 0 && info.Size < r.end-r.offset:
		err = errShorter("the object", r.end)
	default:
		// From here on only this version will do, whatever the caller asked for.
		r.body, r.obj.ETag = body, info.ETag
		return nil
	}
	_ = body.Close()
	return err
}

func (r *s3Reader) Read(p []byte) (int, error) {
	if r.offset == r.end {
		return 0, io.EOF
	}
	p = p[:min(int64(len(p)), r.end-r.offset)]
	n, err := r.readBody(p)
	if err == nil {
		return n, nil
	}
	err = r.s3.retry(r.ctx, "reading", r.obj.URI, func(bucket, key string) (err error) {
		if err = r.request(bucket, key); err == nil {
			n, err = r.readBody(p)
		}
		return err
	})
	return n, err
}

// readBody returns either bytes or an error. It drops a body that has ended.
func (r *s3Reader) readBody(p []byte) (int, error) {
	if r.body == nil {
		return 0, io.ErrUnexpectedEOF
	}
	n, err := r.body.Read(p)
	r.offset += int64(n)
	if err != nil {
		_ = r.Close()
	}
	if n > 0 {
		return n, nil
	}
	return 0, err
}

func (r *s3Reader) Close() error {
	if r.body == nil {
		return nil
	}
	body := r.body
	r.body = nil
	return body.Close()
}

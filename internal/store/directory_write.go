package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/evenfold/evenfold/internal/job"
)

// pendingSuffix marks a file that waits beside its final name to be renamed.
const pendingSuffix = ".evenfold-pending"

func pendingPath(up Upload) string {
	return filepath.Join(filepath.Dir(up.URI), "."+up.ID+pendingSuffix)
}

func (d directory) Put(ctx context.Context, path string, data []byte) error {
	w, err := d.Create(ctx, path, int64(len(data)))
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

func (d directory) Create(ctx context.Context, path string, _ int64) (Writer, error) {
	file, _, err := createPending(path)
	if err != nil {
		return nil, err
	}
	publish := func(size int64) error {
		d.cache.scratchBytes.Add(size)
		return fileError(os.Rename(file.Name(), path))
	}
	return &fileWriter{ctx: ctx, file: file, finish: publish}, nil
}

func createPending(path string) (*os.File, Upload, error) {
	up := Upload{URI: path, ID: rand.Text()}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	if errors.Is(err, syscall.ENOTDIR) {
		return nil, up, job.Fatalf(StoreRefused, "cannot write %s: %w", path, err)
	}
	if err != nil {
		return nil, up, fileError(err)
	}
	file, err := os.Create(pendingPath(up))
	return file, up, fileError(err)
}

func (directory) Begin(_ context.Context, path, attempt string) (Upload, error) {
	file, up, err := createPending(path)
	if err != nil {
		return Upload{}, err
	}
	up.Attempt = attempt
	return up, fileError(file.Close())
}

func (d directory) Fill(ctx context.Context, up *Upload, _ int64) (Writer, error) {
	// No O_TRUNC: ext4 writes a truncated file out to the disk when it is closed.
	file, err := os.OpenFile(pendingPath(*up), os.O_WRONLY, 0)
	if err != nil {
		return nil, fileError(err)
	}
	record := func(int64) error {
		filled, err := d.Stat(ctx, file.Name())
		up.Size, up.ETag = filled.Size, filled.ETag
		d.cache.wrote(filled)
		return err
	}
	return &fileWriter{ctx: ctx, file: file, finish: record}, nil
}

func (d directory) Check(ctx context.Context, up Upload) error {
	pending, err := d.Stat(ctx, pendingPath(up))
	if err == nil && pending.Size != up.Size {
		return errUploadSize(up, pending.Size)
	}
	return err
}

func errUploadSize(up Upload, size int64) error {
	return fmt.Errorf("the upload to %s holds %d bytes, but %d were written", up.URI, size, up.Size)
}

func (d directory) Complete(ctx context.Context, up Upload) error {
	err := d.Check(ctx, up)
	if err == nil {
		err = fileError(os.Rename(pendingPath(up), up.URI))
	}
	if err != nil {
		if obj, statErr := d.Stat(ctx, up.URI); statErr == nil && obj.ETag == up.ETag {
			return nil
		}
	}
	return err
}

func (d directory) Abort(ctx context.Context, up Upload) error {
	return d.Delete(ctx, pendingPath(up))
}

// fileWriter writes straight to a pending file, so callers should write large blocks.
type fileWriter struct {
	ctx    context.Context
	file   *os.File
	size   int64
	finish func(size int64) error
	// err is the first failure, after which the file must not be published.
	err   error
	ended bool
}

func (w *fileWriter) Write(p []byte) (n int, _ error) {
	if w.err == nil {
		w.err = w.ctx.Err()
	}
	if w.err == nil {
		n, w.err = w.file.Write(p)
		w.size += int64(n)
	}
	return n, fileError(w.err)
}

func (w *fileWriter) Close() error {
	if w.ended {
		return w.err
	}
	if w.err == nil {
		w.err = w.file.Close()
	}
	if w.err == nil {
		w.err = w.finish(w.size)
	}
	if w.err = fileError(w.err); w.err != nil {
		w.Abort()
	}
	w.ended = true
	return w.err
}

func (w *fileWriter) Abort() {
	if w.ended {
		return
	}
	w.ended = true
	if w.err == nil {
		w.err = errAborted
	}
	_ = w.file.Close()
	_ = os.Remove(w.file.Name())
}

var errAborted = errors.New("the write was aborted")

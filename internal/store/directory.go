package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/job"
)

// directory is the store of this machine's files. It never syncs: a job that
// the machine's crash interrupts is run again.
type directory struct{ cache *pageCache }

func (directory) Remote(string) bool { return false }

func (directory) List(ctx context.Context, folder string) ([]Object, error) {
	return listFolder(ctx, folder, true)
}

func (directory) Files(ctx context.Context, folder string) ([]Object, error) {
	return listFolder(ctx, folder, false)
}

func listFolder(ctx context.Context, folder string, recursive bool) ([]Object, error) {
	info, err := os.Stat(folder)
	if isMissing(err) || err == nil && !info.IsDir() {
		return nil, nil
	}
	if err != nil {
		return nil, fileError(err)
	}
	objects, err := walk(ctx, nil, job.Folder(folder), []fs.FileInfo{info}, recursive)
	slices.SortFunc(objects, byURI)
	return objects, err
}

func byURI(a, b Object) int { return strings.Compare(a.URI, b.URI) }

// walk appends the files below folder, following links except those that lead
// back to one of its ancestors.
func walk(ctx context.Context, objects []Object, folder string, ancestors []fs.FileInfo, recursive bool) ([]Object, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !isMissing(err) {
		return nil, fileError(err)
	}
	for _, entry := range entries {
		path := folder + entry.Name()
		info, err := os.Stat(path)
		switch {
		case err != nil && entry.Type() == fs.ModeSymlink:
			// Passing over a broken link would drop input in silence. Listed, it fails only a job that reads it.
			if link, err := entry.Info(); err == nil {
				objects = append(objects, fileObject(path, link))
			}
		case isMissing(err):
		case err != nil:
			return nil, fileError(err)
		case info.Mode().IsRegular() && !strings.HasSuffix(path, pendingSuffix):
			objects = append(objects, fileObject(path, info))
		case info.IsDir() && recursive && !slices.ContainsFunc(ancestors, func(a fs.FileInfo) bool { return os.SameFile(a, info) }):
			if objects, err = walk(ctx, objects, path+"/", append(ancestors, info), true); err != nil {
				return nil, err
			}
		}
	}
	return objects, nil
}

func (directory) Stat(_ context.Context, path string) (Object, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return Object{}, fileError(err)
	case info.IsDir():
		return Object{}, fmt.Errorf("%s: %w", path, ErrNotFound)
	case !info.Mode().IsRegular():
		return Object{}, job.Fatalf(StoreRefused, "%s is a pipe or a device, which tasks cannot read side by side: save it to a file first", path)
	}
	return fileObject(path, info), nil
}

func fileObject(path string, info fs.FileInfo) Object {
	return Object{URI: path, Size: info.Size(), ETag: fileETag(info)}
}

// fileETag changes when a file is written or replaced, but not when it is renamed.
func fileETag(info fs.FileInfo) string {
	var inode uint64
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		inode = stat.Ino
	}
	return fmt.Sprintf("%x-%x-%x", inode, info.ModTime().UnixNano(), info.Size())
}

func (d directory) Open(ctx context.Context, obj Object, offset, length int64) (io.ReadCloser, error) {
	file, err := os.Open(obj.URI)
	if err != nil {
		if target, linkErr := os.Readlink(obj.URI); linkErr == nil && isMissing(err) {
			return nil, job.Fatalf(StoreRefused, "%s is a link to %s, which does not exist", obj.URI, target)
		}
		return nil, fileError(err)
	}
	reader := &fileReader{ctx: ctx, file: file, etag: obj.ETag, offset: offset, end: offset + length, cache: d.cache, cached: offset}
	if err := reader.checkVersion(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return reader, nil
}

type fileReader struct {
	ctx         context.Context
	file        *os.File
	etag        string
	offset, end int64
	cache       *pageCache
	// cached is the offset from which what was read is still in the page cache.
	cached int64
}

func (r *fileReader) Read(p []byte) (int, error) {
	if r.offset == r.end {
		return 0, io.EOF
	}
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := r.file.ReadAt(p[:min(int64(len(p)), r.end-r.offset)], r.offset)
	if errors.Is(err, io.EOF) {
		return 0, errShorter(r.file.Name(), r.end)
	}
	if err != nil {
		return 0, fileError(err)
	}
	// Unlike an object, a file can change while it is open.
	if err := r.checkVersion(); err != nil {
		return 0, err
	}
	r.offset += int64(n)
	r.cached = r.cache.release(r.file, r.cached, r.offset)
	return n, nil
}

func (r *fileReader) checkVersion() error {
	if r.etag == "" {
		return nil
	}
	info, err := r.file.Stat()
	if err != nil {
		return fileError(err)
	}
	if fileETag(info) != r.etag {
		return fmt.Errorf("%s: %w", r.file.Name(), ErrChanged)
	}
	return nil
}

func (r *fileReader) Close() error { return r.file.Close() }

func errShorter(uri string, end int64) error {
	return fmt.Errorf("%s ends before byte %d: %w", uri, end, ErrChanged)
}

func (directory) Get(_ context.Context, path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	return data, fileError(err)
}

// concurrentRemovals is large because a removal may have to queue behind a busy disk's writes.
const concurrentRemovals = 64

func (directory) Delete(_ context.Context, paths ...string) error {
	var removals errgroup.Group
	removals.SetLimit(concurrentRemovals)
	for _, path := range paths {
		removals.Go(func() error { return unlessMissing(os.Remove(path)) })
	}
	return removals.Wait()
}

func (d directory) Clear(ctx context.Context, folder string) error {
	folder = filepath.Clean(folder)
	var files []string
	// Unlike List, this follows no link. RemoveAll reports whatever goes wrong.
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return err
	})
	_ = d.Delete(ctx, files...)
	return unlessMissing(os.RemoveAll(folder))
}

func unlessMissing(err error) error {
	if isMissing(err) {
		return nil
	}
	return fileError(err)
}

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// fileError translates an error of the file system into the store's terms.
func fileError(err error) error {
	var pathErr *fs.PathError
	switch {
	case isMissing(err) && errors.As(err, &pathErr):
		return fmt.Errorf("%s: %w", pathErr.Path, ErrNotFound)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return &job.Fatal{Reason: AccessDenied, Err: err}
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return &job.Fatal{Reason: StoreFull, Err: err}
	case errors.Is(err, syscall.ENAMETOOLONG), errors.Is(err, syscall.ELOOP), errors.Is(err, syscall.EISDIR):
		return &job.Fatal{Reason: StoreRefused, Err: err}
	}
	return err
}

package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	keysPerRequest = 1000
	deletesAtOnce  = 4
	// clearBatch is how many names Clear holds at a time.
	clearBatch = keysPerRequest * deletesAtOnce
)

// s3 is the store behind s3:// URIs. It uses minio-go's Core, because the
// client above that buffers, hashes and retries in ways that do not suit.
type s3 struct {
	core   *minio.Core
	timing timing
}

func (*s3) Remote(string) bool { return true }

func (s *s3) List(ctx context.Context, folder string) ([]Object, error) {
	return s.list(ctx, folder, minio.ListObjectsOptions{Recursive: true}, math.MaxInt)
}

func (s *s3) Files(ctx context.Context, folder string) ([]Object, error) {
	return s.list(ctx, folder, minio.ListObjectsOptions{}, math.MaxInt)
}

func (s *s3) list(ctx context.Context, folder string, options minio.ListObjectsOptions, limit int) ([]Object, error) {
	var objects []Object
	err := s.retry(ctx, "listing", job.Folder(folder), func(bucket, prefix string) error {
		options.Prefix = prefix
		for info := range s.core.ListObjectsIter(ctx, bucket, options) {
			if info.Err != nil || len(objects) == limit {
				return info.Err
			}
			if isFolder := strings.HasSuffix(info.Key, "/") && info.Size == 0; !isFolder {
				objects = append(objects, Object{URI: s3Scheme + bucket + "/" + info.Key, Size: info.Size, ETag: info.ETag})
				options.StartAfter = info.Key // A retry goes on from here.
			}
		}
		return ctx.Err() // A cancelled listing just ends.
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(objects, byURI)
	return objects, nil
}

func (s *s3) Stat(ctx context.Context, uri string) (Object, error) {
	info, err := s.head(ctx, uri)
	if err != nil {
		return Object{}, err
	}
	return Object{URI: uri, Size: info.Size, ETag: info.ETag}, nil
}

func (s *s3) head(ctx context.Context, uri string) (info minio.ObjectInfo, _ error) {
	err := s.retry(ctx, "looking up", uri, func(bucket, key string) (err error) {
		if key == "" || strings.HasSuffix(key, "/") {
			return ErrNotFound
		}
		info, err = s.core.StatObject(ctx, bucket, key, minio.StatObjectOptions{})
		return err
	})
	return info, err
}

func (s *s3) Get(ctx context.Context, uri string) (data []byte, _ error) {
	err := s.retry(ctx, "reading", uri, func(bucket, key string) error {
		body, _, _, err := s.core.GetObject(ctx, bucket, key, minio.GetObjectOptions{})
		if err != nil {
			return err
		}
		data, err = io.ReadAll(body)
		return errors.Join(err, body.Close())
	})
	return data, err
}

func (s *s3) Put(ctx context.Context, uri string, data []byte) error {
	return s.retry(ctx, "writing", uri, func(bucket, key string) error {
		options := minio.PutObjectOptions{DisableContentSha256: true}
		_, err := s.core.PutObject(ctx, bucket, key, bytes.NewReader(data), int64(len(data)), "", "", options)
		return err
	})
}

func (s *s3) Delete(ctx context.Context, uris ...string) error {
	if err := s.abortOrphans(ctx, uris); err != nil {
		return err
	}
	keysByBucket := map[string][]minio.ObjectInfo{}
	for _, uri := range uris {
		bucket, key := splitURI(uri)
		keysByBucket[bucket] = append(keysByBucket[bucket], minio.ObjectInfo{Key: key})
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(deletesAtOnce)
	for bucket, keys := range keysByBucket {
		for batch := range slices.Chunk(keys, keysPerRequest) {
			group.Go(func() error { return s.deleteBatch(ctx, bucket, batch) })
		}
	}
	return group.Wait()
}

func (s *s3) deleteBatch(ctx context.Context, bucket string, batch []minio.ObjectInfo) error {
	first := fmt.Sprintf("%s%s/%s", s3Scheme, bucket, batch[0].Key)
	return s.retry(ctx, "deleting", first, func(string, string) error {
		results, err := s.core.RemoveObjectsWithIter(ctx, bucket, slices.Values(batch), minio.RemoveObjectsOptions{})
		if err != nil {
			return err
		}
		for result := range results {
			if err == nil && minio.ToErrorResponse(result.Err).Code != minio.NoSuchKey {
				err = result.Err
			}
		}
		return errors.Join(err, ctx.Err())
	})
}

func (s *s3) Clear(ctx context.Context, folder string) error {
	options := minio.ListObjectsOptions{Recursive: true}
	for {
		objects, err := s.list(ctx, folder, options, clearBatch)
		if err != nil {
			return err
		}
		uris := make([]string, len(objects))
		for i, obj := range objects {
			uris[i] = obj.URI
		}
		if err := s.Delete(ctx, uris...); err != nil || len(uris) < clearBatch {
			return err
		}
		_, options.StartAfter = splitURI(uris[len(uris)-1])
	}
}

func splitURI(uri string) (bucket, key string) {
	bucket, key, _ = strings.Cut(strings.TrimPrefix(uri, s3Scheme), "/")
	return bucket, key
}

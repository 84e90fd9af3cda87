package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/minio/minio-go/v7"
)

const (
	// attemptMetadata names the attempt that wrote an object.
	attemptMetadata = "Evenfold-Attempt"
	// receiptSuffix marks the object that holds the id of a scratch object's
	// upload. Not every store can list uploads, so without it nobody could abort
	// the upload of a worker that died.
	receiptSuffix = ".evenfold-upload"
)

func (s *s3) Begin(ctx context.Context, uri, attempt string) (Upload, error) {
	up := Upload{URI: uri, Attempt: attempt}
	err := s.retry(ctx, "starting an upload to", uri, func(bucket, key string) (err error) {
		options := minio.PutObjectOptions{UserMetadata: map[string]string{attemptMetadata: attempt}}
		up.ID, err = s.core.NewMultipartUpload(ctx, bucket, key, options)
		return err
	})
	return up, err
}

func (s *s3) Check(ctx context.Context, up Upload) error {
	_, err := s.checkedParts(ctx, up)
	return err
}

// checkedParts lists an upload's parts, and fails if they do not make the object.
func (s *s3) checkedParts(ctx context.Context, up Upload) ([]minio.CompletePart, error) {
	var parts []minio.CompletePart
	var size, previous int64
	page := minio.ListObjectPartsResult{IsTruncated: true}
	for page.IsTruncated {
		err := s.retry(ctx, "checking the upload to", up.URI, func(bucket, key string) (err error) {
			page, err = s.core.ListObjectParts(ctx, bucket, key, up.ID, len(parts), 1000)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, part := range page.ObjectParts {
			if part.PartNumber != len(parts)+1 || len(parts) > 0 && previous < smallestLegalPart {
				return nil, fmt.Errorf("the upload to %s has a gap or an undersized part before part %d", up.URI, part.PartNumber)
			}
			parts = append(parts, minio.CompletePart{PartNumber: part.PartNumber, ETag: part.ETag})
			size, previous = size+part.Size, part.Size
		}
	}
	switch {
	case len(parts) == 0:
		// Every filled upload has a part. Some stores answer so for one that is gone.
		return nil, fmt.Errorf("the content of the upload to %s: %w", up.URI, ErrNotFound)
	case size != up.Size:
		return nil, errUploadSize(up, size)
	}
	return parts, nil
}

func (s *s3) Complete(ctx context.Context, up Upload) error {
	parts, err := s.checkedParts(ctx, up)
	if err == nil {
		err = s.completeParts(ctx, up, parts)
	}
	return s.unlessPublished(ctx, up, err)
}

func (s *s3) completeParts(ctx context.Context, up Upload, parts []minio.CompletePart) error {
	return s.retry(ctx, "completing the upload to", up.URI, func(bucket, key string) error {
		_, err := s.core.CompleteMultipartUpload(ctx, bucket, key, up.ID, parts, minio.PutObjectOptions{})
		return err
	})
}

// unlessPublished settles what it means that an upload is gone: it may have
// been aborted, have expired, or have been completed by an earlier request.
func (s *s3) unlessPublished(ctx context.Context, up Upload, err error) error {
	if !errors.Is(err, ErrNotFound) {
		return err
	}
	info, headErr := s.head(ctx, up.URI)
	if headErr != nil && !errors.Is(headErr, ErrNotFound) {
		return headErr
	}
	if headErr == nil && info.UserMetadata[attemptMetadata] == up.Attempt && info.Size == up.Size {
		return nil
	}
	return err
}

func (s *s3) Abort(ctx context.Context, up Upload) error {
	err := s.retry(ctx, "aborting the upload to", up.URI, func(bucket, key string) error {
		return s.core.AbortMultipartUpload(ctx, bucket, key, up.ID)
	})
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}

// abortOrphans aborts the upload of each receipt among uris whose object is not.
func (s *s3) abortOrphans(ctx context.Context, uris []string) error {
	present := make(map[string]bool, len(uris))
	for _, uri := range uris {
		present[uri] = true
	}
	for _, uri := range uris {
		object, isReceipt := strings.CutSuffix(uri, receiptSuffix)
		if !isReceipt || present[object] {
			continue
		}
		id, err := s.Get(ctx, uri)
		if err == nil {
			err = s.Abort(ctx, Upload{URI: object, ID: string(id)})
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return err
		}
	}
	return nil
}

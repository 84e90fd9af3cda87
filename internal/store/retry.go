package store

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/s3utils"

	"github.com/evenfold/evenfold/internal/job"
)

type timing struct {
	// stall is how long a connection may stay silent.
	stall time.Duration
	// patience is how long a request is retried.
	patience time.Duration
	// longestWait bounds the pause between two tries.
	longestWait time.Duration
}

var defaultTiming = timing{stall: 30 * time.Second, patience: 150 * time.Second, longestWait: 2 * time.Second}

// retry calls request until it succeeds, fails for good or has failed for too
// long. The verb and the URI describe the request in errors.
func (s *s3) retry(ctx context.Context, verb, uri string, request func(bucket, key string) error) error {
	bucket, key := splitURI(uri)
	if err := s3utils.CheckValidBucketName(bucket); err != nil {
		return job.Fatalf(job.InvalidSpec, "%s: %w", uri, err)
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.MaxInterval = s.timing.longestWait/100, s.timing.longestWait
	start := time.Now()
	warnAfter := s.timing.longestWait
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		if last = request(bucket, key); last == nil {
			return struct{}{}, nil
		}
		if lasting := lastingError(last); lasting != nil {
			last = lasting
			return struct{}{}, backoff.Permanent(lasting)
		}
		if time.Since(start) > warnAfter && ctx.Err() == nil {
			warnAfter *= 4
			slog.WarnContext(ctx, "The store is failing; still trying", "request", verb+" "+uri, "error", last)
		}
		return struct{}{}, last
	}, backoff.WithBackOff(waits), backoff.WithMaxElapsedTime(s.timing.patience))

	var fatal *job.Fatal
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return fmt.Errorf("%s %s: %w", verb, uri, ctx.Err())
	case errors.As(last, &fatal):
		return job.Fatalf(fatal.Reason, "%s %s: %w", verb, uri, fatal.Err)
	case lastingError(last) != nil:
		return fmt.Errorf("%s %s: %w", verb, uri, last)
	}
	// The cause is not wrapped, lest a caller take its io.EOF for the end of the data.
	return fmt.Errorf("%s %s: gave up after %s: %s", verb, uri, time.Since(start).Round(time.Second), last.Error())
}

// lastingError translates an error that trying again cannot cure into the
// store's terms. For any other it returns nil.
func lastingError(err error) error {
	var (
		fatal       *job.Fatal
		response    minio.ErrorResponse
		certificate *tls.CertificateVerificationError
	)
	switch {
	case errors.Is(err, ErrNotFound), errors.Is(err, ErrChanged), errors.As(err, &fatal):
		return err
	case errors.As(err, &response):
		return lastingResponse(response)
	case errors.As(err, &certificate):
		return job.Fatalf(StoreRefused, "%w (a private CA goes in the Secret as %s, or outside a cluster in AWS_CA_BUNDLE)", certificate, CABundle)
	case errors.Is(err, http.ErrSchemeMismatch):
		return job.Fatalf(StoreRefused, "storage.endpoint starts with https://, but the store speaks plain HTTP")
	}
	return nil
}

func lastingResponse(r minio.ErrorResponse) error {
	switch r.Code {
	case minio.NoSuchKey, minio.NoSuchUpload:
		return ErrNotFound
	case minio.PreconditionFailed, minio.InvalidRange:
		return ErrChanged
	case minio.NoSuchBucket:
		return job.Fatalf(BucketNotFound, "the bucket does not exist")
	case "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded":
		return refusal(StoreFull, r)
	case minio.AccessDenied:
		return refusal(AccessDenied, r)
	case "RequestTimeout", "IncompleteBody", "OperationAborted", "SlowDown", minio.InternalError:
		return nil
	}
	switch status := r.StatusCode; {
	case status == http.StatusInsufficientStorage:
		return refusal(StoreFull, r)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, r.Code == "ExpiredToken", r.Code == "InvalidToken":
		return refusal(AccessDenied, r)
	case status == http.StatusRequestTimeout, status == http.StatusTooManyRequests, status == statusClientClosed:
		return nil
	case status == http.StatusNotImplemented, status >= 300 && status < 500:
		return refusal(StoreRefused, r)
	}
	return nil
}

// statusClientClosed is what MinIO and nginx answer to a request they think was cut off.
const statusClientClosed = 499

func refusal(reason string, r minio.ErrorResponse) error {
	message := strings.TrimSpace(r.Message)
	if r.Region != "" && reason == StoreRefused {
		message += fmt.Sprintf(" (the bucket's storage.region is %s)", r.Region)
	}
	return job.Fatalf(reason, "%s: %s", r.Code, message)
}

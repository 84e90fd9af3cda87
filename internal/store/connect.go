package store

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
	_ "golang.org/x/crypto/x509roots/fallback" // A user's image may hold no CA certificates.

	"github.com/evenfold/evenfold/internal/job"
)

// Keys of a Secret. The first three are also the usual environment variables.
const (
	AccessKeyID     = "AWS_ACCESS_KEY_ID"
	SecretAccessKey = "AWS_SECRET_ACCESS_KEY"
	SessionToken    = "AWS_SESSION_TOKEN"
	CABundle        = "ca.crt"
)

// Secret is the data of the Kubernetes Secret that storage.secretName names.
type Secret map[string][]byte

// SecretFromEnv takes the keys from the environment, and a private CA from the
// file that AWS_CA_BUNDLE names.
func SecretFromEnv() (Secret, error) {
	secret := Secret{}
	for _, key := range []string{AccessKeyID, SecretAccessKey, SessionToken} {
		secret[key] = []byte(os.Getenv(key))
	}
	if path := os.Getenv("AWS_CA_BUNDLE"); path != "" {
		bundle, err := os.ReadFile(path)
		if err != nil {
			return nil, fmt.Errorf("reading AWS_CA_BUNDLE: %w", err)
		}
		secret[CABundle] = bundle
	}
	return secret, nil
}

// text drops the line end that `echo KEY | base64` leaves in a Secret.
func (s Secret) text(key string) string { return strings.TrimSpace(string(s[key])) }

func newS3(via string, storage job.Storage, secret Secret, timing timing) (*s3, error) {
	endpoint, err := ParseEndpoint(storage)
	if err != nil {
		return nil, err
	}
	creds, err := signIn(storage, secret)
	if err != nil {
		return nil, err
	}
	transport, err := newTransport(secret[CABundle], timing.stall)
	if err != nil {
		return nil, err
	}
	if dial := transport.DialContext; via != "" {
		transport.Proxy = nil
		transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) { return dial(ctx, network, via) }
	}
	core, err := minio.NewCore(endpoint.Host, &minio.Options{
		Creds:     creds,
		Secure:    endpoint.Scheme == "https",
		Transport: transport,
		// With no region the client would look one up, and not retry that.
		Region:     cmp.Or(storage.Region, s3utils.GetRegionFromURL(*endpoint), "us-east-1"),
		MaxRetries: 1,
	})
	if err != nil {
		return nil, job.Fatalf(job.InvalidSpec, "storage.endpoint: %w", err)
	}
	return &s3{core: core, timing: timing}, nil
}

// ParseEndpoint returns the address of the store, which is AWS unless storage names another.
func ParseEndpoint(storage job.Storage) (*url.URL, error) {
	endpoint, err := url.Parse(cmp.Or(storage.Endpoint, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Scheme != "http" && endpoint.Scheme != "https" ||
		endpoint.Host == "" || endpoint.User != nil || strings.Trim(endpoint.Path, "/") != "" {
		// The value is not repeated, since it may hold a password.
		return nil, job.Fatalf(job.InvalidSpec, "storage.endpoint must be http://HOST[:PORT] or https://HOST[:PORT], with no user, bucket or path")
	}
	return endpoint, nil
}

// signIn picks exactly one source of credentials. A chain of them would hide
// errors and go on anonymously.
func signIn(storage job.Storage, secret Secret) (*credentials.Credentials, error) {
	id, key := secret.text(AccessKeyID), secret.text(SecretAccessKey)
	switch {
	case storage.Auth == job.Anonymous:
		return credentials.NewStatic("", "", "", credentials.SignatureAnonymous), nil
	case storage.Auth == job.InstanceProfile, id == "" && key == "" && hasWorkloadIdentity():
		provider := &credentials.IAM{Region: storage.Region}
		if os.Getenv(webIdentityToken) != "" {
			provider.Endpoint = os.Getenv("AWS_ENDPOINT_URL_STS")
		}
		return credentials.New(identity{provider}), nil
	case id != "" && key != "":
		return credentials.NewStaticV4(id, key, secret.text(SessionToken)), nil
	}
	return nil, job.Fatalf(AccessDenied,
		"no credentials for the store: give both %s and %s (on a cluster in the Secret that storage.secretName names, "+
			"otherwise in the environment), use a workload identity, or set storage.auth", AccessKeyID, SecretAccessKey)
}

const webIdentityToken = "AWS_WEB_IDENTITY_TOKEN_FILE"

// hasWorkloadIdentity reports whether the IAM provider has a source other than
// the machine's own role, which a job gets only by asking for it.
func hasWorkloadIdentity() bool {
	return cmp.Or(
		os.Getenv(webIdentityToken),
		os.Getenv("AWS_CONTAINER_CREDENTIALS_FULL_URI"),
		os.Getenv("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"),
	) != ""
}

// identity gets credentials from the cloud, and makes a refusal fatal.
type identity struct{ *credentials.IAM }

// overloaded matches the HTTP status of a passing fault, which is all that the
// IAM provider reports of a reply that it cannot read.
var overloaded = regexp.MustCompile(`^(5\d\d|429) `)

func (i identity) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	value, err := i.IAM.RetrieveWithCredContext(cc)
	if err == nil || errors.As(err, new(*url.Error)) || overloaded.MatchString(err.Error()) {
		return value, err
	}
	var reply credentials.ErrorResponse
	if errors.As(err, &reply) && (reply.STSError.Type == "Receiver" ||
		reply.STSError.Code == "Throttling" || reply.STSError.Code == "IDPCommunicationError") {
		return value, err
	}
	return value, job.Fatalf(AccessDenied, "getting credentials for the workload identity: %w", err)
}

func newTransport(privateCA []byte, stall time.Duration) (*http.Transport, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(privateCA) > 0 {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, fmt.Errorf("loading the system's CA certificates: %w", err)
		}
		if !roots.AppendCertsFromPEM(privateCA) {
			return nil, job.Fatalf(job.InvalidSpec, "the store's %s holds no PEM certificate", CABundle)
		}
		config.RootCAs = roots
	}
	dialer := net.Dialer{Timeout: stall / 3}
	return &http.Transport{
		Proxy: http.ProxyFromEnvironment,
		DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := dialer.DialContext(ctx, network, address)
			if err != nil {
				return nil, err
			}
			return watchedConn{Conn: conn, stall: stall}, nil
		},
		TLSClientConfig:     config,
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     stall / 2,
		// An object stored with Content-Encoding: gzip must arrive as stored.
		DisableCompression: true,
	}, nil
}

// watchedConn fails once no byte has moved either way for the time of stall.
type watchedConn struct {
	net.Conn
	stall time.Duration
}

func (c watchedConn) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.stall)) // It fails only where Read will.
	return c.Conn.Read(p)
}

func (c watchedConn) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.stall))
	return c.Conn.Write(p)
}

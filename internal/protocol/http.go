package protocol

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	syncPath = "/v1/sync"
	pollPath = "/v1/poll"

	// maxSyncReply bounds what the operator reads from a pod that it cannot trust.
	maxSyncReply = 512 << 10
	maxMessage   = 256 << 20

	connectTimeout = 2 * time.Second
	// replyTimeout runs from the end of a request, and leaves a busy tracker
	// some seconds beyond its hold.
	replyTimeout = 6 * time.Second
	callTimeout  = 25 * time.Second
)

// Tracker is the tracker as the operator and the workers see it.
type Tracker interface {
	Sync(ctx context.Context, request *SyncRequest) (*SyncReply, error)
	Poll(ctx context.Context, report *Report) (*Instruction, error)
}

// The operator may be newer than a run's pods, so it speaks JSON. Workers run
// the tracker's own version, and send binary keys in bulk.
type codec struct {
	encode func(io.Writer, any) error
	decode func(io.Reader, any) error
}

var (
	jsonCodec = codec{
		func(w io.Writer, v any) error { return json.NewEncoder(w).Encode(v) },
		func(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) },
	}
	gobCodec = codec{
		func(w io.Writer, v any) error { return gob.NewEncoder(w).Encode(v) },
		func(r io.Reader, v any) error { return gob.NewDecoder(r).Decode(v) },
	}
)

// NewServer returns a server for ServeTLS that answers only holders of the key.
func NewServer(key Key, tracker Tracker) (*http.Server, error) {
	config, err := key.TLS()
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("POST "+syncPath, handle(jsonCodec, tracker.Sync))
	mux.Handle("POST "+pollPath, handle(gobCodec, tracker.Poll))
	return &http.Server{Handler: mux, TLSConfig: config, ReadHeaderTimeout: callTimeout, IdleTimeout: time.Minute}, nil
}

func handle[In, Out any](c codec, serve func(context.Context, *In) (*Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := c.decode(http.MaxBytesReader(w, r.Body, maxMessage), &in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		out, err := serve(r.Context(), &in)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		_ = c.encode(w, out) // A caller that went away calls again.
	}
}

// Client calls the trackers of one run. Every call has a time-out.
type Client struct{ http http.Client }

// NewClient returns a client that talks only to holders of the key.
func NewClient(key Key) (*Client, error) {
	config, err := key.TLS()
	if err != nil {
		return nil, err
	}
	return &Client{http.Client{
		Timeout:       callTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig:        config,
			DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout:    replyTimeout,
			ResponseHeaderTimeout:  replyTimeout,
			MaxResponseHeaderBytes: 16 << 10,
			DisableCompression:     true,
			// With HTTP/2 a cancelled call keeps its connection, and a dead one is noticed.
			ForceAttemptHTTP2: true,
			HTTP2:             &http.HTTP2Config{SendPingTimeout: 2 * PollHold, PingTimeout: replyTimeout},
			IdleConnTimeout:   time.Minute,
		},
	}}, nil
}

// Close frees the client's connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// Sync calls the tracker at address (host:port). The reply's progress is cut to
// the size that a status may have; its demand is the caller's to clamp.
func (c *Client) Sync(ctx context.Context, address string, request *SyncRequest) (*SyncReply, error) {
	var reply SyncReply
	if err := c.call(ctx, address+syncPath, jsonCodec, request, &reply, maxSyncReply); err != nil {
		return nil, err
	}
	if len(reply.Stamp.Tracker) > maxID || len(reply.Plan) > maxID {
		return nil, fmt.Errorf("the tracker at %s sent an id of over %d bytes", address, maxID)
	}
	if reply.Progress != nil {
		Bound(reply.Progress)
	}
	return &reply, nil
}

// Poll sends a worker's report to the tracker at address.
func (c *Client) Poll(ctx context.Context, address string, report *Report) (*Instruction, error) {
	var instruction Instruction
	if err := c.call(ctx, address+pollPath, gobCodec, report, &instruction, maxMessage); err != nil {
		return nil, err
	}
	return &instruction, nil
}

func (c *Client) call(ctx context.Context, target string, codec codec, in, out any, limit int64) error {
	var body bytes.Buffer
	if err := codec.encode(&body, in); err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+target, &body)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered with status %d", target, response.StatusCode)
	}
	if err := codec.decode(io.LimitReader(response.Body, limit), out); err != nil {
		return fmt.Errorf("reading the reply of %s: %w", target, err)
	}
	return nil
}

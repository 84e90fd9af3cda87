package protocol

import (
	"context"
	"crypto/tls"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
)

var operatorKey = []byte("the operator's own key")

type fakeTracker struct {
	calls atomic.Int64
	reply SyncReply
}

func (f *fakeTracker) Sync(context.Context, *SyncRequest) (*SyncReply, error) {
	f.calls.Add(1)
	return &f.reply, nil
}

func (f *fakeTracker) Poll(_ context.Context, report *Report) (*Instruction, error) {
	f.calls.Add(1)
	return &Instruction{Start: &Assignment{Task: Task{Attempt: report.Attempt}}}, nil
}

func serve(t *testing.T, key Key, tracker Tracker) (address string) {
	server, err := NewServer(key, tracker)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	go func() { _ = server.ServeTLS(listener, "", "") }()
	t.Cleanup(func() { server.Close() })
	return listener.Addr().String()
}

func newClient(t *testing.T, key Key) *Client {
	client, err := NewClient(key)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func TestOnlyHoldersOfTheRunsKeyAreServed(t *testing.T) {
	key, tracker := DeriveKey(operatorKey, "uid", "1"), &fakeTracker{}
	address := serve(t, key, tracker)
	strangers := map[string]*Client{"no certificate": newClient(t, key)}
	for name, other := range map[string]Key{
		"another job": DeriveKey(operatorKey, "other", "1"), "another run": DeriveKey(operatorKey, "uid", "2"), "another operator": DeriveKey(nil, "uid", "1"),
	} {
		strangers[name] = newClient(t, other)
	}
	tlsOf := func(c *Client) *tls.Config { return c.http.Transport.(*http.Transport).TLSClientConfig }
	tlsOf(strangers["no certificate"]).Certificates = nil
	for name, stranger := range strangers {
		tlsOf(stranger).VerifyConnection = nil // It is the tracker that must refuse.
		if _, err := stranger.Poll(t.Context(), address, &Report{}); err == nil || tracker.calls.Load() != 0 {
			t.Errorf("a client with %s was served", name)
		}
	}
	instruction, err := newClient(t, key).Poll(t.Context(), address, &Report{Attempt: "\xff"})
	if err != nil || instruction.Start.Task.Attempt != "\xff" {
		t.Errorf("the run's own worker got %v, %v", instruction, err)
	}
}

func TestNoServerWithoutTheKeyIsSpokenTo(t *testing.T) {
	var calls atomic.Int64
	stranger := httptest.NewUnstartedServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls.Add(1) }))
	stranger.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	stranger.StartTLS()
	defer stranger.Close()
	_, err := newClient(t, DeriveKey(operatorKey, "uid", "1")).Sync(t.Context(), stranger.Listener.Addr().String(), &SyncRequest{})
	if err == nil || !strings.Contains(err.Error(), "does not hold this run's key") || calls.Load() != 0 {
		t.Errorf("got %v after %d calls", err, calls.Load())
	}
}

func TestAReplyCannotBloatTheStatus(t *testing.T) {
	key, long := DeriveKey(operatorKey, "uid", "1"), strings.Repeat("é", 5000)
	progress := &job.Progress{Message: long, Counters: job.Counters{long: 1}, Skew: &job.Skew{HotKeys: make([]job.HotKey, 100)}}
	for i := range 1000 {
		progress.Counters[fmt.Sprint(i)] = 1
		progress.Failures = append(progress.Failures, job.Failure{Message: long[:i/990*len(long)]})
	}
	reply, err := newClient(t, key).Sync(t.Context(), serve(t, key, &fakeTracker{reply: SyncReply{Progress: progress}}), &SyncRequest{})
	if err != nil {
		t.Fatal(err)
	}
	p := reply.Progress
	if len(p.Message) > MaxMessage || !utf8.ValidString(p.Message) || len(p.Counters) > MaxCounters ||
		len(p.Failures) != MaxFailures || len(p.Failures[0].Message) > MaxMessage || len(p.Skew.HotKeys) != maxHotKeys {
		t.Errorf("the progress was not cut: %.500v", p)
	}
	huge := &fakeTracker{reply: SyncReply{Progress: &job.Progress{Message: strings.Repeat("x", maxSyncReply)}}}
	if _, err := newClient(t, key).Sync(t.Context(), serve(t, key, huge), &SyncRequest{}); err == nil {
		t.Error("an oversized reply was read")
	}
}

func TestAPlanIsRecordedOnlyForTheHolderOfTheEpochInARunThatGoesOn(t *testing.T) {
	stored := job.Grant{Epoch: 1, Tracker: "a"}
	for _, c := range []struct {
		tracker string
		order   Order
		want    job.Grant
	}{
		{"a", Proceed, job.Grant{Epoch: 1, Tracker: "a", Plan: "p"}},
		{"a", Suspend, stored},
		{"b", Proceed, job.Grant{Epoch: 2, Tracker: "b"}},
	} {
		if got := NextGrant(stored, &SyncReply{Stamp: Stamp{Tracker: c.tracker}, Plan: "p"}, c.order); got != c.want {
			t.Errorf("tracker %s under order %q: got %+v, want %+v", c.tracker, c.order, got, c.want)
		}
	}
}

func TestATrackersNameHoldsItsAddressAndSortsByEpoch(t *testing.T) {
	const scratch, address = Scratch("s3://a-b/c-d/"), "[fd00::1]:7077"
	name := scratch.Tracker(10, address)
	if got, err := TrackerAddress(name); got != address || name < scratch.Tracker(9, address) {
		t.Errorf("%s gave %q, %v", name, got, err)
	}
}

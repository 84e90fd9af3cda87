package controllers

import (
	"context"
	"reflect"
	"sync"
	"time"

	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/types"

	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// progressInterval is the least time between status writes that only report progress.
	progressInterval = time.Second
	// syncInterval and syncBurst bound the calls to a tracker that answers at once or not at all.
	syncInterval = 50 * time.Millisecond
	syncBurst    = 40
)

// TrackerClient calls the trackers of one run, as *protocol.Client does.
type TrackerClient interface {
	Sync(ctx context.Context, address string, request *protocol.SyncRequest) (*protocol.SyncReply, error)
	Close()
}

// link keeps a call to one tracker pod open, so that no pass ever waits for a pod.
type link struct {
	pod     types.UID
	address string
	close   context.CancelFunc

	mu      sync.Mutex
	request protocol.SyncRequest
	// interrupt ends the call in flight.
	interrupt context.CancelFunc
	latest    linkState
	published time.Time
}

type linkState struct {
	// reply is the latest that was worth a pass.
	reply *protocol.SyncReply
	// heard is when the tracker last answered, or else when the link was opened.
	heard time.Time
	// err is that of the last call.
	err error
}

// openLink starts calling a tracker, and calls wake whenever there is a reply to act on.
func openLink(ctx context.Context, client TrackerClient, pod types.UID, address string, request protocol.SyncRequest, wake func()) *link {
	l := &link{pod: pod, address: address, request: request, interrupt: func() {}, latest: linkState{heard: time.Now()}}
	ctx, l.close = context.WithCancel(ctx)
	go func() {
		defer client.Close()
		var seen protocol.Stamp
		for limiter := rate.NewLimiter(rate.Every(syncInterval), syncBurst); limiter.Wait(ctx) == nil; {
			reply, err := l.call(ctx, client, seen)
			switch {
			case reply != nil:
				if seen = reply.Stamp; l.publish(reply) {
					wake()
				}
			case err != nil:
				time.Sleep(syncInterval)
			}
		}
	}()
	return l
}

// call syncs once. It returns neither reply nor error if it was interrupted.
func (l *link) call(ctx context.Context, client TrackerClient, seen protocol.Stamp) (*protocol.SyncReply, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	l.mu.Lock()
	request := l.request
	l.interrupt = cancel
	l.mu.Unlock()

	request.Seen = seen
	reply, err := client.Sync(ctx, l.address, &request)
	if err != nil && ctx.Err() != nil {
		return nil, nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest.err = err
	return reply, err
}

// publish reports whether the reply is worth a pass: news always is, and progress now and then.
func (l *link) publish(reply *protocol.SyncReply) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	now, old := time.Now(), l.latest.reply
	l.latest.heard = now
	if old != nil && reflect.DeepEqual(newsOf(old), newsOf(reply)) &&
		(now.Sub(l.published) < progressInterval || reflect.DeepEqual(old.Progress, reply.Progress)) {
		return false
	}
	l.latest.reply, l.published = reply, now
	return true
}

// newsOf returns the parts of a reply that the operator must act on at once.
func newsOf(reply *protocol.SyncReply) []any {
	news := []any{reply.Stamp.Tracker, reply.Plan, reply.Obeyed, reply.Pods}
	if reply.Progress != nil {
		news = append(news, reply.Progress.Phase)
	}
	return news
}

// send makes the request the one to repeat, and delivers it at once if it is new.
func (l *link) send(request protocol.SyncRequest) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !reflect.DeepEqual(l.request, request) {
		l.request = request
		l.interrupt()
	}
}

func (l *link) state() linkState {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

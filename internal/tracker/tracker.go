// Package tracker plans a run, serves its workers and the operator, and commits
// its output. The decisions are package sched's; the I/O is here.
package tracker

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/sched"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
)

// Reasons for which the tracker fails a job or says that it waits.
const (
	InvalidOutput    = "InvalidOutput"
	OutputExists     = "OutputExists"
	StoreUnavailable = "StoreUnavailable"
)

// ErrSuperseded means that another tracker process has had the run since this one.
var ErrSuperseded = errors.New("a later tracker has taken over the run")

// Config is what a tracker works with.
type Config struct {
	Run *protocol.RunFile
	// Connect returns the job's store. Its error fails the job.
	Connect func() (store.Store, error)
	Funcs   step.Funcs
	// Address is where workers reach the tracker. It is empty if they share its
	// process, and then there can be no successor to store the state for.
	Address string
	Log     *slog.Logger
}

// Tracker is one tracker process. It serves the operator and the workers at
// once, and makes headway while Serve runs.
type Tracker struct {
	Config
	id   string
	born time.Time
	// store, claimed and saved belong to Serve.
	store store.Store
	// claimed says that the output's _OWNER names this job.
	claimed bool
	saved   checkpoint

	mu sync.Mutex
	// changed is closed and replaced when anything below changes, and on each tick.
	changed chan struct{}
	// request is the operator's latest since the tracker got its epoch.
	request protocol.SyncRequest
	// heirAt is when it got the epoch, if a predecessor had a commit plan then.
	heirAt     time.Time
	leaseEnd   time.Time
	superseded bool
	sched      *sched.Scheduler
	polls      []*heldPoll
	shown      outlook
	news       int64
}

// outlook is what the tracker tells the operator besides the scheduler's progress.
type outlook struct {
	// final replaces the scheduler's progress once the run has its outcome.
	final *job.Progress
	// doing names the store work in hand since doingSince.
	doing      string
	doingSince time.Time
	plan       string
	obeyed     protocol.Order
}

// heldPoll is a worker's report that waits for something to be said.
type heldPoll struct {
	report *protocol.Report
	reply  chan *protocol.Instruction
}

// slowStore is how long store work may take before the status mentions it.
const slowStore = 10 * time.Second

// New returns a tracker that waits for the operator to give it an epoch.
func New(config Config) *Tracker {
	return &Tracker{Config: config, id: rand.Text(), born: time.Now(), changed: make(chan struct{})}
}

// update makes a change under the lock, and passes on any news that comes of it.
func (t *Tracker) update(change func(now time.Time)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now, before := time.Now(), t.allNews()
	change(now)
	if t.allNews() != before {
		t.wake(now)
	}
}

func (t *Tracker) show(change func(o *outlook)) {
	t.update(func(time.Time) {
		change(&t.shown)
		t.news++
	})
}

func (t *Tracker) allNews() int64 {
	if t.sched == nil {
		return t.news
	}
	return t.news + t.sched.News()
}

func (t *Tracker) wake(now time.Time) {
	t.polls = slices.DeleteFunc(t.polls, func(p *heldPoll) bool { return t.answer(now, p) })
	t.broadcast()
}

func (t *Tracker) broadcast() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// await waits until a condition, which is called under the lock, holds.
func (t *Tracker) await(ctx context.Context, condition func(now time.Time) bool) error {
	for {
		t.mu.Lock()
		holds, changed := condition(time.Now()), t.changed
		t.mu.Unlock()
		if holds {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// awaitFor is await with a limit, after which the caller goes on regardless.
func (t *Tracker) awaitFor(ctx context.Context, limit time.Duration, condition func(now time.Time) bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = t.await(ctx, condition)
}

// Poll implements protocol.Tracker.
func (t *Tracker) Poll(ctx context.Context, report *protocol.Report) (*protocol.Instruction, error) {
	held := &heldPoll{report: report, reply: make(chan *protocol.Instruction, 1)}
	t.update(func(now time.Time) {
		if t.sched != nil {
			t.sched.Report(now, report)
		}
		if !t.answer(now, held) {
			t.polls = append(t.polls, held)
		}
		if !report.Running() {
			t.broadcast() // The clean-up may be waiting for this worker to stop.
		}
	})
	hold := time.NewTimer(protocol.PollHold)
	defer hold.Stop()
	select {
	case instruction := <-held.reply:
		return instruction, nil
	case <-hold.C:
	case <-ctx.Done():
	}
	t.update(func(time.Time) {
		t.polls = slices.DeleteFunc(t.polls, func(p *heldPoll) bool { return p == held })
	})
	select {
	case instruction := <-held.reply:
		return instruction, nil
	default:
		return &protocol.Instruction{}, nil
	}
}

func (t *Tracker) answer(now time.Time, p *heldPoll) bool {
	var instruction *protocol.Instruction
	switch {
	case t.sched != nil:
		instruction = t.sched.Instruct(now, p.report)
	case p.report.Running():
		instruction = &protocol.Instruction{Stop: true} // It is a predecessor's attempt.
	}
	if instruction != nil {
		p.reply <- instruction
	}
	return instruction != nil
}

// Sync implements protocol.Tracker. It answers early if ctx ends.
func (t *Tracker) Sync(ctx context.Context, request *protocol.SyncRequest) (reply *protocol.SyncReply, _ error) {
	t.update(func(now time.Time) {
		t.hear(now, request)
		t.broadcast()
	})
	if request.Seen.Tracker == t.id {
		t.awaitFor(ctx, protocol.SyncHold, func(time.Time) bool { return t.allNews() != request.Seen.News })
	}
	t.update(func(now time.Time) { reply = t.reply(now) })
	return reply, nil
}

func (t *Tracker) hear(now time.Time, request *protocol.SyncRequest) {
	grant, held := request.Grant, t.request.Grant
	switch {
	case held.Epoch != 0 && grant.Epoch > held.Epoch:
		t.superseded = true
		return
	case grant.Tracker != t.id, held.Epoch != 0 && request.Seen.Uptime < t.request.Seen.Uptime:
		return
	case held.Epoch == 0 && grant.Plan != "":
		t.heirAt = now
	}
	cleaning := t.request.Order == protocol.CleanUp
	t.request = *request
	if cleaning {
		t.request.Order = protocol.CleanUp
	}
	if request.Seen.Tracker == t.id {
		t.leaseEnd = t.born.Add(request.Seen.Uptime + leaseTime)
	}
	t.inform(now)
}

// inform passes the operator's latest word to the scheduler.
func (t *Tracker) inform(now time.Time) {
	if t.sched != nil {
		t.sched.Sync(now, &t.request)
		t.sched.Pause(now, t.request.Order != protocol.Proceed)
	}
}

func (t *Tracker) reply(now time.Time) *protocol.SyncReply {
	reply := &protocol.SyncReply{
		Stamp:    protocol.Stamp{Tracker: t.id, News: t.allNews(), Uptime: now.Sub(t.born)},
		Progress: t.progress(now),
		Plan:     t.shown.plan,
		Obeyed:   t.shown.obeyed,
	}
	switch {
	case t.sched != nil:
		reply.Pods = t.sched.Demand()
	case t.shown.final != nil || t.request.Order == protocol.CleanUp || !t.heirAt.IsZero():
		// No worker is needed, and any that a predecessor left may still be writing.
		reply.Pods = &protocol.PodDemand{}
		for _, pod := range t.request.Pods {
			reply.Pods.Remove = append(reply.Pods.Remove, pod.UID)
		}
	}
	return reply
}

func (t *Tracker) progress(now time.Time) *job.Progress {
	slow := t.shown.doing != "" && now.Sub(t.shown.doingSince) > slowStore
	progress := job.Progress{Phase: job.Pending}
	switch {
	case t.shown.final != nil:
		progress = *t.shown.final
		return &progress
	case t.sched != nil:
		progress = t.sched.Progress()
	case !slow:
		return nil
	}
	if slow {
		progress.Reason = StoreUnavailable
		progress.Message = "still " + t.shown.doing + ": the store at " +
			cmp.Or(t.Run.Spec.Storage.Endpoint, t.Run.Output()) + " is slow or does not answer"
	}
	return &progress
}

// doing names the store work in hand until the function it returns is called.
func (t *Tracker) doing(what string) (done func()) {
	t.update(func(now time.Time) { t.shown.doing, t.shown.doingSince = what, now })
	return func() { t.update(func(time.Time) { t.shown.doing = "" }) }
}

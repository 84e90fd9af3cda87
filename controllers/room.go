package controllers

import (
	"cmp"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/protocol"
)

// A job works once it has its tracker and one worker. Jobs that each hold only
// half of that could wait for one another for ever. So no job starts while a
// quota starves one that has, and if all are starved, all but the oldest yield.

const quotaExceeded = "QuotaExceeded"

// shortage is what keeps a job from having its tracker and one worker.
type shortage int

const (
	noShortage shortage = iota
	// shortOfQuota concerns one namespace.
	shortOfQuota
	// shortOfNodes concerns the whole cluster.
	shortOfNodes
)

// patience is how long a shortage lasts before a job yields, and half of how
// long it then stays away. Nodes get the time that an autoscaler needs.
func (s shortage) patience() time.Duration {
	if s == shortOfQuota {
		return 4 * time.Second
	}
	return 2 * time.Minute
}

// precedence is how long a starved job keeps others from starting. Its worker may never fit.
const precedence = 30 * time.Second

// claim is how a job stands for room.
type claim struct {
	created time.Time
	short   shortage
	since   time.Time
	// holds says that the job takes up room.
	holds bool
}

// room holds the claims of all unfinished jobs.
type room struct {
	mu     sync.Mutex
	claims map[client.ObjectKey]claim
}

// stake records a job's claim. A shortage keeps the time it began.
func (r *room) stake(job client.ObjectKey, c claim) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.claims == nil {
		r.claims = map[client.ObjectKey]claim{}
	}
	if old, ok := r.claims[job]; ok && old.short == c.short && old.holds == c.holds {
		c.since = old.since
	}
	r.claims[job] = c
}

func (r *room) release(job client.ObjectKey) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.claims, job)
}

// rivals counts the matching claims of the other jobs that a shortage concerns.
func (r *room) rivals(job client.ObjectKey, short shortage, match func(c claim, older bool) bool) (n int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	own := r.claims[job]
	for other, c := range r.claims {
		if other == job || short == shortOfQuota && other.Namespace != job.Namespace {
			continue
		}
		// Creation times have whole seconds.
		order := cmp.Or(c.created.Compare(own.created), cmp.Compare(other.Name, job.Name), cmp.Compare(other.Namespace, job.Namespace))
		if match(c, order < 0) {
			n++
		}
	}
	return n
}

// mayStart reports whether a job that has no pod may take room.
func (r *room) mayStart(job client.ObjectKey, now time.Time) bool {
	return r.rivals(job, shortOfQuota, func(c claim, _ bool) bool {
		return c.short == shortOfQuota && c.holds && now.Sub(c.since) < precedence
	}) == 0
}

// mustYield reports whether a job has to give up its room, because nobody can work and an older job waits too.
func (r *room) mustYield(job client.ObjectKey, now time.Time) bool {
	r.mu.Lock()
	own := r.claims[job]
	r.mu.Unlock()
	return own.short != noShortage && own.holds && now.Sub(own.since) > own.short.patience() &&
		r.rivals(job, own.short, func(c claim, _ bool) bool { return c.holds && c.short == noShortage }) == 0 &&
		r.rivals(job, own.short, func(c claim, older bool) bool { return older && c.holds && c.short == own.short }) > 0
}

// retryAfter is when a job should ask its quota again. Older jobs ask more
// often, which keeps the queue fair and a long one cheap.
func (r *room) retryAfter(job client.ObjectKey) time.Duration {
	ahead := r.rivals(job, shortOfQuota, func(c claim, older bool) bool { return older && c.short == shortOfQuota })
	return min(time.Duration(1+ahead)*250*time.Millisecond, time.Minute)
}

func (p *pass) admitted() bool { return p.now.After(p.yieldedUntil) && p.room.mayStart(p.key(), p.now) }

func (p *pass) queueForRoom() {
	p.waitFor(&obstacle{reason: "WaitingForRoom", message: "there is too little room, and other jobs need it first"})
	p.overQuota = true
	p.shareRoom()
}

// shareRoom records how the job stands for room, and has it yield if it must.
func (p *pass) shareRoom() {
	placed := func(pod *runPod) bool { return pod.live() && pod.State != protocol.PodUnplaced }
	tracker, workers := p.tracker(), p.count(isWorker)
	c := claim{created: p.job.CreationTimestamp.Time, since: p.now, holds: p.count(placed) > 0}
	switch {
	case p.overQuota && (tracker == nil || workers == 0):
		c.short, c.holds = shortOfQuota, tracker != nil || workers > 0
	case tracker != nil && !placed(tracker),
		workers > 0 && p.count(func(pod *runPod) bool { return isWorker(pod) && placed(pod) }) == 0:
		c.short = shortOfNodes
	}
	p.room.stake(p.key(), c)
	if c.short == shortOfQuota {
		p.again = 0
		p.lookAgain(p.room.retryAfter(p.key()))
	}
	if !p.committing() && p.room.mustYield(p.key(), p.now) {
		p.pausing, p.yieldedUntil = p.now, p.now.Add(2*c.short.patience())
		p.lookAgain(0)
	}
}

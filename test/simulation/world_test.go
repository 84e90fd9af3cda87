package simulation

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"sync"
	"time"
)

var (
	errDead    = errors.New("the process is dead")
	errNetwork = errors.New("the message was lost")
)

// world is one simulated cluster. Its lock guards everything in this package,
// and is never held while time passes.
type world struct {
	sync.Mutex
	seed  uint64
	start time.Time
	draws map[string]uint64
	// faults are the kinds that this seed has, with how likely each is.
	faults map[string]float64
	// budget is how many more faults may strike. Every run must end once it is spent.
	budget    int
	lastFault time.Time
	// seen counts what happened, to prove that the simulation gets there.
	seen       map[string]int
	trace      []string
	violations []string

	alive     context.Context
	processes sync.WaitGroup
	bucket    bucket
	trackers  map[string]*trackerPod
	// acknowledged is the run that the status calls Succeeded, until a later one has a plan.
	acknowledged string
}

// random returns a number that depends only on the seed, the label and how
// often it was asked for, so not on the order in which goroutines run.
func (w *world) random(label string) float64 {
	hash := fnv.New64a()
	hash.Write([]byte(label))
	w.draws[label]++
	source := rand.NewPCG(w.seed*0x9e3779b97f4a7c15+w.draws[label], hash.Sum64())
	return float64(source.Uint64()>>11) / (1 << 53)
}

func (w *world) upTo(label string, limit time.Duration) time.Duration {
	return time.Duration(w.random(label) * float64(limit))
}

func (w *world) pick(label string, n int) int { return int(w.random(label) * float64(n)) }

// strikes reports whether a fault of this kind happens here.
func (w *world) strikes(kind, where string) bool {
	// Calls at one instant come in any order, so the budget ends for all or none.
	if w.budget <= 0 && time.Now().After(w.lastFault) || w.faults[kind] == 0 || w.random(kind+where) >= w.faults[kind] {
		return false
	}
	w.budget, w.lastFault = w.budget-1, time.Now()
	w.note(kind, where)
	return true
}

func (w *world) note(event, detail string) {
	w.seen[event]++
	w.trace = append(w.trace, fmt.Sprintf("%12s %s: %s", time.Since(w.start), event, detail))
}

func (w *world) violate(format string, args ...any) {
	w.violations = append(w.violations, fmt.Sprintf(format, args...))
	w.note("VIOLATION", w.violations[len(w.violations)-1])
}

func (w *world) locked(do func()) {
	w.Lock()
	defer w.Unlock()
	do()
}

// settle lets everything else that happens at this instant happen first, so
// that no outcome depends on a race with a cancellation.
func settle(ctx context.Context) error {
	time.Sleep(time.Nanosecond)
	return ctx.Err()
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// process is a tracker or a worker as the network and the store see it.
type process struct {
	name string
	ctx  context.Context
	// terminate is SIGTERM. If dead is set as well, it was SIGKILL.
	terminate context.CancelFunc
	dead      bool
	// cutOff says that it reaches only the store, like a pod on a partitioned node.
	cutOff bool
}

func (w *world) newProcess(name string) *process {
	p := &process{name: name}
	p.ctx, p.terminate = context.WithCancel(w.alive)
	return p
}

func (p *process) kill() {
	p.dead = true
	p.terminate()
}

// strand cuts a process off, and lets it run on for a while.
func (w *world) strand(p *process) {
	p.cutOff = true
	time.AfterFunc(w.upTo(p.name+" strand", time.Minute), func() { w.locked(p.kill) })
}

// send carries a call to a tracker and its reply back, and may lose, delay or repeat either.
func send[Reply any](ctx context.Context, w *world, from, to *process, call func(context.Context) (*Reply, error)) (*Reply, error) {
	if err := settle(ctx); err != nil {
		return nil, err
	}
	w.Lock()
	link := from.name + " to " + to.name
	latency := time.Millisecond + w.upTo(link, 10*time.Millisecond)
	broken := from.dead || from.cutOff || to.dead || to.cutOff
	lost, repeated, unanswered := broken || w.strikes("lost message", link), w.strikes("repeated message", link), w.strikes("lost reply", link)
	late := w.upTo(link+" again", 8*time.Second)
	w.Unlock()

	if repeated && !broken {
		w.processes.Go(func() {
			if sleep(to.ctx, late) {
				_, _ = call(to.ctx)
			}
		})
	}
	if lost {
		sleep(ctx, latency+time.Second)
		return nil, errNetwork
	}
	if !sleep(ctx, latency) {
		return nil, ctx.Err()
	}
	reply, err := call(ctx)
	if !sleep(ctx, latency) {
		return nil, ctx.Err()
	}
	w.Lock()
	defer w.Unlock()
	if unanswered || to.dead {
		return nil, errNetwork
	}
	return reply, err
}

package engine

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
	"github.com/evenfold/evenfold/internal/task"
	"github.com/evenfold/evenfold/internal/tracker"
)

const (
	newInput  = "b a\nc a\nb d\n"
	newOutput = "a\t2\nb\t2\nc\t1\nd\t1\n"
	oldOutput = "an\t1\nold\t1\noutput\t1\n"
)

// withOldOutput leaves an output of three parts, and the input for a new one.
func (s site) withOldOutput() {
	s.clear("out/")
	s.put("in/a", "an old output\n")
	s.succeeds(s.wordCount(3))
	s.put("in/a", newInput)
}

// eachCall fails store call 0 of a job that replaces an earlier output, then
// call 1 and so on, and expects the job to reach each of the outcomes.
func (s site) eachCall(run func(faulty *storetest.Faulty, n int) (outcome string), want ...string) {
	outcomes := map[string]int{}
	for n, reached := 0, true; reached; n++ {
		s.withOldOutput()
		faulty := &storetest.Faulty{Store: s.store}
		outcomes[run(faulty, n)]++
		reached = faulty.Calls() > n
	}
	s.t.Log(outcomes)
	s.expect("outcomes", slices.Sorted(maps.Keys(outcomes)), want)
}

// judge holds a finished job to its promise.
func (s site) judge(progress job.Progress) (outcome string) {
	if progress.Phase == job.Succeeded {
		s.expect("output", s.output(), newOutput)
		s.expect("input records", progress.Counters[job.InputRecords], 3)
		return "exact"
	}
	if !strings.Contains(progress.Message, storetest.ErrInjected.Error()) {
		s.t.Fatalf("the job's failure hides its cause: %+v", progress)
	}
	s.expect("output after a failure", s.output(), oldOutput)
	return "failed"
}

func TestOneStoreFaultAtAnyCallLeavesTheNewOutputOrTheOld(t *testing.T) {
	for name, inject := range map[string]func(*storetest.Faulty, int){
		"refused":    func(f *storetest.Faulty, n int) { f.Before = storetest.FailCall(n) },
		"unanswered": func(f *storetest.Faulty, n int) { f.After = storetest.FailCall(n) },
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, s site) {
				s.eachCall(func(faulty *storetest.Faulty, n int) string {
					inject(faulty, n)
					local := s.wordCount(2)
					local.Store = faulty
					progress, _ := RunLocal(t.Context(), local)
					return s.judge(progress)
				}, "exact", "failed")
			})
		})
	}
}

// The store fails from one call on, until the job fails or its tracker gives
// up. Virtual time makes the wait for the commit lease free.
func TestASuccessorFinishesAfterAnOutageFromAnyCall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := onDisk(t)
		s.eachCall(func(faulty *storetest.Faulty, n int) string {
			var healed atomic.Bool
			faulty.Before = func(call storetest.Call) error {
				if healed.Load() {
					return nil
				}
				return storetest.FailFrom(n)(call)
			}
			local, suffix := s.wordCount(2), ""
			local.Store = faulty
			progress := s.runWithSuccessors(local, func() {
				healed.Store(true)
				if suffix = " by a successor"; !slices.Contains(s.list("out/"), job.SuccessFile) {
					suffix += " in mid-commit"
				}
			})
			return s.judge(progress) + suffix
		}, "exact", "exact by a successor", "exact by a successor in mid-commit", "failed")
	})
}

type currentTracker struct {
	atomic.Pointer[tracker.Tracker]
}

func (c *currentTracker) Poll(ctx context.Context, report *protocol.Report) (*protocol.Instruction, error) {
	return c.Load().Poll(ctx, report)
}

// runWithSuccessors runs a job as a cluster does: a tracker that gives up is replaced.
func (s site) runWithSuccessors(local Local, gaveUp func()) job.Progress {
	var parties sync.WaitGroup
	defer parties.Wait()
	ctx, end := context.WithCancel(s.t.Context())
	defer end()
	var current currentTracker
	next := func() {
		current.Store(tracker.New(tracker.Config{
			Run: &local.Run, Address: "here", Log: slog.New(slog.DiscardHandler),
			Connect: func() (store.Store, error) { return local.Store, nil },
		}))
	}
	next()
	parties.Go(func() {
		for current.Load().Serve(ctx) != nil && ctx.Err() == nil {
			gaveUp()
			next()
		}
	})
	workDir := s.t.TempDir()
	parties.Go(func() { local.work(ctx, &current, new(task.Reaper), workDir) })
	request := protocol.SyncRequest{Settings: local.Settings}
	request.Settings.Reduce = request.Settings.Map
	for {
		reply, _ := current.Load().Sync(ctx, &request)
		if reply.Progress != nil && reply.Progress.Phase.Finished() {
			return *reply.Progress
		}
		request.Grant, request.Seen = protocol.NextGrant(request.Grant, reply, protocol.Proceed), reply.Stamp
	}
}

func TestDamagedMapOutputIsMadeAgain(t *testing.T) {
	damages := map[string]func(s site, uri string){
		"missing": func(s site, uri string) { _ = s.store.Delete(context.Background(), uri) },
		"corrupt": func(s site, uri string) {
			data, _ := s.store.Get(context.Background(), uri)
			data[2] ^= 1
			_ = s.store.Put(context.Background(), uri, data)
		},
	}
	for name, damage := range damages {
		t.Run(name, func(t *testing.T) {
			onBoth(t, func(_ *testing.T, s site) {
				s.put("in/a", newInput)
				local := s.wordCount(1)
				var once sync.Once
				local.Store = s.before("Open", func(uri string) error {
					if strings.Contains(uri, "_scratch") {
						once.Do(func() { damage(s, uri) })
					}
					return nil
				})
				progress := s.succeeds(local)
				s.expect("output", s.output(), newOutput)
				s.expect("input records", progress.Counters[job.InputRecords], 3)
				s.expect("reason", progress.Failures[0].Reason, protocol.RunDamaged)
				s.expectTidy()
			})
		})
	}
}

// expiring is a store whose first uploads are gone by the time of one method.
type expiring struct {
	store.Store
	method string
}

func (e expiring) expire(ctx context.Context, method string, up store.Upload) {
	if method == e.method && !strings.Contains(up.Attempt, "copy") {
		_ = e.Abort(ctx, up)
	}
}

func (e expiring) Fill(ctx context.Context, up *store.Upload, size int64) (store.Writer, error) {
	e.expire(ctx, "Fill", *up)
	return e.Store.Fill(ctx, up, size)
}

func (e expiring) Check(ctx context.Context, up store.Upload) error {
	e.expire(ctx, "Check", up)
	return e.Store.Check(ctx, up)
}

func (e expiring) Complete(ctx context.Context, up store.Upload) error {
	e.expire(ctx, "Complete", up)
	return e.Store.Complete(ctx, up)
}

func TestAnExpiredUploadIsRedoneAtNoCost(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		for _, method := range []string{"Fill", "Check", "Complete"} {
			s.withOldOutput()
			local := s.wordCount(2)
			local.Store = expiring{s.store, method}
			progress := s.succeeds(local)
			s.expect("output", s.output(), newOutput)
			s.expect("output records and failed attempts", []int64{progress.Counters[job.OutputRecords], progress.FailedAttempts}, []int64{4, 0})
			s.expectTidy()
		}
	})
}

func TestAFullStoreFailsTheJobAtOnceAndKeepsTheOldOutput(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.withOldOutput()
		local := s.wordCount(1)
		local.Store = s.before("Fill", func(string) error { return job.Fatalf(store.StoreFull, "no space") })
		s.expect("failed attempts", s.fails(local, store.StoreFull, "no space").FailedAttempts, 1)
		s.expect("output", s.output(), oldOutput)
		s.expectTidy()
	})
}

func TestAnInputThatChangesFailsTheJobByName(t *testing.T) {
	onBoth(t, func(t *testing.T, s site) {
		s.put("in/a", newInput)
		local := s.wordCount(1)
		change := sync.OnceValue(func() error { return s.store.Put(t.Context(), s.root+"in/a", []byte("x y\nx y\nx y z\n")) })
		local.Store = s.before("Open", func(string) error { return change() })
		s.fails(local, protocol.InputChanged, "in/a")
	})
}

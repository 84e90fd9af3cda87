package simulation

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/format"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/sched"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
)

// The sort is of gensort's records, whose keys are uniform and do not compress.
const (
	sortBytes, sortObjects = 100e12, 100_000
	sortSlots              = 1000
	workerMemory           = 512 << 20
	slotBytesPerSecond     = 50e6
	// A buffered record takes this much more than its 100 bytes.
	bufferOverhead = 1.4
	// The store makes no smaller parts than this, so their number is an upper bound.
	smallestPart = 8 << 20
	// A run's index is about this share of it.
	indexShare = 1.0 / 2500
	// The summary keeps no sample below this level in so large a job, so the
	// model does not make the billion others.
	lowestLevel = 27

	// S3 Standard's list prices in us-east-1, in dollars a request.
	writePrice, readPrice = 0.005 / 1000, 0.0004 / 1000
)

type listing struct{ store.Store }

func (listing) Stat(context.Context, string) (store.Object, error) {
	return store.Object{}, store.ErrNotFound
}

func (listing) List(_ context.Context, folder string) (objects []store.Object, _ error) {
	for i := range sortObjects {
		objects = append(objects, store.Object{URI: fmt.Sprintf("%spart-%06d", folder, i), Size: sortBytes / sortObjects, ETag: fmt.Sprintf("%032x", i)})
	}
	return objects, nil
}

// stretch is a part of the key space, which runs from 0 to 1.
type stretch struct{ from, to float64 }

func stretchOf(r protocol.Range) stretch {
	place := func(p protocol.Position) float64 {
		var key [8]byte
		copy(key[:], p.Key)
		return float64(binary.BigEndian.Uint64(key[:])) / math.MaxUint64
	}
	if r.Open {
		return stretch{place(r.From), 1}
	}
	return stretch{place(r.From), place(r.To)}
}

// bigSort models the workers of the sort and counts their requests.
type bigSort struct {
	random *rand.Rand
	// merged holds the keys of each run that a merge task wrote.
	merged map[string]stretch

	tasks                          map[protocol.Kind]int
	writes, inputGets, shuffleGets int64
	shuffleBytes, outputBytes      int64
	fanIn, uploadParts             int
}

// upload counts the requests that write an object: its parts, and those that
// begin, record, check and complete it.
func (b *bigSort) upload(size int64) {
	parts := int(size/smallestPart) + 1
	b.writes, b.uploadParts = b.writes+int64(parts)+4, max(b.uploadParts, parts)
}

func (b *bigSort) newRun(t *protocol.Task, n int, order, size int64) protocol.Run {
	b.upload(size)
	return protocol.Run{URI: fmt.Sprintf("%srun-%d", t.Scratch, n), Order: order, Size: size, Bytes: size, Records: size / 100}
}

func (b *bigSort) do(t *protocol.Task) protocol.Result {
	b.tasks[t.Kind]++
	if t.Kind == protocol.Map {
		return b.mapTask(t)
	}
	result := protocol.Result{Counters: job.Counters{job.OutputRecords: 1}}
	b.fanIn = max(b.fanIn, len(t.Runs))
	var wanted stretch
	for _, segment := range t.Segments {
		wanted = stretchOf(segment.Ranges[0])
		for _, run := range t.Runs {
			held, isMerged := b.merged[run.URI]
			if !isMerged {
				held = stretch{0, 1}
			}
			size := int64(float64(run.Size) * max(0, min(held.to, wanted.to)-max(held.from, wanted.from)) / (held.to - held.from))
			result.InputBytes += size
			// One GET for the index, as if it were never cached, and one for the slice.
			b.shuffleGets, b.shuffleBytes = b.shuffleGets+2, b.shuffleBytes+size+int64(indexShare*float64(run.Size))
		}
	}
	if t.Kind == protocol.Reduce {
		b.upload(result.InputBytes)
		b.outputBytes += result.InputBytes
		return result
	}
	result.Runs = []protocol.Run{b.newRun(t, 0, t.Runs[0].Order, result.InputBytes)}
	b.merged[result.Runs[0].URI] = wanted
	return result
}

func (b *bigSort) mapTask(t *protocol.Task) protocol.Result {
	b.inputGets += int64(len(t.Split.Extents))
	result := protocol.Result{InputBytes: t.InputBytes, Counters: job.Counters{job.InputBytes: t.InputBytes}}
	for left := t.InputBytes; left > 0; {
		n := len(result.Runs)
		run := b.newRun(t, n, int64(t.Index)<<20|int64(n), min(left, int64(float64(t.BufferBytes)/bufferOverhead)))
		result.Runs, left = append(result.Runs, run), left-run.Size
		// As in a real run, samples lie at even steps of weight from a random start.
		start := b.random.Uint64() >> 2
		for at := (start>>lowestLevel + 1) << lowestLevel; at < start+uint64(run.Size); at += 1 << lowestLevel {
			key := binary.BigEndian.AppendUint64(make([]byte, 0, 10), uint64(float64(at-start)/float64(run.Size)*math.MaxUint64))[:10]
			result.Samples = append(result.Samples, protocol.Sample{
				Position: protocol.Position{Key: key, Order: run.Order}, GroupLen: len(key), Step: 17, Level: uint8(bits.TrailingZeros64(at)),
			})
		}
	}
	return result
}

// slot is a worker, which reports once a second.
type slot struct {
	report protocol.Report
	result protocol.Result
	ends   time.Time
}

func (s *slot) step(now time.Time, scheduler *sched.Scheduler, b *bigSort) {
	if s.report.Attempt != "" && !now.Before(s.ends) {
		s.report.Done = &protocol.Done{Result: s.result, Part: protocol.Part{Attempt: s.report.Attempt, Size: s.result.InputBytes}}
	}
	s.report.Sequence++
	scheduler.Report(now, &s.report)
	instruction := scheduler.Instruct(now, &s.report)
	if s.report.Done != nil {
		s.report.Attempt, s.report.Done = "", nil
	}
	if instruction != nil {
		s.report.Attempt, s.result = instruction.Start.Task.Attempt, b.do(&instruction.Start.Task)
		s.ends = now.Add(time.Duration(float64(s.result.InputBytes) / slotBytesPerSecond * (0.8 + 0.4*b.random.Float64()) * float64(time.Second)))
	}
}

// memoryWithSnapshot returns the live heap while a snapshot is being stored.
func memoryWithSnapshot(t *testing.T, scheduler *sched.Scheduler) (heap uint64, snapshot int) {
	data, err := scheduler.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	runtime.KeepAlive(data)
	return stats.HeapAlloc, len(data)
}

func TestA100TBSortOn1000Slots(t *testing.T) {
	run := &protocol.RunFile{
		Job: job.Identity{UID: "0b9e6a52-3a7c-4c5e-9a53-6f1d2c3b4a59", Run: "1-0123456789"},
		Spec: job.Spec{
			Inputs: []job.Input{{URI: "s3://benchmarks/gensort/", Format: job.FixedLength, FixedLength: &job.FixedLengthSize{RecordBytes: 100, KeyBytes: 10}}},
			Output: job.Output{URI: "s3://benchmarks/sorted/"},
		},
	}
	splits, err := format.Splits(t.Context(), listing{}, &run.Spec, sortSlots)
	if err != nil {
		t.Fatal(err)
	}
	role, buffer := protocol.RoleSettings{Slots: sortSlots, MemoryBytes: workerMemory}, task.BufferBytes(workerMemory)
	start := time.Unix(1e9, 0)
	scheduler := sched.New(start, run, 1, protocol.Settings{Map: role, Reduce: role, MaxAttempts: 1}, sched.Plan{Splits: splits, MapBuffer: buffer, ReduceBuffer: buffer})
	slots := make([]slot, sortSlots)
	for i := range slots {
		slots[i].report.Worker = protocol.Worker{PodUID: fmt.Sprint(i), Role: protocol.AnyRole, Process: 1}
	}
	b := &bigSort{random: rand.New(rand.NewPCG(1, 1)), merged: map[string]stretch{}, tasks: map[protocol.Kind]int{}}
	var peak uint64
	var largestSnapshot int
	now, measured := start, -1
	for ; !scheduler.Complete() && scheduler.Failure() == nil; now = now.Add(time.Second) {
		scheduler.Tick(now)
		for i := range slots {
			slots[i].step(now, scheduler, b)
		}
		// The state is largest just before the cut and at the end.
		p := scheduler.Progress()
		if stage := int(p.Maps.Percent/99 + p.Reduces.Percent/99 + min(p.Reduces.Total, 1)); stage != measured {
			heap, snapshot := memoryWithSnapshot(t, scheduler)
			measured, peak, largestSnapshot = stage, max(peak, heap), max(largestSnapshot, snapshot)
		}
	}
	if err := scheduler.Failure(); err != nil {
		t.Fatal(err)
	}
	skew, meanGet := scheduler.Outcome().Success.Skew, b.shuffleBytes/b.shuffleGets
	t.Logf("tasks %v in %s; largest reducer %.2f times the mean", b.tasks, now.Sub(start), float64(skew.LargestInputBytes)/float64(skew.MeanInputBytes))
	t.Logf("tracker: %d MiB of live heap at most, snapshots of up to %d MiB", peak>>20, largestSnapshot>>20)
	t.Logf("fan-in %d at most; %d shuffle GETs of %.1f MiB on average; %d parts to an upload at most", b.fanIn, b.shuffleGets, float64(meanGet)/(1<<20), b.uploadParts)
	t.Logf("%d writes and %d reads cost $%.0f", b.writes, b.inputGets+b.shuffleGets, float64(b.writes)*writePrice+float64(b.inputGets+b.shuffleGets)*readPrice)
	for what, holds := range map[string]bool{
		"every byte reaches the output":       math.Abs(float64(b.outputBytes)/sortBytes-1) < 1e-5,
		"the tracker needs under half a GiB":  peak < 512<<20,
		"no task merges over 512 runs":        b.fanIn <= 512,
		"shuffle GETs average at least 1 MiB": meanGet >= 1<<20,
		"no upload has over 10,000 parts":     b.uploadParts <= 10_000,
	} {
		if !holds {
			t.Errorf("it is not true that %s", what)
		}
	}
}

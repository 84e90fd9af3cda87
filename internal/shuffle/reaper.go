package shuffle

import (
	"context"
	"sync"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// Slice is a range of a local run that a task has read.
type Slice struct {
	run        protocol.Run
	start, end edge
	// No reader of another range needs the bytes between these offsets.
	from, to int64
}

// edge is a position in a run, as a map key. An open range ends at the zero edge.
type edge struct {
	uri, key     string
	order, index int64
}

func (c *cursor) slice() Slice {
	edgeAt := func(p protocol.Position) edge { return edge{c.run.URI, string(p.Key), p.Order, p.Index} }
	s := Slice{run: c.run, start: edgeAt(c.within.From), from: c.ownFrom, to: c.ownTo}
	if !c.within.Open {
		s.end = edgeAt(c.within.To)
	}
	return s
}

// Reaper deletes the files of local runs as they are used up, so that the
// output takes over their room on the disk and in the page cache. Workers share
// one, since the file where two slices meet is needed until both are done.
// The zero value is ready.
type Reaper struct {
	mutex sync.Mutex
	// The spent slices, joined where they meet.
	byStart, byEnd map[edge]*Slice
	deletions      sync.WaitGroup
}

// Spend takes slices that no task will read again. It does not wait for the
// deletions, which on a busy disk can take seconds.
func (r *Reaper) Spend(ctx context.Context, st store.Store, slices []Slice) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.byStart == nil {
		r.byStart, r.byEnd = map[edge]*Slice{}, map[edge]*Slice{}
	}
	var files []string
	for _, s := range slices {
		files = append(files, r.join(s)...)
	}
	if len(files) > 0 {
		r.deletions.Go(func() {
			_ = st.Delete(context.WithoutCancel(ctx), files...) // what is left goes with the rest of scratch
		})
	}
}

// join adds a slice to the spent ones, and returns the files that it completes.
func (r *Reaper) join(s Slice) []string {
	from, to := s.from, s.to
	if before := r.byEnd[s.start]; before != nil {
		delete(r.byEnd, s.start)
		s.start, s.from = before.start, before.from
		from = max(before.from, before.to-s.run.FileBytes+1)
	}
	if after := r.byStart[s.end]; after != nil {
		delete(r.byStart, s.end)
		s.end, s.to = after.end, after.to
		to = min(after.to, after.from+s.run.FileBytes-1)
	}
	r.byStart[s.start], r.byEnd[s.end] = &s, &s
	return filesWithin(&s.run, from, to)
}

// Wait returns once no deletion is under way.
func (r *Reaper) Wait() { r.deletions.Wait() }

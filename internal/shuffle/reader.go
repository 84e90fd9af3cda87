package shuffle

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store"
)

// Source opens runs. It remembers their indexes, since a slot reads other
// slices of the same runs task after task.
type Source struct {
	store store.Store

	mutex      sync.Mutex
	indexes    map[string]*runIndex
	indexBytes int
	// idle cursors keep their buffers for the next Reader.
	idle []*cursor
}

const (
	maxIndexCacheBytes = 32 << 20
	concurrentOpens    = 32
)

// NewSource returns a Source that reads from st.
func NewSource(st store.Store) *Source { return &Source{store: st, indexes: map[string]*runIndex{}} }

func (s *Source) index(ctx context.Context, run protocol.Run) (*runIndex, error) {
	s.mutex.Lock()
	index, known := s.indexes[run.URI]
	s.mutex.Unlock()
	if known {
		return index, nil
	}
	var blocks blockReader
	defer blocks.files.close()
	if err := blocks.open(ctx, s.store, run, run.Size-run.IndexSize, run.Size); err != nil {
		return nil, err
	}
	data, err := blocks.next()
	if err != nil {
		return nil, err
	}
	index = parseIndex(data)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.indexBytes += index.bytes(); s.indexBytes > maxIndexCacheBytes {
		clear(s.indexes)
		s.indexBytes = index.bytes()
	}
	s.indexes[run.URI] = index
	return index, nil
}

func (s *Source) takeCursor() *cursor {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.idle) == 0 {
		return new(cursor)
	}
	c := s.idle[len(s.idle)-1]
	s.idle = s.idle[:len(s.idle)-1]
	return c
}

// Reader merges the records that lie in some ranges of some runs. It is a record.Source.
type Reader struct {
	// Records and Bytes count what has been yielded.
	Records, Bytes int64
	// Slices are what it has opened of local runs.
	Slices []Slice

	ctx    context.Context
	source *Source
	meter  *protocol.Meter
	runs   []protocol.Run
	ranges []protocol.Range

	cursors []*cursor
	tree    loserTree
	current *chunk
	metered int64
	err     error
}

// Read returns a Reader that takes the ranges one after the other. It must be closed.
func (s *Source) Read(ctx context.Context, runs []protocol.Run, ranges []protocol.Range, meter *protocol.Meter) *Reader {
	runs = slices.SortedStableFunc(slices.Values(runs), func(a, b protocol.Run) int { return cmp.Compare(a.Order, b.Order) })
	return &Reader{ctx: ctx, source: s, meter: meter, runs: runs, ranges: splitAtSpans(ranges, runs)}
}

// splitAtSpans cuts ranges wherever a merged run starts, so that only the runs
// of one span are open at a time.
func splitAtSpans(ranges []protocol.Range, runs []protocol.Run) []protocol.Range {
	var starts []protocol.Position
	for _, run := range runs {
		if run.Span != nil {
			starts = append(starts, run.Span.From)
		}
	}
	slices.SortFunc(starts, protocol.Position.Compare)
	var split []protocol.Range
	for _, r := range ranges {
		for _, start := range starts {
			if start.Compare(r.From) > 0 && (r.Open || start.Compare(r.To) < 0) {
				split = append(split, protocol.Range{From: r.From, To: start})
				r.From = start
			}
		}
		split = append(split, r)
	}
	return split
}

// Next returns the next chunk.
func (r *Reader) Next() *record.Chunk {
	if r.current != nil {
		r.tree.pop()
		r.current = r.tree.winner()
	}
	if r.current == nil && !r.nextRange() {
		return nil
	}
	r.Records += r.current.count
	if r.Bytes += r.current.bytes(); r.Bytes-r.metered >= meterBytes && !r.report() {
		return nil
	}
	return &r.current.Chunk
}

// meterBytes is small, because a slow reducer's progress shows in no other way.
const meterBytes = 4 << 10

func (r *Reader) report() bool {
	r.meter.Bytes.Add(r.Bytes - r.metered)
	r.metered = r.Bytes
	if r.err = r.ctx.Err(); r.err != nil {
		r.current = nil
	}
	return r.err == nil
}

func (r *Reader) nextRange() bool {
	for r.current == nil {
		r.Close()
		if r.err = cmp.Or(r.err, r.tree.err); r.err != nil || len(r.ranges) == 0 {
			return false
		}
		r.err = r.open(r.ranges[0])
		r.ranges = r.ranges[1:]
	}
	return true
}

func (r *Reader) open(within protocol.Range) error {
	var opening errgroup.Group
	opening.SetLimit(concurrentOpens)
	for _, run := range r.runs {
		if _, overlaps := within.Intersect(*cmp.Or(run.Span, &within)); !overlaps {
			continue
		}
		c := r.source.takeCursor()
		r.cursors = append(r.cursors, c)
		opening.Go(func() error {
			if err := c.open(r.ctx, r.source, run, within); err != nil {
				return runError(run, err)
			}
			return nil
		})
	}
	if err := opening.Wait(); err != nil || len(r.cursors) == 0 {
		return err
	}
	for _, c := range r.cursors {
		if c.run.FileBytes > 0 {
			r.Slices = append(r.Slices, c.slice())
		}
	}
	r.tree.start(r.cursors)
	r.current = r.tree.winner()
	return nil
}

// Err returns the error, if any, that ended the chunks.
func (r *Reader) Err() error { return r.err }

// Close releases the open runs.
func (r *Reader) Close() {
	for _, c := range r.cursors {
		c.blocks.files.close()
		*c = cursor{blocks: blockReader{stored: resize(c.blocks.stored, 0), plain: resize(c.blocks.plain, 0)}}
	}
	r.source.mutex.Lock()
	defer r.source.mutex.Unlock()
	r.source.idle, r.cursors = append(r.source.idle, r.cursors...), nil
}

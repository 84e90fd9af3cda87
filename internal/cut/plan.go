// Package cut turns the finished map output into the tasks that reduce it. It
// works on samples of the sorted runs, and does no I/O.
package cut

import (
	"cmp"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/protocol"
)

// Options are what a cut depends on besides the job and its map output.
type Options struct {
	// Slots is the number of reduce tasks that can run at once.
	Slots int
	// FanIn is the most runs that a task merges at once, or 0 for the default.
	FanIn int
}

// Plan is all the tasks that follow the maps.
type Plan struct {
	// Reducers is the number of parts.
	Reducers int
	// Tasks are in the best order to start them.
	Tasks []Task

	// The rest is exported only so that a plan can be stored.

	MapRuns []protocol.Run
	Levels  []Level
	// Shares is the number of tasks that the map output is meant to be even among.
	Shares int
	Hot    []Hot
}

// Task may start once every task of a lower Stage, and each one in Needs, has won.
type Task struct {
	Kind  protocol.Kind
	Index int
	Stage int
	// Needs holds indexes into Plan.Tasks.
	Needs []int
	// InputBytes is an estimate.
	InputBytes int64
	Segments   []Segment
}

// Segment is a protocol.Segment whose Pieces are still tasks.
type Segment struct {
	Ranges []protocol.Range
	Pieces []int
}

// Results gives the result of a task that has won, by its index in Plan.Tasks.
type Results = func(task int) protocol.Result

// New cuts the map output. The plan depends only on the arguments, and not on the order of runs.
func New(spec *job.Spec, runs []protocol.Run, summary *Summary, options Options) (*Plan, error) {
	scheme, err := partition.New(spec, nil)
	if err != nil {
		return nil, err
	}
	options = Options{Slots: max(options.Slots, 1), FanIn: max(cmp.Or(options.FanIn, defaultFanIn), 2)}
	plan := &Plan{MapRuns: slices.Clone(runs)}
	slices.SortFunc(plan.MapRuns, func(a, b protocol.Run) int { return cmp.Compare(a.Order, b.Order) })
	c := &cutter{spec: spec, scheme: scheme, summary: summary, plan: plan, split: spec.HotKeySplit()}
	for _, run := range runs {
		c.bytes += run.Bytes
	}
	c.findGroups()
	plan.Shares = c.countReducers(options.Slots)
	if spec.Strategy() == job.Hash || c.is("top") || plan.Shares == 1 {
		c.split = job.Never
	}
	c.addLevels(plan.Shares, options)
	if spec.Strategy() == job.Range {
		c.addReducers(c.cutRanges(plan.Shares))
	} else {
		c.addReducers(c.cutPartitions(plan.Shares))
	}
	c.noteHotKeys()
	return plan, nil
}

const (
	// A reducer of less than leastPartBytes is not worth starting.
	leastPartBytes = 8 << 20
	usualPartBytes = 256 << 20
	// On a local disk a task costs next to nothing, and its end frees its input.
	localPartBytes = 64 << 20
	// Past mostWaves tasks for each slot, parts grow instead, up to mostPartBytes.
	mostWaves     = 8
	mostPartBytes = 16 << 30
	mostReducers  = 100_000
)

func (c *cutter) countReducers(slots int) int {
	switch {
	case c.spec.Reducers != nil:
		return int(*c.spec.Reducers)
	case len(c.spec.Reducer.Command) > 0:
		return 1
	case c.bytes < int64(slots)*leastPartBytes:
		return int(max(c.bytes/leastPartBytes, 1))
	}
	usual := int64(usualPartBytes)
	if c.plan.MapRuns[0].FileBytes > 0 {
		usual = localPartBytes
	}
	wave := func(partBytes int64) int64 { return divideUp(c.bytes, int64(slots)*partBytes) }
	waves := max(min(wave(usual), mostWaves), wave(mostPartBytes))
	return min(int(waves)*slots, mostReducers)
}

// sizeClasses is the number of sizes that count as different, up to the mean reducer's.
const sizeClasses = 8

func (c *cutter) addReducers(reducers []reducer) {
	if c.is("top") && len(reducers) > 1 {
		c.addRanking(reducers)
		return
	}
	first := len(c.plan.Tasks)
	for _, r := range reducers {
		c.add(protocol.Reduce, r.weight, c.segments(r)...)
	}
	// Starting with the heaviest leaves the light ones to even out the end. Those
	// of about one size stay in key order, in which runs are used up from the front.
	step := max(c.bytes/int64(len(reducers))/sizeClasses, 1)
	class := func(t Task) int64 { return (t.InputBytes + step/2) / step }
	slices.SortStableFunc(c.plan.Tasks[first:], func(a, b Task) int { return cmp.Compare(class(b), class(a)) })
	c.plan.Reducers = len(reducers)
}

// addRanking has a piece task rank each share of the keys, and the first reducer rank the winners.
func (c *cutter) addRanking(shares []reducer) {
	var winners Segment
	for _, r := range shares {
		if !r.idle {
			winners.Pieces = append(winners.Pieces, c.add(protocol.Piece, r.weight, c.segments(r)...))
		}
	}
	c.add(protocol.Reduce, 0, winners)
	c.plan.Reducers = int(*cmp.Or(c.spec.Reducers, new(int32(1))))
	for range c.plan.Reducers - 1 {
		c.add(protocol.Reduce, 0)
	}
}

// add appends a task and returns its place. Tasks of one kind are added together.
func (c *cutter) add(kind protocol.Kind, weight int64, segments ...Segment) int {
	t := Task{Kind: kind, Stage: len(c.plan.Levels), Segments: segments}
	t.InputBytes = int64(float64(weight) / float64(max(c.total, 1)) * float64(c.bytes))
	if n := len(c.plan.Tasks); n > 0 && c.plan.Tasks[n-1].Kind == kind {
		t.Index = c.plan.Tasks[n-1].Index + 1
	}
	for _, s := range segments {
		t.Needs = append(t.Needs, s.Pieces...)
	}
	c.plan.Tasks = append(c.plan.Tasks, t)
	return len(c.plan.Tasks) - 1
}

// Input returns what task i reads. The tasks that it waits for must have won.
func (p *Plan) Input(i int, result Results) ([]protocol.Run, []protocol.Segment) {
	t := p.Tasks[i]
	if t.Kind == protocol.Merge {
		level := &p.Levels[t.Stage]
		bundle := level.Bundles[(i-level.First)/len(level.Spans)]
		span := []protocol.Range{level.Spans[(i-level.First)%len(level.Spans)]}
		if t.Stage == 0 {
			return p.MapRuns[bundle.From:bundle.To], []protocol.Segment{{Ranges: span}}
		}
		return p.Levels[t.Stage-1].runs(bundle.From, bundle.To, span, result), []protocol.Segment{{Ranges: span}}
	}
	var ranges []protocol.Range
	segments := make([]protocol.Segment, len(t.Segments))
	for j, s := range t.Segments {
		ranges, segments[j].Ranges = append(ranges, s.Ranges...), s.Ranges
		for _, piece := range s.Pieces {
			segments[j].Pieces = append(segments[j].Pieces, result(piece).Runs...)
		}
	}
	if t.Stage == 0 {
		return p.MapRuns, segments
	}
	last := &p.Levels[t.Stage-1]
	return last.runs(0, len(last.Bundles), ranges, result), segments
}

package cut

import (
	"slices"
	"sort"

	"github.com/evenfold/evenfold/internal/protocol"
)

// Level is one round of merge tasks: one for each bundle and span. A bundle is
// adjacent units of one input, where a unit is a map task's run at the first
// level and a bundle of the level before at the others.
type Level struct {
	// First is the index of its first task. The spans of a bundle are consecutive tasks.
	First   int
	Bundles []Bundle
	Spans   []protocol.Range
}

// Bundle is the units From up to but not including To.
type Bundle struct {
	From, To int
	Input    int
	Bytes    int64
}

const (
	defaultFanIn = 256
	// A merge task reads about this much of each of its runs.
	mergeReadBytes = 8 << 20
	// More reads than manyReads, of less than smallReadBytes each, cost more than merging first.
	manyReads      = 100_000
	smallReadBytes = 1 << 20
)

// addLevels adds merge tasks until the reducers can read what is left in few and large reads.
func (c *cutter) addLevels(reducers int, options Options) {
	units := make([]Bundle, len(c.plan.MapRuns))
	for i, run := range c.plan.MapRuns {
		units[i] = Bundle{Input: run.Input, Bytes: run.Bytes}
	}
	for {
		reads := int64(len(units)) * int64(reducers)
		if len(units) <= options.FanIn && (reads <= manyReads || c.bytes/reads >= smallReadBytes) {
			return
		}
		bundles := bundle(units, options.FanIn)
		if len(bundles) == len(units) {
			return
		}
		perBundle := c.bytes / int64(len(bundles))
		spans := max(divideUp(perBundle, int64(options.FanIn)*mergeReadBytes),
			min(int64(options.Slots/len(bundles)), perBundle/mergeReadBytes), 1)
		level := Level{First: len(c.plan.Tasks), Bundles: bundles, Spans: c.evenSpans(spans)}
		for _, b := range bundles {
			for range level.Spans {
				c.plan.Tasks = append(c.plan.Tasks, Task{
					Kind: protocol.Merge, Index: len(c.plan.Tasks), Stage: len(c.plan.Levels), InputBytes: b.Bytes / int64(len(level.Spans)),
				})
			}
		}
		c.plan.Levels, units = append(c.plan.Levels, level), bundles
	}
}

func divideUp(a, b int64) int64 { return (a + b - 1) / b }

// bundle joins the units of each input into the fewest bundles of equal length.
func bundle(units []Bundle, fanIn int) []Bundle {
	var bundles []Bundle
	for from := 0; from < len(units); {
		input := units[from].Input
		left := int64(sort.Search(len(units)-from, func(i int) bool { return units[from+i].Input != input }))
		b := Bundle{From: from, To: from + int(divideUp(left, divideUp(left, int64(fanIn)))), Input: input}
		for _, unit := range units[b.From:b.To] {
			b.Bytes += unit.Bytes
		}
		bundles, from = append(bundles, b), b.To
	}
	return bundles
}

// evenSpans cuts the map output into at most n ranges of equal weight. Merging
// keeps every record's position, so they may end anywhere.
func (c *cutter) evenSpans(n int64) []protocol.Range {
	spans := []protocol.Range{{Open: true}}
	var weight int64
	for _, g := range c.groups {
		for _, sample := range g.samples {
			last := &spans[len(spans)-1]
			if weight >= divideUp(c.total, n)*int64(len(spans)) && sample.Compare(last.From) > 0 && !sample.Inexact {
				last.To, last.Open = sample.Position, false
				spans = append(spans, protocol.Range{From: sample.Position, Open: true})
			}
			weight += c.summary.weight(sample)
		}
	}
	return spans
}

// runs returns what the level's tasks wrote for some bundles, as far as it can lie in the ranges.
func (l *Level) runs(from, to int, ranges []protocol.Range, result Results) []protocol.Run {
	var spans []int
	for _, r := range ranges {
		i := sort.Search(len(l.Spans), func(i int) bool { return l.Spans[i].Open || l.Spans[i].To.Compare(r.From) > 0 })
		for ; i < len(l.Spans) && (r.Open || l.Spans[i].From.Compare(r.To) < 0); i++ {
			spans = append(spans, i)
		}
	}
	slices.Sort(spans)
	spans = slices.Compact(spans)
	var runs []protocol.Run
	for b := from; b < to; b++ {
		for _, span := range spans {
			runs = append(runs, result(l.First+b*len(l.Spans)+span).Runs...)
		}
	}
	return runs
}

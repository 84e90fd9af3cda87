package cut

import (
	"bytes"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/protocol"
)

// group is a key that was sampled, weighed together with the unsampled keys near it.
type group struct {
	id      []byte
	samples []protocol.Sample
	weight  int64
	// tasks is how many tasks the plan gives its values to.
	tasks int
}

// atom is the least that can be cut from a group: from one sampled record to the next.
type atom struct {
	start  point
	weight int64
}

// point is a place to cut.
type point struct {
	protocol.Position
	// inside is the group that the point divides, if any. A join divides only
	// one input, and shows the other whole on both sides.
	inside *group
	input  int
	end    bool
}

func before(key []byte) point { return point{Position: protocol.Position{Key: key}} }

// cutter holds what is known while a plan is made.
type cutter struct {
	spec    *job.Spec
	scheme  *partition.Scheme
	summary *Summary
	plan    *Plan

	groups []*group
	// total is the weight of all groups, and bytes the exact size of the map output.
	total, bytes int64
	// split is how a key may be divided under this job's strategy.
	split string
}

func (c *cutter) findGroups() {
	samples := slices.Clone(c.summary.Samples)
	slices.SortFunc(samples, func(a, b protocol.Sample) int { return a.Compare(b.Position) })
	var g *group
	for i, sample := range samples {
		if id := sample.Key[:sample.GroupLen]; g == nil || !bytes.Equal(id, g.id) {
			g = &group{id: id, samples: samples[i:i], tasks: 1}
			c.groups = append(c.groups, g)
		}
		g.samples = g.samples[:len(g.samples)+1]
		g.weight += c.summary.weight(sample)
		c.total += c.summary.weight(sample)
	}
}

func (c *cutter) is(builtin string) bool { return c.spec.ReduceStep().Builtin == builtin }

// label returns the group's key as the mapper wrote it.
func (c *cutter) label(g *group) []byte {
	if c.scheme.Grouping().Label != nil {
		return g.samples[0].Label
	}
	_, key := c.scheme.Unpack(g.id)
	return key
}

// atoms returns the stretches that g can be cut into, and the weight that every
// piece carries besides. There are none if g's key is too long to be known.
func (c *cutter) atoms(g *group) (atoms []atom, shared int64) {
	var sides [2]int64
	for _, sample := range g.samples {
		if sample.Inexact {
			return nil, 0
		}
		if c.is("join") {
			sides[sample.Input] += c.summary.weight(sample)
		}
	}
	divided := 0
	if sides[1] > sides[0] {
		divided = 1
	}
	var last protocol.Position
	for _, sample := range g.samples {
		if c.is("join") && sample.Input != divided {
			continue
		}
		at := sample.Position
		if c.is("distinct") {
			// Equal values share a sort key, and must meet in one task.
			at = protocol.Position{Key: at.Key}
		}
		if len(atoms) == 0 {
			atoms = append(atoms, atom{start: before(g.id)})
		} else if at.Compare(last) != 0 {
			atoms = append(atoms, atom{start: point{Position: at, inside: g, input: divided}})
		}
		atoms[len(atoms)-1].weight += c.summary.weight(sample)
		last = at
	}
	return atoms, sides[1-divided]
}

func (c *cutter) after(g *group) point { return before(c.scheme.After(g.id)) }

// segment returns the segment between two points.
func (c *cutter) segment(from, to point) Segment {
	whole := protocol.Range{From: from.Position, To: to.Position, Open: to.end}
	if !c.is("join") {
		return Segment{Ranges: []protocol.Range{whole}}
	}
	ranges := []protocol.Range{whole, whole}
	if from.inside != nil {
		ranges[1-from.input].From = before(from.inside.id).Position
	}
	if to.inside != nil {
		ranges[1-to.input].To = c.after(to.inside).Position
	}
	return Segment{Ranges: ranges}
}

// piece is some of a group's values.
type piece struct {
	segment Segment
	weight  int64
	// share is the index of the share that it was cut for.
	share int
}

// divide cuts a group's atoms in proportion to the shares. A share too small for an atom gets no piece.
func (c *cutter) divide(g *group, atoms []atom, shares []int64) []piece {
	var weight, allShares, sharesSoFar, taken int64
	for _, a := range atoms {
		weight += a.weight
	}
	for _, share := range shares {
		allShares += share
	}
	var pieces []piece
	for i, share := range shares {
		sharesSoFar += share
		due := float64(weight) * float64(sharesSoFar) / float64(allShares)
		n, before := 0, taken
		for n < len(atoms) && float64(taken)+float64(atoms[n].weight)/2 <= due {
			taken += atoms[n].weight
			n++
		}
		if n == 0 {
			continue
		}
		end := c.after(g)
		if n < len(atoms) {
			end = atoms[n].start
		}
		pieces = append(pieces, piece{c.segment(atoms[0].start, end), taken - before, i})
		atoms = atoms[n:]
	}
	g.tasks = len(pieces)
	return pieces
}

package cut

import (
	"sort"

	"github.com/evenfold/evenfold/internal/job"
)

// item is a stretch of the key space that goes to one reducer.
type item struct {
	atom
	// entry is the further weight of a reducer that starts with this item.
	entry int64
	edit  *edit
}

// dividableShare is the fraction of a fair share from which a key may straddle
// two ranges. Keeping a lighter one whole costs too little to matter.
const dividableShare = 32

// cutRanges cuts the key space into n ranges whose heaviest is as light as can be.
func (c *cutter) cutRanges(n int) []reducer {
	fair := c.total / int64(n)
	items := make([]item, 0, len(c.summary.Samples))
	for i, g := range c.groups {
		first := len(items)
		items = c.appendItems(items, g, fair)
		// The unsampled keys after a hot one go with the next, not with it.
		if i > 0 && c.groups[i-1].weight > fair && !c.groups[i-1].samples[len(c.groups[i-1].samples)-1].Inexact {
			items[first].start = c.after(c.groups[i-1])
		}
	}
	capacity := int64(sort.Search(int(c.total), func(capacity int) bool { return len(pack(items, int64(capacity))) < n }))

	reducers := make([]reducer, n)
	starts := pack(items, capacity)
	r := 0
	for i, it := range items {
		if r < len(starts) && starts[r] == i {
			r++
			reducers[r-1].to, reducers[r].from, reducers[r].weight = it.start, it.start, it.entry
			if it.start.inside != nil {
				it.start.inside.tasks++
			}
		}
		reducers[r].weight += it.weight
		if it.edit != nil {
			reducers[r].edits = append(reducers[r].edits, *it.edit)
		}
	}
	reducers[r].to.end = true
	for r++; r < n; r++ {
		reducers[r].idle = true
	}
	return reducers
}

func (c *cutter) appendItems(items []item, g *group, fair int64) []item {
	whole := item{atom: atom{before(g.id), g.weight}}
	if c.split == job.Never || g.weight <= fair/dividableShare {
		return append(items, whole)
	}
	atoms, shared := c.atoms(g)
	switch {
	case len(atoms) < 2:
	case c.split == job.Concatenate:
		items = append(items, item{atom: atom{atoms[0].start, atoms[0].weight + shared}})
		for _, a := range atoms[1:] {
			items = append(items, item{atom: a, entry: shared})
		}
		return items
	case float64(g.weight) > tolerance*float64(fair):
		// The reducer that merges the pieces starts only when they end, so it is
		// weighed as if it had run one of them.
		whole.edit = new(c.mergePieces(g, atoms, max(fair, 1)))
		whole.weight /= int64(g.tasks)
	}
	return append(items, whole)
}

// pack fills reducers up to a capacity, and returns the item that starts each
// but the first. An item over the capacity gets a reducer to itself.
func pack(items []item, capacity int64) (starts []int) {
	var load int64
	for i := range items {
		if i > 0 && load+items[i].weight > capacity {
			starts, load = append(starts, i), items[i].entry
		}
		load += items[i].weight
	}
	return starts
}

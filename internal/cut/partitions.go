package cut

import (
	"cmp"
	"slices"
	"sort"

	"github.com/evenfold/evenfold/internal/job"
)

const (
	// movableShare is the fraction of a fair share from which a key is worth
	// taking off an overloaded reducer.
	movableShare = 64
	// movableAtoms keeps a key that was sampled only by chance where it is.
	movableAtoms = 8
)

// hotGroup is a key that has been taken off its reducer.
type hotGroup struct {
	*group
	home   int
	atoms  []atom
	shared int64
}

// cutPartitions gives each of n reducers the partition that the map tasks chose
// for it, less the keys that overload it.
func (c *cutter) cutPartitions(n int) []reducer {
	reducers := make([]reducer, n)
	for p := range reducers {
		reducers[p].from, reducers[p].to = before(c.scheme.Pack(p, nil)), before(c.scheme.Pack(p+1, nil))
	}
	for _, g := range c.groups {
		home, _ := c.scheme.Unpack(g.id)
		reducers[home].weight += g.weight
	}
	if c.split == job.Never {
		return reducers
	}
	fair := max(c.total/int64(n), 1)
	for _, hot := range c.unload(reducers, fair) {
		home := &reducers[hot.home]
		if c.split == job.Merge {
			home.edits = append(home.edits, c.mergePieces(hot.group, hot.atoms, fair))
			continue
		}
		home.edits = append(home.edits, edit{from: before(hot.id), to: c.after(hot.group)})
		c.spread(hot, reducers, fair)
	}
	return reducers
}

// unload takes keys, heaviest first, off each overloaded reducer until it has a fair share.
func (c *cutter) unload(reducers []reducer, fair int64) []hotGroup {
	heavy := slices.DeleteFunc(slices.Clone(c.groups), func(g *group) bool {
		home, _ := c.scheme.Unpack(g.id)
		return g.weight < fair/movableShare || float64(reducers[home].weight) <= tolerance*float64(fair)
	})
	slices.SortStableFunc(heavy, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	var hot []hotGroup
	for _, g := range heavy {
		home, _ := c.scheme.Unpack(g.id)
		if reducers[home].weight <= fair {
			continue
		}
		if atoms, shared := c.atoms(g); len(atoms) >= movableAtoms {
			reducers[home].weight -= g.weight
			hot = append(hot, hotGroup{g, home, atoms, shared})
		}
	}
	return hot
}

// spread pours a key into the emptiest reducers that it is allowed, up to a
// common level. Its pieces keep their order from one part to the next.
func (c *cutter) spread(hot hotGroup, reducers []reducer, fair int64) {
	allowed := slices.Clone(c.scheme.Allowed(c.label(hot.group), hot.home))
	slices.SortStableFunc(allowed, func(a, b int) int { return cmp.Compare(reducers[a].weight, reducers[b].weight) })
	room := func(p int, level int64) int64 { return max(0, level-reducers[p].weight-hot.shared) }
	left := hot.weight - hot.shared
	level := int64(sort.Search(int(2*c.total), func(level int) bool {
		var all int64
		for _, p := range allowed {
			all += room(p, int64(level))
		}
		return all >= left
	}))
	if len(allowed) == len(reducers) {
		// Filling to a fair share takes fewer pieces, and later keys fill the rest.
		level = max(level, fair)
	}
	shares := make([]int64, len(reducers))
	for _, p := range allowed {
		shares[p] = min(left, room(p, level))
		left -= shares[p]
	}
	_, key := c.scheme.Unpack(hot.id)
	for _, p := range c.divide(hot.group, hot.atoms, shares) {
		r, place := &reducers[p.share], before(c.scheme.Pack(p.share, key))
		r.edits = append(r.edits, edit{place, place, &p.segment})
		r.weight += p.weight + hot.shared
	}
}

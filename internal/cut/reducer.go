package cut

import (
	"cmp"
	"slices"

	"github.com/evenfold/evenfold/internal/protocol"
)

// reducer is a reduce task in the making: a range, with exceptions for hot keys.
type reducer struct {
	from, to point
	// idle says that there were too few keys to give it a range.
	idle   bool
	weight int64
	edits  []edit
}

// edit leaves out a reducer's records from one point to another, and may put a segment in their place.
type edit struct {
	from, to point
	segment  *Segment
}

// tolerance is how far a task may exceed a fair share before a key is divided for it.
const tolerance = 1.05

// piecesPerShare makes pieces small. The merge waits for the last of them, and
// small ones keep every slot busy until then.
const piecesPerShare = 3

// mergePieces adds the piece tasks that reduce g, no more of them than there
// are reducers. It returns the edit by which a reducer merges what they write.
func (c *cutter) mergePieces(g *group, atoms []atom, fair int64) edit {
	n := min(1+int(piecesPerShare*g.weight/fair), c.plan.Shares)
	merged := &Segment{}
	for _, p := range c.divide(g, atoms, slices.Repeat([]int64{1}, n)) {
		merged.Pieces = append(merged.Pieces, c.add(protocol.Piece, p.weight, p.segment))
	}
	return edit{before(g.id), c.after(g), merged}
}

func (c *cutter) segments(r reducer) []Segment {
	if r.idle {
		return nil
	}
	slices.SortFunc(r.edits, func(a, b edit) int {
		return cmp.Or(a.from.Compare(b.from.Position), a.to.Compare(b.to.Position))
	})
	var segments []Segment
	from := r.from
	upTo := func(to point) {
		if to.end || from.Compare(to.Position) < 0 {
			segments = append(segments, c.segment(from, to))
		}
	}
	for _, e := range r.edits {
		upTo(e.from)
		if e.segment != nil {
			segments = append(segments, *e.segment)
		}
		from = e.to
	}
	upTo(r.to)
	return segments
}

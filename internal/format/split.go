// Package format turns a job's inputs into splits, splits into records, and
// records into parts.
package format

import (
	"context"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

const (
	// A chosen split size lies between these, unless that makes over maxChosenMaps tasks.
	smallestSplit = 4 << 20
	largestSplit  = 256 << 20
	maxChosenMaps = 100_000
	// maxMaps bounds what an explicit splitSize may ask of the tracker.
	maxMaps = 1_000_000
	// maxExtents keeps the message that carries a task small.
	maxExtents = 10_000
	// When the size is chosen, opening an object counts as reading openWeight
	// bytes, and a compressed byte as compressedWeight plain ones.
	openWeight       = 16 << 10
	compressedWeight = 4
)

// Splits lists the job's inputs and divides them among map tasks, in input order.
func Splits(ctx context.Context, st store.Store, spec *job.Spec, slots int) ([]protocol.Split, error) {
	weigh := effort
	if spec.SplitSize > 0 {
		weigh = func(o store.Object) int64 { return o.Size }
	}
	var splits []protocol.Split
	for i := range spec.Inputs {
		objects, err := list(ctx, st, spec, i)
		if err != nil {
			return nil, err
		}
		var total int64
		for _, o := range objects {
			total += weigh(o)
		}
		size := int64(spec.SplitSize)
		if size == 0 {
			size = chooseSize(total, len(objects), max(1, slots), maxChosenMaps/len(spec.Inputs))
		} else if int64(len(splits))+total/size > maxMaps {
			return nil, job.Fatalf(job.InvalidSpec, "splitSize: %d cuts the input into over %d map tasks", size, maxMaps)
		}
		first, err := firstWithHeader(ctx, st, &spec.Inputs[i], objects)
		if err != nil {
			return nil, err
		}
		p := packer{empty: protocol.Split{Input: i, First: first}, size: size, room: size}
		for _, o := range objects {
			p.add(o, weigh(o), splittable(&spec.Inputs[i], o.URI))
		}
		splits = append(splits, p.splits...)
	}
	return splits, nil
}

func wholeExtent(o store.Object) protocol.Extent {
	return protocol.Extent{URI: o.URI, ETag: o.ETag, Size: o.Size, Length: o.Size}
}

// firstWithHeader returns the object whose header orders the columns of a CSV input.
func firstWithHeader(ctx context.Context, st store.Store, in *job.Input, objects []store.Object) (protocol.Extent, error) {
	r := Reader{Store: st, Input: in}
	for i := 0; hasHeader(in) && i < len(objects); i++ {
		e := wholeExtent(objects[i])
		if header, err := r.headerOf(ctx, e); header != nil || err != nil {
			return e, err
		}
	}
	return protocol.Extent{}, nil
}

func effort(o store.Object) int64 {
	if codecOf(o.URI) != nil {
		return openWeight + compressedWeight*o.Size
	}
	return openWeight + o.Size
}

// chooseSize gives every slot the same number of an input's tasks, and as few as it can.
func chooseSize(weight int64, objects, slots, mostTasks int) int64 {
	rounds := min(ceilDiv(weight, int64(slots)*largestSplit), int64(mostTasks/slots))
	rounds = max(rounds, ceilDiv(int64(objects), int64(slots)*maxExtents))
	tasks := max(1, min(rounds*int64(slots), weight/smallestSplit))
	return ceilDiv(weight, tasks)
}

func ceilDiv(a, b int64) int64 { return (a + b - 1) / b }

// packer fills the splits of one input to an equal weight.
type packer struct {
	empty  protocol.Split
	size   int64
	splits []protocol.Split
	// room is the weight that the open split still takes. What one split is
	// over or under is carried to the next, so that their number comes out right.
	room int64
	open bool
}

func (p *packer) add(o store.Object, weight int64, splittable bool) {
	rest := wholeExtent(o)
	for splittable && o.Size > p.size/4 && rest.Length > p.room {
		head := rest
		head.Length = p.room
		rest.Offset, rest.Length, weight = rest.Offset+head.Length, rest.Length-head.Length, weight-head.Length
		p.put(head, head.Length)
	}
	if p.open && weight > 2*p.room {
		p.closeSplit()
	}
	p.put(rest, weight)
}

func (p *packer) put(e protocol.Extent, weight int64) {
	if !p.open {
		p.splits, p.open = append(p.splits, p.empty), true
	}
	last := &p.splits[len(p.splits)-1]
	last.Extents = append(last.Extents, e)
	if p.room -= weight; p.room <= 0 || len(last.Extents) == maxExtents {
		p.closeSplit()
	}
}

func (p *packer) closeSplit() {
	p.open, p.room = false, p.size+min(max(p.room, -p.size/2), p.size/2)
}

// splittable reports whether a record's start can be found from the middle of the object.
func splittable(in *job.Input, uri string) bool {
	if codecOf(uri) != nil || !isUTF8(in.Encoding) || in.Format == job.WholeFile || in.Format == job.Custom {
		return false
	}
	// A delimiter that overlaps itself, such as "||", cuts "|||" by where the search began.
	for n := 1; n < len(in.Delimiter); n++ {
		if in.Delimiter[:n] == in.Delimiter[len(in.Delimiter)-n:] {
			return false
		}
	}
	return true
}

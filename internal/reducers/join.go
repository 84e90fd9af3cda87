package reducers

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/evenfold/evenfold/internal/record"
)

// Join pairs the values that two inputs hold for each key.
type Join struct {
	// Separator is that of the key's fields.
	Separator string
	// MemoryBytes bounds the second input's values that are held at once.
	MemoryBytes int
	// Reread passes the first input's group with that sort key to use once
	// more. It is needed for each further MemoryBytes of the second's values.
	Reread func(sortKey []byte, use func(*record.Groups) error) error

	keepFirst, keepSecond bool
	held                  []byte
	ends                  []int
	text                  []byte
}

// NewJoin returns a join of that type: inner (the default), left, right or full.
func NewJoin(kind string) (*Join, error) {
	switch kind {
	case "", "inner", "left", "right", "full":
		return &Join{keepFirst: kind == "left" || kind == "full", keepSecond: kind == "right" || kind == "full"}, nil
	default:
		return nil, fmt.Errorf("args.type: %q is not inner, left, right or full", kind)
	}
}

// Run joins the inputs.
func (j *Join) Run(first, second *record.Groups, out *record.Emitter) error {
	hasFirst, hasSecond := first.Next(), second.Next()
	for hasFirst || hasSecond {
		order := -1
		if !hasFirst {
			order = 1
		} else if hasSecond {
			order = first.Compare(second)
		}
		var err error
		switch {
		case order == 0:
			err = j.match(first, &second.Group, out)
		case order < 0 && j.keepFirst:
			j.held, j.ends = j.held[:0], append(j.ends[:0], 0)
			err = j.pairWithHeld(&first.Group, out)
		case order > 0 && j.keepSecond:
			g := &second.Group
			for key, value := range g.Records() {
				record.EmitPair(out, g.Key(), nil, j.side(g, key, value))
			}
			err = record.Check(out)
		}
		if err != nil {
			return err
		}
		if order <= 0 {
			hasFirst = first.Next()
		}
		if order >= 0 {
			hasSecond = second.Next()
		}
	}
	return cmp.Or(first.Err(), second.Err())
}

func (j *Join) match(first *record.Groups, second *record.Group, out *record.Emitter) error {
	j.hold(second)
	err := j.pairWithHeld(&first.Group, out)
	for err == nil && j.hold(second) {
		err = j.Reread(first.SortKey(), func(again *record.Groups) error {
			return record.Reducer(j.pairWithHeld).Pass(again, out)
		})
	}
	return err
}

const smallHeld = 1 << 20

// hold takes the next memory-full of g's values, and reports whether there was any.
func (j *Join) hold(g *record.Group) bool {
	j.held, j.ends = j.held[:0], j.ends[:0]
	for key, value := range g.Records() {
		// Growing step by step would leave several times as much garbage.
		if len(j.held) > smallHeld && cap(j.held) < j.MemoryBytes {
			j.held = slices.Grow(j.held, j.MemoryBytes)
		}
		j.held = append(j.held, j.side(g, key, value)...)
		j.ends = append(j.ends, len(j.held))
		if len(j.held)+8*len(j.ends) >= j.MemoryBytes {
			break
		}
	}
	return len(j.ends) > 0
}

func (j *Join) pairWithHeld(g *record.Group, out *record.Emitter) error {
	for key, value := range g.Records() {
		own, start := j.side(g, key, value), 0
		for _, end := range j.ends {
			record.EmitPair(out, g.Key(), own, j.held[start:end])
			start = end
		}
		if err := record.Check(out); err != nil {
			return err
		}
	}
	return nil
}

// side returns a value, after the key fields that a secondary sort has beyond
// the group's, so that none is lost. It is valid until the next call.
func (j *Join) side(g *record.Group, key, value []byte) []byte {
	if len(key) <= len(g.Key()) {
		return value
	}
	j.text = append(j.text[:0], key[len(g.Key())+len(j.Separator):]...)
	if value != nil {
		j.text = append(append(j.text, '\t'), value...)
	}
	return j.text
}

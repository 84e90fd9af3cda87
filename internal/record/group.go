package record

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/evenfold/evenfold/internal/job"
)

// Chunk is some of one sort key's values, encoded back to back.
type Chunk struct {
	Key    []byte
	Values []byte
}

// Source yields chunks in the order that a reducer sees them.
type Source interface {
	// Next returns the next chunk, valid until the next call, or nil at the end.
	Next() *Chunk
	// Err returns the error, if any, that ended the chunks.
	Err() error
}

// Grouping relates sort keys to the keys that users see. With the zero value they are the same.
type Grouping struct {
	// Prefix is the number of bytes before the key that hold its partition.
	Prefix int
	// Group, in a secondary sort, returns the start of a sort key that names its group.
	Group func(sortKey []byte) []byte
	// Label, in a secondary sort, returns the group fields of an emitted key.
	Label func(key []byte) []byte
}

// Group is one key with its values, in input order. The values stream past
// once, and each is valid only until the next.
type Group struct {
	source   Source
	grouping Grouping
	id, key  []byte
	values   []byte
	at       int
	// ahead is the first chunk of the next group, once this one has ended.
	ahead *Chunk
	ended bool
	value Value
	text  []byte
	err   error
}

// Key returns the group's key. In a secondary sort that is its group fields.
func (g *Group) Key() []byte { return slices.Clip(g.key) }

// Values yields each value. One that was emitted as nil is nil.
func (g *Group) Values() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for NextValue(g) != nil {
			if !yield(g.valueText()) {
				return
			}
		}
	}
}

// Records yields each value with its whole key, which differs from Key in a secondary sort.
func (g *Group) Records() iter.Seq2[[]byte, []byte] {
	return func(yield func(key, value []byte) bool) {
		for NextValue(g) != nil {
			if !yield(g.recordKey(), g.valueText()) {
				return
			}
		}
	}
}

// Ints yields each value as an integer. Any other value fails the job.
func (g *Group) Ints() iter.Seq[int64] {
	return func(yield func(int64) bool) {
		for n, left := g.nextInts(); left > 0; {
			if left--; !yield(n) {
				g.value.Repeats = left
				return
			}
			if left == 0 {
				n, left = g.nextInts()
			}
		}
	}
}

// nextInts takes the next value with all of its repeats. At the end times is 0.
func (g *Group) nextInts() (n, times int64) {
	if NextValue(g) == nil || !g.parseInt() {
		return 0, 0
	}
	times, g.value.Repeats = g.value.Repeats+1, 0
	return g.value.Coef, times
}

func (g *Group) recordKey() []byte {
	if g.value.Key != nil {
		return slices.Clip(g.value.Key)
	}
	return g.key
}

// valueText has no spare room, so that appending to it cannot reach the next record.
func (g *Group) valueText() []byte {
	if !g.value.IsNumber {
		return slices.Clip(g.value.Text)
	}
	g.text = Number{Coef: g.value.Coef, Scale: g.value.Scale}.Append(g.text[:0])
	return g.text
}

func (g *Group) parseInt() bool {
	if g.value.IsNumber && g.value.Scale == 0 {
		return true
	}
	text := g.valueText()
	n, err := ParseNumber(text)
	if err == nil && n.Places() == 0 {
		if g.value.Coef = n.Coef; n.Big == nil {
			return true
		}
		if big := n.Big.BigInt(); big.IsInt64() {
			g.value.Coef = big.Int64()
			return true
		}
	}
	g.err = BadValue(g, fmt.Errorf("value %s is not a 64-bit integer", Quote(text)))
	return false
}

// BadValue returns the error that fails a job for a value of g.
func BadValue(g *Group, cause error) error {
	return job.Fatalf(job.BadRecord, "key %s: %w", Quote(g.key), cause)
}

// NextValue returns g's next value as stored, or nil after the last.
func NextValue(g *Group) *Value {
	if g.value.Repeats > 0 {
		g.value.Repeats--
		return &g.value
	}
	if g.at == len(g.values) && !g.nextChunk() {
		return nil
	}
	g.at = g.value.Decode(g.values, g.at)
	return &g.value
}

func (g *Group) nextChunk() bool {
	if g.ended {
		return false
	}
	c := g.source.Next()
	if c == nil || !bytes.Equal(g.idOf(c), g.id) {
		g.ahead, g.ended = c, true
		return false
	}
	g.values, g.at = c.Values, 0
	return true
}

func (g *Group) idOf(c *Chunk) []byte {
	if g.grouping.Group != nil {
		return g.grouping.Group(c.Key)
	}
	return c.Key
}

// Groups is the input of a reduce step: it moves Group from key to key.
type Groups struct{ Group Group }

// NewGroups groups the chunks of source.
func NewGroups(source Source, grouping Grouping) *Groups {
	return &Groups{Group{source: source, grouping: grouping, ahead: source.Next(), ended: true}}
}

// Next moves to the next group, past any unread values, and reports whether there is one.
func (gs *Groups) Next() bool {
	g := &gs.Group
	for !g.ended {
		g.nextChunk()
	}
	c := g.ahead
	g.value.Repeats = 0
	if c == nil || g.err != nil {
		g.values, g.at = nil, 0
		return false
	}
	g.id = appendShort(g.id[:0], g.idOf(c))
	g.values, g.at, g.ended = c.Values, 0, false
	if g.grouping.Label == nil {
		g.key = g.id[g.grouping.Prefix:]
	} else {
		g.value.Decode(c.Values, 0)
		g.key = append(g.key[:0], g.grouping.Label(g.value.Key)...)
	}
	return true
}

// Empty reports, before the first Next, whether there is no group at all.
func (gs *Groups) Empty() bool { return gs.Group.ahead == nil }

// SortKey returns the bytes that the current group is ordered by.
func (gs *Groups) SortKey() []byte { return gs.Group.id }

// Compare orders the current groups of two streams. It leaves partitions aside,
// since the piece of a hot key keeps that of the reducer it was taken from.
func (gs *Groups) Compare(other *Groups) int {
	prefix := gs.Group.grouping.Prefix
	return bytes.Compare(gs.Group.id[prefix:], other.Group.id[prefix:])
}

// Err returns the error, if any, that ended the groups early.
func (gs *Groups) Err() error {
	if err := gs.Group.source.Err(); err != nil {
		return err
	}
	return gs.Group.err
}

// Reducer reduces one group.
type Reducer func(g *Group, out *Emitter) error

// Pass takes a stream of groups through a reducer or a combiner.
type Pass func(in *Groups, out *Emitter) error

// Pass calls reduce for each group.
func (reduce Reducer) Pass(in *Groups, out *Emitter) error {
	for in.Next() {
		err := reduce(&in.Group, out)
		if err == nil {
			err = Check(out)
		}
		if err != nil {
			return groupError(in, err)
		}
	}
	return in.Err()
}

// groupError prefers the input's own error, since a reducer that saw only some
// of its values may have failed for that reason.
func groupError(in *Groups, err error) error {
	if inErr := in.Err(); inErr != nil {
		return inErr
	}
	if rejected, ok := errors.AsType[*Rejected](err); ok {
		return BadValue(&in.Group, rejected.Cause)
	}
	return err
}

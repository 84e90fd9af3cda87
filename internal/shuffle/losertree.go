package shuffle

import (
	"bytes"
	"math/bits"
)

// head is a cursor's current key as a 128-bit number that sorts like it: 13
// bytes of the key, its length up to 14, and the cursor's number, which breaks
// ties in input order. Only longer keys that agree that far need a closer look.
type head struct{ high, low uint64 }

const (
	headKeyBytes = 13
	cursorBits   = 16
	cursorMask   = 1<<cursorBits - 1
	exhausted    = ^uint64(0)

	uncrowdedCursors = 8
)

// loserTree merges cursors with one comparison for each level of the tree.
type loserTree struct {
	cursors []*cursor
	// losers[i] lost the match at node i. losers[0] is the overall winner.
	losers []head
	// skip is the length of the start that all keys share.
	skip int
	err  error
}

func (t *loserTree) start(cursors []*cursor) {
	n := len(cursors)
	*t = loserTree{cursors: cursors, losers: make([]head, n), skip: maxSeekKey}
	for _, c := range cursors {
		c.crowded = n > uncrowdedCursors
		t.skip = min(t.skip, commonPrefix(cursors[0].common, c.common))
	}
	if within := cursors[0].within; !within.Open {
		t.skip = max(t.skip, commonPrefix(within.From.Key, within.To.Key))
	}
	winners := make([]head, 2*n)
	for i := range cursors {
		winners[n+i] = t.advance(i)
	}
	for node := n - 1; node > 0; node-- {
		a, b := winners[2*node], winners[2*node+1]
		if t.less(b, a) == 1 {
			a, b = b, a
		}
		winners[node], t.losers[node] = a, b
	}
	t.losers[0] = winners[1]
}

func (t *loserTree) advance(i int) head {
	c := t.cursors[i]
	if !c.advance() {
		if c.err != nil {
			t.err = c.err
		}
		return head{exhausted, exhausted}
	}
	length := uint64(min(len(c.Key)-t.skip, headKeyBytes+1))
	return head{keyWord(c.Key, t.skip), keyWord(c.Key, t.skip+8)&^(1<<24-1) | length<<cursorBits | uint64(i)}
}

func undecided(a, b head) bool {
	return (a.high^b.high)|(a.low^b.low)>>cursorBits|(a.low>>cursorBits&0xff^(headKeyBytes+1)) == 0
}

// headLess returns 1 if a is less than b, else 0.
func headLess(a, b head) uint64 {
	_, borrow := bits.Sub64(a.low, b.low, 0)
	_, borrow = bits.Sub64(a.high, b.high, borrow)
	return borrow
}

// less returns 1 if a's chunk goes before b's, else 0.
func (t *loserTree) less(a, b head) uint64 {
	if undecided(a, b) {
		from := t.skip + headKeyBytes
		if order := bytes.Compare(t.cursors[a.low&cursorMask].Key[from:], t.cursors[b.low&cursorMask].Key[from:]); order != 0 {
			return uint64(order) >> 63
		}
	}
	return headLess(a, b)
}

// winner returns the least chunk, or nil at the end or after an error.
func (t *loserTree) winner() *chunk {
	if t.losers[0].low == exhausted || t.err != nil {
		return nil
	}
	return &t.cursors[t.losers[0].low&cursorMask].chunk
}

// pop drops the winner. Who wins a match cannot be predicted, so it swaps by masks.
func (t *loserTree) pop() {
	losers := t.losers
	i := int(losers[0].low & cursorMask)
	rising := t.advance(i)
	for node := (len(losers) + i) >> 1; node > 0; node >>= 1 {
		resting := losers[node]
		swap := headLess(resting, rising)
		if undecided(resting, rising) {
			swap = t.less(resting, rising)
		}
		high, low := (resting.high^rising.high)&-swap, (resting.low^rising.low)&-swap
		losers[node] = head{resting.high ^ high, resting.low ^ low}
		rising = head{rising.high ^ high, rising.low ^ low}
	}
	losers[0] = rising
}

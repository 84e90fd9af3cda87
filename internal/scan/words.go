package scan

import (
	"iter"
	"math/bits"
)

// Spaces is the ASCII white space.
const Spaces = " \t\n\v\f\r"

// Words yields the stretches of text between bytes of the set, but no empty ones.
func (s *Set) Words(text []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		// open is 1 while a word that began at start runs on into the next block.
		start, open := 0, uint64(0)
		for at := 0; at <= len(text); at += Width {
			inWord := ^s.Mask(text[at:]) & (1<<uint(len(text)-at) - 1)
			afterWord := inWord<<1 | open
			starts, ends := inWord&^afterWord, afterWord&^inWord
			for ; ends != 0; ends &= ends - 1 {
				if open == 0 {
					start, starts = at+bits.TrailingZeros64(starts), starts&(starts-1)
				}
				open = 0
				if !yield(text[start : at+bits.TrailingZeros64(ends)]) {
					return
				}
			}
			if starts != 0 {
				start, open = at+bits.TrailingZeros64(starts), 1
			}
		}
	}
}

// Package scan finds the bytes of a set in text, 64 at a time.
package scan

import (
	"math/bits"
	"slices"
)

// Width is the number of bytes that one mask describes. Text with this much
// spare capacity is scanned without a copy.
const Width = 64

// Set is a set of bytes.
type Set struct {
	// nibbles is the set as vector shuffles look it up: byte b is bit b>>4&7 of nibbles[b>>7][b&15].
	nibbles [2][16]byte
	member  [256]byte
}

// NewSet returns the set of the bytes in members.
func NewSet(members string) *Set {
	s := new(Set)
	for _, b := range []byte(members) {
		s.nibbles[b>>7][b&15] |= 1 << (b >> 4 & 7)
		s.member[b] = 1
	}
	return s
}

// Mask has bit i set if text[i] is in the set, for i below Width.
func (s *Set) Mask(text []byte) uint64 {
	var mask uint64
	if cap(text) >= Width {
		mask = s.match((*[Width]byte)(text[:Width]))
	} else {
		var padded [Width]byte
		copy(padded[:], text)
		mask = s.match(&padded)
	}
	return mask & (1<<uint(len(text)) - 1)
}

func (s *Set) matchPortably(block *[Width]byte) (mask uint64) {
	m := &s.member
	for i := 0; i < Width; i += 8 {
		b := (*[8]byte)(block[i:])
		mask |= uint64(m[b[0]]|m[b[1]]<<1|m[b[2]]<<2|m[b[3]]<<3|m[b[4]]<<4|m[b[5]]<<5|m[b[6]]<<6|m[b[7]]<<7) << i
	}
	return mask
}

// stride bounds the spare room that AppendIndexes leaves.
const stride = 64 * Width

// AppendIndexes appends the index of every byte of text that is in the set.
func (s *Set) AppendIndexes(dst []uint32, text []byte) []uint32 {
	for at := 0; at < len(text); {
		n, find := min(len(text)-at, stride)&^(Width-1), s.indexes
		if n == 0 {
			n, find = len(text)-at, s.indexesPortably
		}
		dst = slices.Grow(dst, n)
		dst = dst[:len(dst)+find(dst[len(dst):len(dst)+n], text[at:at+n], uint32(at))]
		at += n
	}
	return dst
}

// indexesPortably fills dst with indexes that count from base, and returns their number.
func (s *Set) indexesPortably(dst []uint32, text []byte, base uint32) (n int) {
	for at := 0; at < len(text); at += Width {
		for mask := s.Mask(text[at:]); mask != 0; mask &= mask - 1 {
			dst[n] = base + uint32(at+bits.TrailingZeros64(mask))
			n++
		}
	}
	return n
}

// Contains reports whether any byte of text is in the set.
func (s *Set) Contains(text []byte) bool {
	for at := 0; at < len(text); at += Width {
		if s.Mask(text[at:]) != 0 {
			return true
		}
	}
	return false
}

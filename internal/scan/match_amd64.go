package scan

import "golang.org/x/sys/cpu"

// match has bit i set if block[i] is in the set.
func (s *Set) match(block *[Width]byte) uint64 {
	if cpu.X86.HasAVX2 {
		return matchAVX2(&s.nibbles, block)
	}
	return s.matchPortably(block)
}

//go:noescape
func matchAVX2(nibbles *[2][16]byte, block *[Width]byte) uint64

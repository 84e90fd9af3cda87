//go:build !purego

package scan

import "golang.org/x/sys/cpu"

// match has bit i set if block[i] is in the set.
func (s *Set) match(block *[Width]byte) uint64 {
	if cpu.X86.HasAVX2 {
		return matchAVX2(&s.nibbles, block)
	}
	return s.matchPortably(block)
}

// indexes is indexesPortably for one or more whole blocks. dst must be as long as they are.
func (s *Set) indexes(dst []uint32, blocks []byte, base uint32) int {
	if cpu.X86.HasAVX2 && cpu.X86.HasBMI1 {
		return indexesAVX2(&s.nibbles, dst, blocks, base)
	}
	return s.indexesPortably(dst, blocks, base)
}

//go:noescape
func indexesAVX2(nibbles *[2][16]byte, dst []uint32, blocks []byte, base uint32) int

//go:noescape
func matchAVX2(nibbles *[2][16]byte, block *[Width]byte) uint64

//go:build !amd64 || purego

package scan

// match has bit i set if block[i] is in the set.
func (s *Set) match(block *[Width]byte) uint64 { return s.matchPortably(block) }

func (s *Set) indexes(dst []uint32, blocks []byte, base uint32) int {
	return s.indexesPortably(dst, blocks, base)
}

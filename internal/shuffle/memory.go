package shuffle

import "unsafe"

// slab is pointer-free memory that outlives a task, so that the next one pays
// no page faults for it.
type slab struct{ bytes []byte }

const (
	hugePage  = 2 << 20
	cacheLine = 64
)

// take returns n bytes of unspecified content, which replace any taken before.
func (s *slab) take(n int) []byte {
	if n > len(s.bytes) {
		s.bytes = make([]byte, n)
		if n >= 2*hugePage {
			preferHugePages(s.bytes)
		}
	}
	return s.bytes[:n]
}

// view returns b, which must be aligned, as n values of a type without pointers.
func view[T any](b []byte, n int) []T {
	var zero T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b[:n*int(unsafe.Sizeof(zero))]))), n) //nolint:gosec // bounds are checked by the slicing
}

// Memory is the working memory of one Sorter at a time. The zero value is ready.
type Memory struct {
	records slab
	table   tableMemory
}

type tableMemory struct {
	// The table grows from one of these into the other.
	slots    [2]slab
	longKeys slab
}

// touch is like prefetch, but waits. A processor drops most of a long burst of
// prefetches that all miss its cache. It returns a sum so that the loads are kept.
//
//go:noinline
func touch(memory []byte, offsets []uint32, span int) (sum byte) {
	last := len(memory) - 1
	for _, at := range offsets {
		for i := int(at) + span - 1; i > int(at); i -= cacheLine {
			sum += memory[min(i, last)]
		}
		sum += memory[min(int(at), last)]
	}
	return sum
}

package shuffle

import "unsafe"

// slab is pointer-free memory that outlives a task, so that the next one pays
// no page faults for it.
type slab struct{ bytes []byte }

const hugePage = 2 << 20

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
	// The table grows from one of these into the other.
	slots [2]slab
}

//go:build !purego

package shuffle

// prefetch starts loading the span bytes at each offset of memory into the
// cache, and does not wait for them. No offset can fault.
//
//go:noescape
func prefetch(memory []byte, offsets []uint32, span int)

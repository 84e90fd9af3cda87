//go:build !amd64

package shuffle

import "runtime"

// prefetch loads the span bytes at each offset of memory into the cache. The
// loads do not depend on each other, so they wait for memory together.
func prefetch(memory []byte, offsets []uint32, span int) {
	var sum byte
	for _, at := range offsets {
		sum += memory[at] + memory[min(int(at)+span, len(memory))-1]
	}
	runtime.KeepAlive(sum)
}

package store

import (
	"os"
	"sync/atomic"
)

const (
	// cacheShare is the fraction of memory from which the kernel starts to write files to the disk.
	cacheShare = 10
	// uncacheBytes is the most that the kernel caches as one piece, and drops only whole.
	uncacheBytes = 2 << 20
)

// pageCache makes room for a large job. Input and scratch are read once, so
// what has been read gives way to what is being written.
type pageCache struct{ scratchBytes atomic.Int64 }

// release is told that a file has been read between two offsets, and returns
// the offset from which that is still cached. A small job leaves the cache alone.
func (c *pageCache) release(file *os.File, from, to int64) int64 {
	if to &^= uncacheBytes - 1; to <= from || c.scratchBytes.Load() <= machineMemory()/cacheShare {
		return from
	}
	uncache(file, from, to-from)
	return to
}

package store

import (
	"os"
	"sync"
	"sync/atomic"
)

const (
	// cacheShare is the fraction of memory from which the kernel starts to write files to the disk.
	cacheShare = 10
	// uncacheBytes is the most that the kernel caches as one piece, and drops only whole.
	uncacheBytes = 2 << 20
)

// pageCache makes room for a large job. Input and scratch are read once and
// parts not at all, so they give way to the scratch that is still to be read.
// A small job leaves the cache alone.
type pageCache struct {
	scratchBytes atomic.Int64

	mutex sync.Mutex
	// parts are the latest that were written, oldest first.
	parts     []Object
	partBytes int64
}

func (c *pageCache) crowded() bool { return c.scratchBytes.Load() > machineMemory()/cacheShare }

// release is told that a file has been read between two offsets, and returns
// the offset from which that is still cached.
func (c *pageCache) release(file *os.File, from, to int64) int64 {
	if to &^= uncacheBytes - 1; to <= from || !c.crowded() {
		return from
	}
	uncache(file, from, to-from)
	return to
}

// wrote is told of a finished part. It drops those that the kernel has had to
// write out by now, as only what is on the disk can be dropped.
func (c *pageCache) wrote(part Object) {
	if !c.crowded() {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.parts, c.partBytes = append(c.parts, part), c.partBytes+part.Size
	for c.partBytes > machineMemory()/cacheShare {
		go uncacheFile(c.parts[0])
		c.parts, c.partBytes = c.parts[1:], c.partBytes-c.parts[0].Size
	}
}

func uncacheFile(obj Object) {
	if file, err := os.Open(obj.URI); err == nil {
		uncache(file, 0, obj.Size)
		_ = file.Close()
	}
}

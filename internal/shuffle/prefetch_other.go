//go:build !amd64 || purego

package shuffle

func prefetch(memory []byte, offsets []uint32, span int) { touch(memory, offsets, span) }

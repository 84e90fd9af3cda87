//go:build !linux

package step

import "os"

// widen does nothing where a pipe's size is fixed.
func widen(*os.File) {}

// unread returns 0 where the number of bytes in a pipe is not known.
func unread(*os.File) int { return 0 }

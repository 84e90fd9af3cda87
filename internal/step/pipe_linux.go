package step

import (
	"os"

	"golang.org/x/sys/unix"
)

// pipeBytes lets a command and its worker each run for a while before the other must.
const pipeBytes = 256 << 10

// widen takes the program's end of a pipe, since Fd makes a file block. If the
// system refuses, the pipe is only slower.
func widen(pipe *os.File) { _, _ = unix.FcntlInt(pipe.Fd(), unix.F_SETPIPE_SZ, pipeBytes) }

// unread returns the number of bytes in a pipe, or 0 if that is not known.
func unread(pipe *os.File) int {
	n, _ := unix.IoctlGetInt(int(pipe.Fd()), unix.TIOCINQ)
	return n
}

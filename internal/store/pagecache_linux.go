package store

import (
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// machineMemory is 0 if it is not known.
var machineMemory = sync.OnceValue(func() int64 {
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info)
	return int64(info.Totalram) * int64(info.Unit) //nolint:gosec // no machine has 2^63 bytes
})

// uncache is a hint, so its failure is of no interest.
func uncache(file *os.File, offset, length int64) {
	_ = unix.Fadvise(int(file.Fd()), offset, length, unix.FADV_DONTNEED)
}

package shuffle

import "golang.org/x/sys/unix"

// preferHugePages spares random access to b most of its TLB misses. It is a
// hint, so its failure is of no interest.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }

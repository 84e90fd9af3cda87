package engine

import (
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"
)

// Process 1 inherits a container's orphans and must wait for them, but without
// taking the exit status of a child that os/exec waits for. Linux gives orphans
// to the first thread, so that thread starts no child and waits only for its own.

func init() {
	if os.Getpid() == 1 {
		runtime.LockOSThread() // Only during init is the main goroutine sure to be on the first thread.
	}
}

// reapDuring runs work. On the first thread of process 1 it reaps orphans meanwhile.
func reapDuring(work func() error) error {
	if unix.Gettid() != 1 {
		return work()
	}
	exits := make(chan os.Signal, 1)
	signal.Notify(exits, unix.SIGCHLD)
	defer signal.Stop(exits)
	done := make(chan error)
	go func() { done <- work() }()
	for {
		if pid, _ := unix.Wait4(-1, nil, unix.WNOHANG|unix.WNOTHREAD, nil); pid > 0 {
			continue
		}
		select {
		case err := <-done:
			return err
		case <-exits:
		}
	}
}

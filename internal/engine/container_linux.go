package engine

import (
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// hideEnvironment keeps commands, which run as the worker's user, from reading
// its credentials in /proc.
func hideEnvironment() error { return unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }

// oomKills counts the container's processes that the kernel killed for memory.
// Under cgroup v1 it may kill a command and spare the worker.
func oomKills() (kills int) {
	for _, path := range []string{"/sys/fs/cgroup/memory.events", "/sys/fs/cgroup/memory/memory.oom_control"} {
		data, _ := os.ReadFile(path) // Each version of cgroups has one of them.
		for line := range strings.Lines(string(data)) {
			if count, found := strings.CutPrefix(line, "oom_kill "); found {
				kills, _ = strconv.Atoi(strings.TrimSpace(count))
			}
		}
	}
	return kills
}

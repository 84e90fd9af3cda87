package local

import (
	"runtime"
	"syscall"
	"testing"
)

// runWithin runs job.yaml on one worker, whose whole process must stay within that many MiB.
func (w *workspace) runWithin(mebibytes int64) {
	w.Helper()
	run := w.command("exec evenfold run job.yaml --slots 1")
	if out, err := run.CombinedOutput(); err != nil {
		w.Fatalf("%v\n%s", err, out)
	}
	if peak := run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; runtime.GOOS == "linux" && !raceDetector && peak > mebibytes {
		w.Errorf("one worker took %d MiB, over its %d", peak, mebibytes)
	}
}

func TestAGroupTenTimesTheWorkersMemory(t *testing.T) {
	w := newWorkspace(t)
	const memory = "\nmap: {resources: {limits: {memory: 128Mi}}}\nreduce: {resources: {limits: {memory: 128Mi}}}"
	w.sh(`value=$(printf %0997d 0); { yes "k	$value" || true; } | head -n 1350000 >big; printf 'k\ta\n' >small`)
	w.job("job", `
inputs: [{uri: small}, {uri: big}]
reducer: {builtin: join, hotKeys: {split: Never}}
reducers: 1`+memory)
	w.runWithin(128)
	w.wantOutput(`uniq -c out/part-00000 | awk '{ print $1, $2, $3, length($4) }'`, "1350000 k a 997\n")
}

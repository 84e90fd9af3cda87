package local

import (
	"bufio"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func TestLongestRecord(t *testing.T) {
	w := newWorkspace(t)
	w.job("job", "splitSize: 32Mi")
	w.sh(`{ echo z; head -c 134217728 /dev/zero | tr '\0' x; printf '\na\n'; } >in`)
	w.runWithin(512)
	w.sh("sort in | cmp - <(cat out/part-*)")

	w.job("job", "reducer: {builtin: count}")
	w.sh("rm -r out")
	w.runWithin(512)
	w.sh(`sort in | sed 's/$/\t1/' | cmp - <(cat out/part-*)`)

	w.sh(`{ echo z; head -c 134217729 /dev/zero | tr '\0' x; } >in`)
	w.wantFailure("evenfold run job.yaml", "/in", "offset 2", "128 MiB")
}

func TestEnvAndFiles(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "line\n")
	w.write("jobs/beside", "from beside the manifest\n")
	w.write("shared/far", "from a path\n")
	w.write("jobs/job.yaml", jobText("job", `
reducers: 0
mapper: {command: [show.sh]}
env:
  - {name: TYPED, value: "$(HOME) $$"}
  - {name: TOKEN, valueFrom: {secretKeyRef: {name: s, key: k}}}
files:
  - {name: show.sh, content: "#!/bin/sh\necho \"$TYPED $TOKEN [$AWS_SECRET_ACCESS_KEY]\"; cat mapped beside far"}
  - {name: mapped, configMap: data}
  - {name: beside, configMap: elsewhere}
  - {name: far, uri: shared/far}`)+`---
{apiVersion: v1, kind: ConfigMap, metadata: {name: data}, data: {mapped: "from a ConfigMap\n"}}`)
	w.wantOutput("TOKEN=t AWS_SECRET_ACCESS_KEY=hidden evenfold run jobs/job.yaml >&2; cat out/part-*",
		"$(HOME) $$ t []\nfrom a ConfigMap\nfrom beside the manifest\nfrom a path\n")
}

func TestPipelineRunsInOrder(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "a b b c c c\n")
	top := jobText("top", "dependsOn: [{name: count}]\ninputs: [{uri: out}]\noutput: {uri: top}\nreducer: {builtin: top, args: {limit: '2'}}")
	w.write("both.yaml", top+"---\n"+jobText("count", countWords))
	w.wantOutput("evenfold run - <both.yaml >&2; cat top/part-*", "c\t3\nb\t2\n")
}

func TestSummaryNamesTheHotKeyAndTheRemedy(t *testing.T) {
	w := newWorkspace(t)
	w.sh(`{ seq 1000000 | sed 's/.*/hadoop\t&/'; seq 1000; } >in`)
	w.job("job", "reducers: 4\npartitioner: {strategy: Hash}")
	w.wantIn(w.sh("evenfold run job.yaml --cpuprofile cpu; test -s cpu"), "job succeeded in", "1,001,000 records", "hot key", "hadoop", "advice", "Range")
}

func TestInterruptLeavesNothingBehind(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "a\n")
	w.job("job", "")
	w.sh("evenfold run job.yaml")
	w.job("job", `reducer: {command: [sh, -c, "echo partial; echo $$ >&2; exec sleep 600"]}`)
	w.unchanged("out", func() {
		run := w.command("exec evenfold run job.yaml")
		stderr, err := run.StderrPipe()
		must(t, err)
		must(t, run.Start())
		line, err := bufio.NewReader(stderr).ReadString('\n')
		must(t, err)
		reducer, err := strconv.Atoi(strings.TrimSpace(line))
		must(t, err)

		must(t, run.Process.Signal(os.Interrupt))
		rest, _ := io.ReadAll(stderr)
		if exit := new(exec.ExitError); !errors.As(run.Wait(), &exit) || exit.ExitCode() != 130 {
			t.Errorf("ended with %v: %s", run.ProcessState, rest)
		}
		if err := syscall.Kill(reducer, 0); !errors.Is(err, syscall.ESRCH) {
			t.Errorf("the reducer is still there: %v", err)
		}
	})
}

func TestRunAfterAKilledOneTidiesUp(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "a\n")
	w.job("job", `reducer: {command: [sh, -c, "kill -9 $PPID"]}`)
	w.sh("! evenfold run job.yaml")
	w.job("job", "")
	w.wantOutput("evenfold run job.yaml >&2; ls -A out", "_HISTORY\n_OWNER\n_SUCCESS\npart-00000\n")
}

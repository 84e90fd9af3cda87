package local

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestConvertedJobRuns(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "b a\nb\n")
	w.write("words.sh", "#!/bin/sh\ntr ' ' '\\n' | sed \"s/.*/LongValueSum:&\t$my_weight/\"\n")
	w.wantOutput(`
		evenfold convert hadoop jar hadoop-streaming.jar -D my.weight=10 -files words.sh \
			-input in -output out -mapper words.sh -reducer aggregate -numReduceTasks 2 >job.yaml
		rm words.sh
		evenfold run job.yaml >&2
		evenfold cat ./out | sort`, "a\t10\nb\t20\n")
	w.wantFailure("evenfold convert -input in -output out -libjars x.jar", "-libjars")
}

func TestValidate(t *testing.T) {
	w := newWorkspace(t)
	w.job("local", "mapper: {function: tokenize}\nreducers: 2\npartitioner: {strategy: Custom, function: pick}")
	w.job("regexp", "mapper: {builtin: fields, args: {key: '1', pattern: '('}}")
	w.wantOutput("evenfold validate --local local.yaml", "local.yaml is valid\n")
	w.wantFailure("evenfold validate local.yaml", "local.yaml:4: spec.storage", "spec.output.uri", "spec.image")
	w.wantFailure("evenfold validate --local regexp.yaml local.yaml", "regexp.yaml", "pattern", "local.yaml is valid")

	samples, err := filepath.Abs("../../config/samples")
	must(t, err)
	w.sh(`grep -l 'kind: MapReduceJob' '` + samples + `'/*.yaml | xargs evenfold validate`)
}

func TestCatPrintsOnlyAWholeOutput(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "c\na\nb\n")
	for _, compression := range []string{"gzip", "zstd"} {
		w.job("job", "reducers: 5\noutput: {uri: out, compression: "+compression+"}")
		w.wantOutput("evenfold run job.yaml >&2; evenfold cat out/", "a\nb\nc\n")
	}
	w.wantFailure("echo more >>out/part-00001.zst; evenfold cat out/", "part-00001.zst", "changed")
	w.wantFailure("rm out/part-00000.zst; evenfold cat out/", "part-00000.zst", "missing")
	w.wantFailure(": >out/_SUCCESS; evenfold cat out/", "not written by this version")
	w.wantFailure("rm out/_SUCCESS; evenfold cat out/", "no whole output")
	w.wantFailure("evenfold cat out", "no cluster is configured", "./NAME")
}

func TestFailedRunCanBeInspected(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", "a\n")
	w.job("job", `maxAttempts: 2
mapper: {command: [sh, -c, 'seq 1000 >&2; printf "<b>broken\033[2J\n" >&2; exit 3']}`)
	w.wantFailure("evenfold run job.yaml", "exit code 3")
	for command, want := range map[string][]string{
		"describe ./out":    {"Failed", "2 started, 2 failed", "map-00000", `<b>broken\x1b[2J`},
		"logs ./out":        {"--- map-00000", "--- its log\n1\n2\n", `<b>broken\x1b[2J`},
		"report ./out -o -": {"Attempts by pod", "worker-", `&lt;b&gt;broken\x1b[2J`},
	} {
		w.wantIn(w.sh("evenfold "+command), want...)
	}
}

func TestDescribeChartsTheLoads(t *testing.T) {
	w := newWorkspace(t)
	w.write("in", strings.Repeat("hot\tvalue\n", 1000))
	w.job("job", "reducers: 2\npartitioner: {strategy: Hash}")
	w.wantIn(w.sh("evenfold run job.yaml; evenfold describe ./out"),
		"Succeeded", "reduce-00000", strings.Repeat("█", 40), "1,000 records", "  0 records", "2.00 times the mean", "inputRecords")
	w.wantOutput("evenfold report ./out; head -n 1 report.html", "Wrote report.html\n<!doctype html>\n")
}

func TestPluginAndCompletion(t *testing.T) {
	w := newWorkspace(t)
	w.wantIn(w.sh("kubectl-evenfold submit --help"), "kubectl evenfold submit JOB.yaml", "--kubeconfig", "--context", "-n, --namespace")
	w.wantIn(w.sh("kubectl_complete-evenfold su"), "submit")
	w.sh("evenfold completion bash | bash -n")
}

func TestInstallFromACopyOfTheSource(t *testing.T) {
	w := newWorkspace(t)
	source, bin := t.TempDir(), t.TempDir()
	for _, folder := range []string{"api", "cmd", "config", "internal"} {
		must(t, os.CopyFS(filepath.Join(source, folder), os.DirFS("../../"+folder)))
	}
	install := exec.CommandContext(t.Context(), "sh", "-c", `cp ../../go.mod ../../go.sum "$0" && cd "$0" && go install ./cmd/evenfold && rm -r ./*`, source)
	install.Env = append(os.Environ(), "GOBIN="+bin)
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	w.write("in", "b a b\n")
	w.job("job", countWords)
	w.wantOutput(bin+"/evenfold run job.yaml >&2; cat out/part-*", "a\t1\nb\t2\n")
}

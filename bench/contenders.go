package main

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

//go:embed peers/*.py peers/*.java
var peerSources embed.FS

var allPeers = []string{"duckdb", "spark", "hadoop", "built-in", "gnu-sort"}

// contender is a process that writes a workload's result to OUT/part-*.
type contender struct {
	name  string
	args  []string
	stdin string
	// makesOutput says that it wants to create OUT itself.
	makesOutput bool
}

// tools says where the programs are.
type tools struct {
	// built holds what is compiled for this run, and conda is the peers' environment.
	built, conda string
}

func (t tools) sparkHome() string { return t.conda + "/lib/python3.12/site-packages/pyspark" }

// prepare builds Evenfold from this checkout, and installs the peers if they are missing.
func (t tools) prepare(ctx context.Context, peers []string) error {
	const module = "github.com/evenfold/evenfold/"
	if err := run(ctx, "go", "build", "-o", t.built+"/", module+"cmd/evenfold", module+"bench/sdk"); err != nil {
		return err
	}
	if err := os.CopyFS(t.built, peerSources); err != nil {
		return err
	}
	needsConda := slices.ContainsFunc(peers, func(peer string) bool { return peer == "duckdb" || peer == "spark" || peer == "hadoop" })
	if _, err := os.Stat(t.conda); err != nil && needsConda {
		if err := run(ctx, "micromamba", "create", "-y", "-q", "-p", t.conda, "-c", "conda-forge", "pyspark", "duckdb-cli", "python=3.12"); err != nil {
			return fmt.Errorf("installing the peers: %w", err)
		}
	}
	if !slices.Contains(peers, "hadoop") {
		return nil
	}
	// Spark's jars hold Hadoop MapReduce and its local runner.
	return run(ctx, "javac", "-proc:none", "-nowarn", "-cp", t.sparkHome()+"/jars/*", "-d", t.built, t.built+"/peers/HadoopJobs.java")
}

// contenders returns Evenfold, then every peer that can run a workload.
func (t tools) contenders(w workload, in, out string, slots int) []contender {
	expand := strings.NewReplacer("$IN", in, "$SLOTS", fmt.Sprint(cmp.Or(slots, runtime.GOMAXPROCS(0)))).Replace
	evenfold := func(name string, sdk bool, spec string) contender {
		program := map[bool]string{false: "/evenfold", true: "/sdk"}[sdk]
		return contender{name, []string{t.built + program, "run", "-", "--output", out, "--slots", fmt.Sprint(slots)}, manifestText(w.name, expand(spec)), true}
	}
	all := []contender{evenfold("evenfold", w.sdk, w.spec), {name: "duckdb", args: []string{t.conda + "/bin/duckdb", "-c", fmt.Sprintf(
		`SET preserve_insertion_order=%t; COPY (%s) TO '%s/part-00000' (FORMAT csv, HEADER false, DELIMITER '\t', QUOTE '')`,
		strings.Contains(w.query, "ORDER BY"), expand(w.query), out)}}}
	if w.headline {
		all = append(all, contender{name: "spark", makesOutput: true, args: []string{
			t.sparkHome() + "/bin/spark-submit", "--master", "local[*]", "--driver-memory", "8g", "--driver-java-options", "-XX:+UseParallelGC",
			"--conf", "spark.ui.enabled=false", "--conf", "spark.log.level=ERROR", "--conf", fmt.Sprint("spark.sql.shuffle.partitions=", 4*runtime.GOMAXPROCS(0)),
			t.built + "/peers/spark_jobs.py", w.name, in, out,
		}}, contender{name: "hadoop", makesOutput: true, args: []string{
			"java", "-Xmx8g", "-XX:+UseParallelGC", "-cp", t.built + ":" + t.sparkHome() + "/jars/*", "HadoopJobs", w.name, in, out,
		}})
	}
	if w.baseline != "" {
		all = append(all, evenfold("built-in", false, w.baseline))
	}
	if w.pipeline != "" {
		all = append(all, contender{name: "gnu-sort", args: []string{"bash", "-o", "pipefail", "-c", expand(w.pipeline) + ` >"$0"`, filepath.Join(out, "part-00000")}})
	}
	return all
}

func (t tools) command(ctx context.Context, c contender) *exec.Cmd {
	cmd := exec.CommandContext(ctx, c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Stdin = t.built, strings.NewReader(c.stdin)
	cmd.Env = append(os.Environ(), "LC_ALL=C", "SPARK_HOME="+t.sparkHome(), "SPARK_LOCAL_IP=127.0.0.1", "PYSPARK_PYTHON="+t.conda+"/bin/python")
	return cmd
}

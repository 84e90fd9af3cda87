package step

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

// manyLines is far more than a pipe holds.
var manyLines = strings.Repeat("a line of the input\n", 100_000)

func TestCommandAsMapper(t *testing.T) {
	for name, c := range map[string]struct {
		spec       job.Spec
		text, want string
	}{
		"lines end in LF":      {job.Spec{Mapper: shell(`tr '\r\n' RN`)}, "a\r\nb\rc", "aNbNcN"},
		"key ends at a tab":    {job.Spec{Mapper: shell(`printf 'a\tb\tc\r\nd'`)}, "", "a=b\tc|d"},
		"two key fields":       {job.Spec{Mapper: shell("cat"), Key: &job.Key{Fields: 2}}, "a\tb\tc\nd\te", "a\tb=c|d\te"},
		"another separator":    {job.Spec{Mapper: shell("cat"), Key: &job.Key{Fields: 2, Separator: "."}}, "a.b.c.d\na.b\tc.d\na", "a.b=c.d|a.b=c.d|a"},
		"map-only, as printed": {job.Spec{Mapper: shell(`printf 'a\r\n\nb\t\n'`), Reducers: new(int32)}, "", "a\r||b="},
		"stops reading":        {job.Spec{Mapper: shell("head -n 1")}, manyLines, "a line of the input"},
		"leaves a child":       {job.Spec{Mapper: shell("exec 3<&0; sleep 600 >/dev/null & echo done")}, manyLines, "done"},
		"dollars as typed":     {job.Spec{Mapper: job.Step{Command: []string{"echo", "$$ $(HOME) $1"}}}, "", "$$ $(HOME) $1"},
		"CSV":                  {job.Spec{Mapper: shell("cat"), Inputs: []job.Input{{Format: job.CSV}}}, "k;v\n\"a\nb\";c\n", `a\nb=c`},
		"whole file":           {job.Spec{Mapper: shell(`tr '\r\n' RN`), Inputs: []job.Input{{Format: job.WholeFile}}}, "a\r\nb", "aRNb"},
	} {
		t.Run(name, func(t *testing.T) { expectMapped(t, newTask(t, c.spec, c.text), c.want) })
	}
}

func TestCommandEnvironment(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "inherited")
	script := "#!/bin/sh\n" + `touch "$TMPDIR/scratch" && echo $(basename $map_input_file) $mapreduce_map_input_length ` +
		`$mapreduce_task_partition $mapreduce_task_attempt_id $my_setting $(cat table) $AWS_SECRET_ACCESS_KEY`
	table := filepath.Join(t.TempDir(), "stored")
	if err := os.WriteFile(table, []byte("looked-up"), 0o644); err != nil {
		t.Fatal(err)
	}
	task := newTask(t, job.Spec{
		Mapper: job.Step{Command: []string{"map.sh"}, Args: args{"my.setting": "on"}},
		Files:  []job.File{{Name: "map.sh", Content: script}, {Name: "table", URI: table}, {Name: "mounted", ConfigMap: "c"}},
	}, "1\n", "22\n")
	expectMapped(t, task, "a 2 3 attempt_test_0001_m_000003_7 on looked-up|b 3 3 attempt_test_0001_m_000003_7 on looked-up")
	if left, _ := os.ReadDir(task.Host.WorkDir); len(left) != 2 {
		t.Errorf("the working directory holds %v", left)
	}

	task.Spec.Files = []job.File{{Name: "table", URI: table + "-gone"}}
	expectError(t, PlaceFiles(t.Context(), task.Store, task.Spec, t.TempDir()), "MissingFile", "files[0]", "stored-gone")
}

func TestReporterLines(t *testing.T) {
	task := newTask(t, job.Spec{Mapper: shell(`exec >&2; echo 'reporter:counter:Rows,Seen,2'; echo 'reporter:status:half way'; echo 'reporter:counter:broken'`)}, "", "")
	var log strings.Builder
	task.Host.Stderr = &log
	expectMapped(t, task, "")
	if task.Counters["Rows.Seen"] != 4 || *task.Meter.Status.Load() != "half way" || log.String() != strings.Repeat("reporter:counter:broken\n", 2) {
		t.Errorf("counters %v, status %q, log %q", task.Counters, *task.Meter.Status.Load(), &log)
	}
	_, err := mapped(t.Context(), newTask(t, job.Spec{Mapper: shell(`seq 500 | sed 's/.*/reporter:counter:g,&,1/' >&2`)}))
	expectError(t, err, "TooManyCounters", "g.121")
}

func FuzzStderr(f *testing.F) {
	f.Add("reporter:counter:a,b,1\r\nreporter:status:\xff\nlog")
	f.Fuzz(func(t *testing.T, text string) {
		log := stderrLog{task: &Task{Meter: new(protocol.Meter)}}
		log.read(strings.NewReader(text))
		if ending := log.ending(); len(ending) > endingBytes+50 || !utf8.ValidString(ending) {
			t.Errorf("the ending of %q is %q", text, ending)
		}
	})
}

func TestCommandFailures(t *testing.T) {
	for script, parts := range map[string][]string{
		"seq 100000 >&2; echo 'the cause' >&2; exit 3": {"exit code 3", "99999\n100000\nthe cause"},
		"grep absent":         {"exit code 1", "nothing to stderr"},
		"kill -9 $$":          {"signal: killed"},
		"sleep 600 & exit 42": {"exit code 42"},
	} {
		_, err := mapped(t.Context(), newTask(t, job.Spec{Mapper: shell(script)}, manyLines))
		expectError(t, err, "", parts...)
	}
	for content, cause := range map[string]string{
		"#!/bin/sh\r\ncat\r\n":    "Windows line ends",
		"\xef\xbb\xbf#!/bin/sh\n": "byte order mark",
		"#!/no/python\n":          `"/no/python" is not installed`,
		"print(1)\n":              "#! line",
	} {
		_, err := mapped(t.Context(), newTask(t, job.Spec{Mapper: job.Step{Command: []string{"./s"}}, Files: []job.File{{Name: "s", Content: content}}}))
		expectError(t, err, BadCommand, cause)
	}
	_, err := mapped(t.Context(), newTask(t, job.Spec{Mapper: job.Step{Command: []string{"wc -l"}}}))
	expectError(t, err, BadCommand, `"wc -l"`, "item of the list")

	err = Map(t.Context(), newTask(t, job.Spec{Mapper: shell(`printf 'a\t1\nb\tx\n'; sleep 600`)}), numbers())
	expectError(t, err, job.BadRecord, "line 2 that the mapper printed", "/a", `"x" is not a number`)
}

func TestStoreFaultFailsACommandThatExitsWithZero(t *testing.T) {
	for _, script := range []string{"cat; exit 0", "exit 0"} {
		task := newTask(t, job.Spec{Mapper: shell(script)}, manyLines)
		// The line that crosses the split's end takes a second request.
		task.Task.Split.Extents[0].Length = 10
		task.Spec.Inputs[0].Delimiter = "never"
		task.Store = &storetest.Faulty{Store: task.Store, Before: storetest.FailFrom(2)}
		if _, err := mapped(t.Context(), task); !errors.Is(err, storetest.ErrInjected) {
			t.Errorf("%s: error = %v", script, err)
		}
	}
}

func TestReadingCountsAsProgress(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux tells how full a pipe is")
	}
	// All of the input fits in the pipe, so nothing else moves the meter.
	task := newTask(t, job.Spec{Mapper: shell("while read -r line; do sleep 0.05; done")}, strings.Repeat("\n", 2000))
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for task.Meter.Beats.Load() < 8 && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	if _, err := mapped(ctx, task); !errors.Is(err, context.Canceled) {
		t.Errorf("the command ended (%v) after %d signs of life", err, task.Meter.Beats.Load())
	}
}

func TestCancellingKillsTheProcessGroup(t *testing.T) {
	task := newTask(t, job.Spec{Mapper: shell("trap '' TERM; (sleep 600 >alive; :) & sleep 600")}, manyLines)
	path := filepath.Join(task.Host.WorkDir, "alive")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { _, err := mapped(ctx, task); done <- err }()
	// The pipe opens once the grandchild runs, and ends once it is dead.
	alive, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer alive.Close()
	cancel()
	if _, err := io.ReadAll(alive); err != nil {
		t.Error(err)
	}
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
}

// chunks is a record.Source that ends with err.
type chunks struct {
	rest []record.Chunk
	err  error
}

func (c *chunks) Err() error { return c.err }

func (c *chunks) Next() (next *record.Chunk) {
	if len(c.rest) > 0 {
		next, c.rest = &c.rest[0], c.rest[1:]
	}
	return next
}

func TestCommandAsReducer(t *testing.T) {
	reduce := func(script string, role Role, source chunks) (string, error) {
		task := newTask(t, job.Spec{})
		pass := UserPass(t.Context(), task, shell(script), role)
		return emitted(task, func(out *record.Emitter) error { return pass(record.NewGroups(&source, record.Grouping{}), out) })
	}
	input := []record.Chunk{
		{Key: []byte("a"), Values: record.AppendNumber(record.AppendText(nil, []byte("x")), 15, 1)},
		{Key: []byte("b"), Values: record.AppendText(nil, nil)},
	}
	for _, c := range []struct {
		script string
		role   Role
		input  []record.Chunk
		want   string
	}{
		{"cat", Final, input, "a=x|a=1.5|b="},
		{`printf 'no tab\r\n'`, Final, nil, "no tab\r"},
		{`printf 'k\tv\r\n'`, Combining, input, "k=v"},
	} {
		if got, err := reduce(c.script, c.role, chunks{rest: c.input}); err != nil || got != c.want {
			t.Errorf("%s gives %q, %v, want %q", c.script, got, err, c.want)
		}
	}
	if _, err := reduce("cat", Final, chunks{input, storetest.ErrInjected}); !errors.Is(err, storetest.ErrInjected) {
		t.Errorf("a failed source gives %v", err)
	}
	_, err := reduce("cat", Final, chunks{rest: []record.Chunk{{Key: []byte("a\nb"), Values: input[1].Values}}})
	expectError(t, err, job.BadRecord, "holds a newline")
}

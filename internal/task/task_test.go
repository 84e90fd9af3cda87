package task_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/task"
)

// These inputs are large enough for runs of many blocks, and for the table to grow, fill and give up.
func TestLargeInputsMatchTheReference(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	zipf := rand.NewZipf(rng, 1.1, 2, 200_000)
	shapes := map[string]func(int) string{
		"zipf":     func(i int) string { return fmt.Sprint("w", zipf.Uint64(), "\t", i%100) },
		"distinct": func(i int) string { return fmt.Sprint("user-", rng.IntN(1e9), "\t", i) },
		"urls": func(i int) string {
			return fmt.Sprint("https://example.com/", i%3, "/a/long/path/", zipf.Uint64(), "\t", i)
		},
		"one key": func(i int) string { return fmt.Sprint("k\t", i) },
	}
	for _, shape := range []string{"zipf", "distinct", "urls", "one key"} {
		lines := makeLines(150_000, shapes[shape])
		for _, reducer := range []string{"identity", "sum"} {
			want := reference(reducer, lines)
			for _, d := range []driver{{bufferBytes: 64 << 20}, {bufferBytes: 4 << 20}, {bufferBytes: 1 << 20, remote: true, options: cut.Options{FanIn: 3, Slots: 4}}} {
				d.spec = job.Spec{Reducer: builtin(reducer), Reducers: new(int32(5))}
				if !slices.Equal(d.mustRun(t, lines).lines(), want) {
					t.Errorf("%s of %s keys with a buffer of %d bytes differs from the reference", reducer, shape, d.bufferBytes)
				}
			}
		}
	}
}

func TestRecordsLargerThanTheBuffer(t *testing.T) {
	long := strings.Repeat("x", 700_000)
	lines := []string{"b\t" + long, long + "b", "a", long + "a\t1", "b\tsecond", long, long + "a\t2"}
	d := driver{bufferBytes: 100_000, spec: job.Spec{Reducers: new(int32(3))}, options: cut.Options{FanIn: 2}}
	if !slices.Equal(d.mustRun(t, lines).lines(), reference("identity", lines)) {
		t.Error("the output differs from the reference")
	}
}

func TestMergeLevelsBoundTheFanIn(t *testing.T) {
	lines := skewedLines(20_000, 5000)
	d := driver{bufferBytes: 10_000, spec: job.Spec{Reducers: new(int32(4))}, options: cut.Options{FanIn: 4}}
	o := d.mustRun(t, lines)
	if len(o.plan.Levels) < 3 || !slices.Equal(o.lines(), reference("identity", lines)) {
		t.Errorf("%d levels; the output must equal the reference", len(o.plan.Levels))
	}
	for i := range o.plan.Tasks {
		if runs, _ := o.plan.Input(i, func(i int) protocol.Result { return o.results[i] }); len(runs) > 4 {
			t.Errorf("task %d reads %d runs", i, len(runs))
		}
	}
}

func TestADamagedRunIsNeverRead(t *testing.T) {
	lines := []string{"a\t1", "b\t2", "b\t3"}
	damage := map[string]func(path string, data []byte) error{
		"missing":   func(path string, _ []byte) error { return os.Remove(path) },
		"truncated": func(path string, data []byte) error { return os.WriteFile(path, data[:len(data)-1], 0o600) },
	}
	size := int(driver{}.mustRun(t, lines).plan.MapRuns[0].Size)
	for at := range size {
		damage[fmt.Sprint("byte ", at)] = func(path string, data []byte) error {
			data[at] ^= 0x10
			return os.WriteFile(path, data, 0o600)
		}
	}
	for name, harm := range damage {
		_, err := driver{afterMaps: func(runs []protocol.Run) {
			if err := harm(runs[0].URI+".0", must(os.ReadFile(runs[0].URI+".0"))); err != nil {
				t.Fatal(err)
			}
		}}.run(t, lines)
		if !errors.Is(err, task.ErrRunDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestBadValuesAreNamedWithTheirPlace(t *testing.T) {
	lines := []string{"a\t1", "a\t", "a", "a\tten", "a\t2"}
	for want, spec := range map[string]job.Spec{
		`value "ten" is not a number`:         {Reducer: builtin("sum")},
		"key.order sorts field 2 as a number": {Key: &job.Key{Fields: 2, GroupFields: 1, Order: "-k2n"}},
	} {
		_, err := driver{spec: spec}.run(t, lines)
		if fatal, ok := errors.AsType[*job.Fatal](err); !ok || fatal.Reason != job.BadRecord ||
			!strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "input-0") || !strings.Contains(err.Error(), "line 4") {
			t.Errorf("got %v, want %s on line 4", err, want)
		}
	}
	o := driver{spec: job.Spec{Reducer: builtin("mean"), MaxBadRecords: 1}}.mustRun(t, lines)
	if !slices.Equal(o.lines(), []string{"a\t1.5"}) || o.counters[job.BadRecords] != 1 || o.counters[job.EmptyValuesSkipped] != 2 {
		t.Errorf("got %q with %v", o.lines(), o.counters)
	}
}

func TestAnotherSeparatorIsNotTakenForAnEmptyValue(t *testing.T) {
	for _, line := range []string{"a,5", "a; -1.5", "a 5", `"a"|"5"`} {
		if _, err := (driver{spec: job.Spec{Reducer: builtin("sum")}}).run(t, []string{line}); err == nil || !strings.Contains(err.Error(), "no tab") {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestCheckRefusesStepsThatDoNotFit(t *testing.T) {
	with := func(name, arg, value string) job.Reducer {
		return job.Reducer{Step: job.Step{Builtin: name, Args: map[string]string{arg: value}}}
	}
	for want, spec := range map[string]job.Spec{
		`spec.reducer.args.limit: "0" is not a number from 1`:   {Reducer: with("top", "limit", "0")},
		`spec.reducer.args.type: "outer" is not inner`:          {Reducer: with("join", "type", "outer")},
		"spec.reducer.args.limit: sum takes no such argument":   {Reducer: with("sum", "limit", "3")},
		"spec.combiner: sum would change what the reducer mean": {Reducer: builtin("mean"), Combiner: job.Step{Builtin: "sum"}},
	} {
		if _, err := (driver{spec: spec}).run(t, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAReducerMayAppendToWhatItIsGiven(t *testing.T) {
	d := driver{spec: job.Spec{Reducer: job.Reducer{Step: job.Step{Function: "shout"}}}}
	d.funcs.Reducers = map[string]record.Reducer{"shout": func(g *record.Group, out *record.Emitter) error {
		for value := range g.Values() {
			out.Emit(append(g.Key(), "!!"...), append(value, "!!"...))
		}
		return nil
	}}
	if got := d.mustRun(t, []string{"a\t1", "a\t2", "b\t3"}).lines(); !slices.Equal(got, []string{"a!!\t1!!", "a!!\t2!!", "b!!\t3!!"}) {
		t.Errorf("got %q", got)
	}
}

// The key is hot on both sides, and each side's share of it fills several files.
func TestSpentFilesAreDeletedButSharedOnesKept(t *testing.T) {
	side := func(hot int) []string {
		return makeLines(hot+3000, func(i int) string {
			if i < hot {
				return fmt.Sprint("m\t", i, strings.Repeat(".", 600_000/hot))
			}
			return fmt.Sprint(string(rune('a'+i%26)), i-hot, "\t", strings.Repeat(".", 100))
		})
	}
	first, second := slices.Concat(side(6), side(6)[:6], side(6)[:6]), side(8)
	for _, strategy := range []string{job.Range, job.Salted} {
		d := partitioned(builtin("join"), strategy, 6)
		d.spec.SplitSize, d.bufferBytes = 0, 3<<20
		o := d.mustRun(t, first, second)
		if got, want := slices.Sorted(slices.Values(o.lines())), slices.Sorted(slices.Values(referenceJoin("inner", first, second))); !slices.Equal(got, want) {
			t.Errorf("%s: the output differs from the reference", strategy)
		}
		if o.skew.HotKeys[0].Tasks < 2 {
			t.Errorf("%s: the key was not divided", strategy)
		}
	}

	lines := makeLines(40_000, func(i int) string { return fmt.Sprint(i*7919%40_000, "\t", strings.Repeat(".", 200)) })
	o := driver{bufferBytes: 8 << 20, spec: job.Spec{Reducers: new(int32(4))}}.mustRun(t, lines)
	var written int64
	for _, run := range o.plan.MapRuns {
		written += run.Size
	}
	if o.scratchLeft > written/3 {
		t.Errorf("%d of %d bytes of runs were left at the end", o.scratchLeft, written)
	}
}

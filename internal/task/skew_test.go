package task_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

func partitioned(reducer job.Reducer, strategy string, reducers int32) driver {
	return driver{funcs: userFuncs(), spec: job.Spec{
		Reducer: reducer, Reducers: &reducers, Partitioner: job.Partitioner{Strategy: strategy}, SplitSize: 256 << 10,
	}}
}

// skewedLines gives the key "hot" two lines in five.
func skewedLines(n, keys int) []string {
	rng := rand.New(rand.NewPCG(1, 1))
	return makeLines(n, func(i int) string {
		if rng.IntN(5) < 2 {
			return fmt.Sprint("hot\t", i)
		}
		return fmt.Sprint("item-", rng.IntN(keys), "\t", i)
	})
}

func TestOneKeyIsReducedByEvenPieces(t *testing.T) {
	lines := slices.Repeat([]string{"hadoop\t1"}, 200_000)
	for _, strategy := range []string{job.Salted, job.Range} {
		d := partitioned(builtin("sum"), strategy, 3)
		d.spec.Combiner.Builtin = "none"
		o := d.mustRun(t, lines)
		if got := o.lines(); !slices.Equal(got, []string{"hadoop\t200000"}) {
			t.Errorf("%s: got %q", strategy, got)
		}
		if loads := o.loads(protocol.Piece); len(loads) != 3 || float64(slices.Max(loads)) > 1.02*float64(slices.Min(loads)) {
			t.Errorf("%s: the pieces read %v bytes", strategy, loads)
		}
		if want := []job.HotKey{{Key: "hadoop", Percent: 100, Tasks: 3}}; !slices.Equal(o.skew.HotKeys, want) || o.skew.Advice != "" {
			t.Errorf("%s: got %+v", strategy, o.skew)
		}
	}
}

func TestAJoinIsEvenWithTheHotKeyOnEitherSide(t *testing.T) {
	facts := skewedLines(100_000, 5000)
	dims := append(makeLines(5000, func(i int) string { return fmt.Sprint("item-", i, "\tname") }), "hot\tname")
	for _, inputs := range [][][]string{{facts, dims}, {dims, facts}} {
		if o := partitioned(builtin("join"), job.Hash, 16).mustRun(t, inputs...); o.imbalance() < 4 {
			t.Errorf("Hash: the largest reducer has only %.2f times the mean", o.imbalance())
		}
		for _, strategy := range []string{job.Range, job.Salted} {
			o := partitioned(builtin("join"), strategy, 16).mustRun(t, inputs...)
			if o.imbalance() > 1.1 || len(o.lines()) != len(facts) {
				t.Errorf("%s: %d lines, and the largest reducer has %.2f times the mean", strategy, len(o.lines()), o.imbalance())
			}
		}
	}
}

func TestSortingZipfKeysIsEven(t *testing.T) {
	zipf := rand.NewZipf(rand.New(rand.NewPCG(1, 1)), 1.15, 1, 100_000)
	lines := makeLines(200_000, func(int) string { return fmt.Sprint("w", zipf.Uint64()) })
	for _, strategy := range []string{job.Range, job.Salted} {
		o := partitioned(builtin("identity"), strategy, 16).mustRun(t, lines)
		if o.imbalance() > 1.1 {
			t.Errorf("%s: the largest reducer has %.2f times the mean", strategy, o.imbalance())
		}
		if strategy == job.Range && !slices.Equal(o.lines(), slices.Sorted(slices.Values(lines))) {
			t.Error("the output is not the sorted input")
		}
	}
}

func TestMiddlingKeysThatShareAHashAreSpread(t *testing.T) {
	// "Aa" and "BB" have the same Java hash, so all 32 keys go to one reducer.
	lines := makeLines(64_000, func(i int) string {
		return strings.NewReplacer("0", "Aa", "1", "BB").Replace(fmt.Sprintf("%05b", i%32))
	})
	if o := partitioned(builtin("identity"), job.Hash, 4).mustRun(t, lines); o.imbalance() < 3.9 || !strings.Contains(o.skew.Advice, "Several keys") {
		t.Errorf("Hash: got %+v", o.skew)
	}
	for _, name := range []string{"identity", "count"} {
		d := partitioned(builtin(name), job.Salted, 4)
		d.spec.Combiner.Builtin = "none"
		if o := d.mustRun(t, lines); o.imbalance() > 1.1 {
			t.Errorf("Salted %s: the largest task has %.2f times the mean", name, o.imbalance())
		}
	}
}

func TestAKeyThatMayNotBeDividedGetsAReducerToItself(t *testing.T) {
	lines := append(skewedLines(20_000, 500), makeLines(2000, func(i int) string { return fmt.Sprint("a", i) })...)
	o := partitioned(job.Reducer{Step: job.Step{Function: "concat"}}, job.Range, 8).mustRun(t, lines)
	alone := func(part string) bool { return strings.HasPrefix(part, "hot\t") && len(splitLines(part)) == 1 }
	if !slices.ContainsFunc(o.parts, alone) {
		t.Error("no part holds the hot key alone")
	}
}

func TestAHotKeyStaysWithinItsRule(t *testing.T) {
	d := partitioned(builtin("identity"), job.Rules, 5)
	d.spec.Partitioner.Rules = []job.Rule{{Keys: []string{"hot"}, Reducers: []int32{1, 3}}}
	for i, part := range d.mustRun(t, skewedLines(50_000, 5000)).parts {
		hot, all := strings.Count(part, "hot\t"), len(splitLines(part))
		if named := i == 1 || i == 3; named && (hot != all || hot < 9000) || !named && hot != 0 {
			t.Errorf("%d of the %d lines of part %d have the hot key", hot, all, i)
		}
	}
}

func TestAdviceNamesTheKeyAndTheRemedy(t *testing.T) {
	lines := skewedLines(20_000, 500)
	concat := job.Reducer{Step: job.Step{Function: "concat"}}
	uncombined := partitioned(builtin("sum"), job.Hash, 8)
	uncombined.spec.Combiner.Builtin = "none"
	for remedy, d := range map[string]driver{
		"set partitioner.strategy to Range or Salted":  partitioned(builtin("identity"), job.Hash, 8),
		"Add a combiner, or declare reducer.hotKeys s": partitioned(concat, job.Range, 8),
		"Remove combiner: {builtin: none}":             uncombined,
	} {
		if advice := d.mustRun(t, lines).skew.Advice; !strings.Contains(advice, `Key "hot" holds`) || !strings.Contains(advice, remedy) {
			t.Errorf("got %q, want it to say %q", advice, remedy)
		}
	}
	if advice := partitioned(builtin("sum"), job.Hash, 8).mustRun(t, lines).skew.Advice; advice != "" {
		t.Errorf("an even job got the advice %q", advice)
	}
}

func TestHotKeysAreEscapedAndCut(t *testing.T) {
	key := "\x1b[31m\xff" + strings.Repeat("x", 500)
	o := partitioned(builtin("identity"), job.Range, 2).mustRun(t, slices.Repeat([]string{key}, 100))
	if got := o.skew.HotKeys[0].Key; got != `\x1b[31m\xff`+strings.Repeat("x", 54)+"..." {
		t.Errorf("got %s", got)
	}
}

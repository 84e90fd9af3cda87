package task_test

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/step"
)

// TestMain fixes the seed. The flags -rapid.seed and -rapid.checks explore further.
func TestMain(m *testing.M) {
	if err := cmp.Or(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func oneOf[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

// drawKeys returns a source of keys, of some shape and some distribution.
func drawKeys(t *rapid.T, rng *rand.Rand) func() string {
	prefix := oneOf(t, "prefix", "", "", "user-", "https://example.com/a/long/path/", strings.Repeat("x", 1100))
	alphabet := oneOf(t, "alphabet", "ab", "0123456789", "\x00\x01a\xff", "abcdefghijklmnopqrstuvwxyz\x80\xc3")
	longest := oneOf(t, "longest", 3, 9, 20)
	keys := make([]string, oneOf(t, "distinct", 1, 5, 60, 2000))
	for i := range keys {
		key := []byte(prefix)
		for range rng.IntN(longest + 1) {
			key = append(key, alphabet[rng.IntN(len(alphabet))])
		}
		keys[i] = string(key)
	}
	hotPercent, hotKeys := oneOf(t, "hotPercent", 0, 40, 90), min(len(keys), oneOf(t, "hotKeys", 1, 2, 7))
	return func() string {
		if rng.IntN(100) < hotPercent {
			return keys[rng.IntN(hotKeys)]
		}
		return keys[rng.IntN(len(keys))]
	}
}

func drawRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

func makeLines(n int, line func(i int) string) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = line(i)
	}
	return lines
}

func randomNumber(rng *rand.Rand) string {
	switch rng.IntN(20) {
	case 0:
		return fmt.Sprintf("%d.%02d", rng.IntN(200)-100, 1+rng.IntN(99))
	case 1:
		return fmt.Sprint(999_999_999_999_999_999 - rng.IntN(3))
	case 2:
		return fmt.Sprintf("%d%018d.5", rng.IntN(200)-100, rng.IntN(1e18))
	default:
		return fmt.Sprint(rng.IntN(1<<rng.IntN(40)) - 3)
	}
}

// drawDriver draws every setting that must not affect the result.
func drawDriver(t *rapid.T, reducer job.Reducer, inputs ...[]string) driver {
	size := len(strings.Join(slices.Concat(inputs...), "\n")) + 40*len(slices.Concat(inputs...))
	d := driver{
		spec:        job.Spec{Reducer: reducer, SplitSize: job.Size(1 + size/oneOf(t, "maps", 1, 3, 12))},
		bufferBytes: int64(1 + size/oneOf(t, "spills", 1, 2, 9)),
		options:     cut.Options{Slots: oneOf(t, "slots", 1, 4), FanIn: oneOf(t, "fanIn", 0, 0, 2, 5)},
		remote:      rapid.Bool().Draw(t, "remote"),
	}
	reducers := oneOf[int32](t, "reducers", 1, 2, 3, 7, 16)
	d.spec.Reducers = &reducers
	switch p := &d.spec.Partitioner; oneOf(t, "strategy", job.Range, job.Range, job.Hash, job.Salted, job.Salted, job.Rules, job.Custom, "") {
	case "":
		d.spec.Reducers = nil
	case job.Hash:
		p.Strategy = job.Hash
	case job.Salted:
		p.Strategy = job.Salted
	case job.Rules:
		reducers += 3
		*p = job.Partitioner{Strategy: job.Rules, Rules: []job.Rule{{Pattern: "[a0-4]$", Reducers: []int32{0, 1, 3}}}}
	case job.Custom:
		*p = job.Partitioner{Strategy: job.Custom, Function: "length"}
	}
	d.funcs = userFuncs()
	return d
}

func userFuncs() step.Funcs {
	return step.Funcs{
		Partitioners: map[string]func([]byte, int) int{"length": func(key []byte, n int) int { return len(key) % n }},
		Reducers: map[string]record.Reducer{
			// concat is associative but not commutative, so it shows any change of order.
			"concat": func(g *record.Group, out *record.Emitter) error {
				var all [][]byte
				for value := range g.Values() {
					all = append(all, bytes.Clone(value))
				}
				out.Emit(g.Key(), bytes.Join(all, []byte(",")))
				return nil
			},
		},
	}
}

func builtin(name string) job.Reducer { return job.Reducer{Step: job.Step{Builtin: name}} }

// check compares the output with want, which is ordered by order. Under Range
// the parts follow each other; otherwise only each part is in order.
func check(t *rapid.T, d driver, o outcome, want []string, order func(a, b string) int) {
	t.Helper()
	if d.spec.Reducers != nil && len(o.parts) != int(*d.spec.Reducers) {
		t.Fatalf("%d parts, want %d", len(o.parts), *d.spec.Reducers)
	}
	for i, part := range o.parts {
		if !slices.IsSortedFunc(splitLines(part), order) {
			t.Fatalf("part %d is out of order", i)
		}
	}
	got := o.lines()
	if d.spec.Strategy() != job.Range {
		slices.SortStableFunc(got, order)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("output (-want +got):\n%.2000s", gocmp.Diff(want, got))
	}
}

func byKey(a, b string) int { return strings.Compare(keyOf(a), keyOf(b)) }

func unordered(string, string) int { return 0 }

func TestBuiltinsMatchTheReferenceUnderAnySettings(t *testing.T) {
	for _, name := range []string{"identity", "distinct", "count", "sum", "min", "max", "mean", "top"} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			rng := drawRandom(t)
			key := drawKeys(t, rng)
			lines := makeLines(oneOf(t, "lines", 0, 1, 30, 1500), func(i int) string {
				switch name {
				case "identity", "count":
					return key() + []string{"", "\t", fmt.Sprint("\t", i), fmt.Sprint("\t", i, "\tmore")}[rng.IntN(4)]
				case "distinct":
					return key() + []string{"", "\t", "\t\x00", fmt.Sprint("\t", rng.IntN(50))}[rng.IntN(4)]
				default:
					return key() + "\t" + randomNumber(rng)
				}
			})
			d := drawDriver(t, builtin(name), lines)
			d.spec.Combiner.Builtin = oneOf(t, "combiner", "", "none")
			order := byKey
			if name == "top" {
				order = unordered
			}
			check(t, d, d.mustRun(t, lines), reference(name, lines), order)
		}))
	}
}

func TestUserCodeSeesValuesInInputOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := drawKeys(t, drawRandom(t))
		streak := oneOf(t, "streak of equal values", 1, 7, 200)
		lines := makeLines(oneOf(t, "lines", 30, 1500), func(i int) string {
			return fmt.Sprint(key(), "\t", i/streak, strings.Repeat("-", i/streak%3*4))
		})
		concat := job.Step{Function: "concat"}
		d := drawDriver(t, job.Reducer{Step: concat, HotKeys: oneOf(t, "hotKeys", nil, &job.HotKeys{Split: job.Merge, Merge: concat})}, lines)
		d.spec.Combiner = oneOf(t, "combiner", job.Step{}, concat)

		var want []string
		keys, groups := groupBy(lines, keyOf)
		for _, key := range keys {
			want = append(want, key+"\t"+strings.Join(makeLines(len(groups[key]), func(i int) string { return valueOf(groups[key][i]) }), ","))
		}
		check(t, d, d.mustRun(t, lines), want, byKey)
	})
}

func TestJoinsMatchTheReferenceUnderAnySettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := drawRandom(t)
		key := drawKeys(t, rng)
		secondary := rapid.Bool().Draw(t, "secondary")
		side := func(name string, n int) []string {
			own := rapid.Bool().Draw(t, name+" has keys of its own")
			return makeLines(n, func(i int) string {
				if own && rng.IntN(3) == 0 {
					return fmt.Sprint(key(), name, "\t", rng.IntN(9), "\t", name, i)
				}
				return fmt.Sprint(key(), "\t", rng.IntN(9), "\t", name, i)
			})
		}
		sizes := oneOf(t, "sizes", [2]int{600, 10}, [2]int{10, 600}, [2]int{90, 90}, [2]int{0, 50}, [2]int{50, 0})
		first, second := side("first", sizes[0]), side("second", sizes[1])
		kind := oneOf(t, "type", "inner", "left", "right", "full")
		d := drawDriver(t, job.Reducer{Step: job.Step{Builtin: "join", Args: map[string]string{"type": kind}}}, first, second)
		if secondary {
			d.spec.Key = &job.Key{Fields: 2, GroupFields: 1, Order: "-k2,2nr"}
		}
		o := d.mustRun(t, first, second)

		// The order of one key's pairs is not specified.
		whole := func(a, b string) int { return cmp.Or(byKey(a, b), strings.Compare(a, b)) }
		if d.spec.Strategy() == job.Range && !slices.IsSortedFunc(o.lines(), byKey) {
			t.Fatal("the keys are not in total order")
		}
		got, want := slices.SortedFunc(slices.Values(o.lines()), whole), slices.SortedFunc(slices.Values(referenceJoin(kind, first, second)), whole)
		if !slices.Equal(got, want) {
			t.Fatalf("output (-want +got):\n%.2000s", gocmp.Diff(want, got))
		}
	})
}

func TestSecondarySortMatchesTheReferenceUnderAnySettings(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := drawRandom(t)
		key := drawKeys(t, rng)
		lines := makeLines(oneOf(t, "lines", 30, 1000), func(i int) string {
			return fmt.Sprint(key(), "\t", randomNumber(rng), "\t", strconv.Itoa(rng.IntN(12)), "\t", i)
		})
		field := func(line string, n int) string { return strings.Split(line, "\t")[n-1] }
		text := func(a, b string, n int) int { return strings.Compare(field(a, n), field(b, n)) }
		number := func(a, b string, n int) int { return parseExact(field(a, n)).Cmp(parseExact(field(b, n)).Rat) }
		orders := map[string]func(a, b string) int{
			"":                func(a, b string) int { return cmp.Or(text(a, b, 1), text(a, b, 2), text(a, b, 3)) },
			"-k2,2nr":         func(a, b string) int { return cmp.Or(text(a, b, 1), number(b, a, 2), text(a, b, 3)) },
			"-k3n -k1,1r":     func(a, b string) int { return cmp.Or(text(b, a, 1), number(a, b, 3), text(a, b, 2)) },
			"-k3,3 -k2,2n -r": func(a, b string) int { return cmp.Or(text(a, b, 1), text(b, a, 3), number(a, b, 2)) },
		}
		options := oneOf(t, "order", "", "-k2,2nr", "-k3n -k1,1r", "-k3,3 -k2,2n -r")
		want := slices.SortedStableFunc(slices.Values(lines), orders[options])
		order := orders[options]

		reducer := builtin("identity")
		if rapid.Bool().Draw(t, "merge") {
			concat := job.Step{Function: "concat"}
			reducer = job.Reducer{Step: concat, HotKeys: &job.HotKeys{Split: job.Merge, Merge: concat}}
			want, order = concatenated(want), func(a, b string) int { return orders[options](keyOf(a)+"\t0\t0", keyOf(b)+"\t0\t0") }
		}
		d := drawDriver(t, reducer, lines)
		d.spec.Key = &job.Key{Fields: 3, GroupFields: 1, Order: options}
		check(t, d, d.mustRun(t, lines), want, order)
	})
}

// concatenated joins the last fields of adjacent lines that have the same key.
func concatenated(lines []string) (out []string) {
	for i, line := range lines {
		last := line[strings.LastIndex(line, "\t")+1:]
		if i > 0 && keyOf(line) == keyOf(lines[i-1]) {
			out[len(out)-1] += "," + last
		} else {
			out = append(out, keyOf(line)+"\t"+last)
		}
	}
	return out
}

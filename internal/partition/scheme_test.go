package partition_test

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/partition"
	"github.com/evenfold/evenfold/internal/record"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// hadoop.tsv was printed by Hadoop's own classes: see HadoopPartitions.java beside it.
func TestHashAgreesWithHadoop(t *testing.T) {
	cases := 0
	for line := range strings.Lines(string(must(os.ReadFile("testdata/hadoop.tsv")))) {
		f := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		key, want := must(hex.DecodeString(f[2])), must(strconv.Atoi(f[4]))
		scheme := must(partition.New(&job.Spec{
			Reducers:    new(int32(must(strconv.Atoi(f[3])))),
			Partitioner: job.Partitioner{Strategy: job.Hash, KeyFields: f[0]},
			Key:         &job.Key{Separator: string(must(hex.DecodeString(f[1])))},
		}, nil))
		sortKey, _, err := scheme.Append(nil, key, nil)
		if got, _ := scheme.Unpack(sortKey); got != want || err != nil {
			t.Errorf("key %q with %q over %s reducers: got %d (%v), Hadoop gives %d", key, f[0], f[3], got, err, want)
		}
		cases++
	}
	if cases < 800 {
		t.Errorf("only %d cases", cases)
	}
}

func TestTheFirstMatchingRuleWins(t *testing.T) {
	scheme := must(partition.New(&job.Spec{Reducers: new(int32(4)), Partitioner: job.Partitioner{Strategy: job.Rules, Rules: []job.Rule{
		{Keys: []string{"the"}, Reducers: []int32{0}},
		{Pattern: "^t", Reducers: []int32{3}},
		{Keys: []string{"to", "of"}, Reducers: []int32{1}},
	}}}, nil))
	for key, want := range map[string]int{"the": 0, "to": 3, "then": 3, "of": 1, "whale": 2, "": 2} {
		if got := must(scheme.Partition([]byte(key))); got != want {
			t.Errorf("%q went to %d, want %d", key, got, want)
		}
	}
}

func TestNumericFieldsSortByValue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	number := func() string {
		digits := func(n int) string { return fmt.Sprintf("%030d", rng.Uint64N(1<<rng.IntN(64)))[30-n:] }
		return []string{"", "-", "+"}[rng.IntN(3)] + digits(1+rng.IntN(25)) +
			[]string{"", "", "." + digits(1+rng.IntN(25)), fmt.Sprint("e", rng.IntN(60)-30)}[rng.IntN(4)]
	}
	scheme := must(partition.New(&job.Spec{Key: &job.Key{Fields: 2, GroupFields: 1, Order: "-k2n"}}, nil))
	sortKey := func(number string) []byte {
		encoded, end, _ := scheme.Append(nil, []byte("k\t"+number), record.AppendText(nil, nil))
		return encoded[:end]
	}
	for range 20_000 {
		a, b := number(), number()
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		if got := bytes.Compare(sortKey(a), sortKey(b)); got != x.Cmp(y) {
			t.Fatalf("%s against %s: got %d", a, b, got)
		}
		if bytes.Compare(sortKey(""), sortKey(a)) >= 0 {
			t.Fatalf("an empty field does not sort before %s", a)
		}
	}
}

func TestImpossibleSettingsNameTheirField(t *testing.T) {
	hash := func(options string) job.Partitioner { return job.Partitioner{Strategy: job.Hash, KeyFields: options} }
	rule := func(r job.Rule) job.Partitioner { return job.Partitioner{Strategy: job.Rules, Rules: []job.Rule{r}} }
	for want, spec := range map[string]job.Spec{
		`spec.key.order: "k2" is not a term`:                          {Key: &job.Key{Fields: 2, Order: "k2"}},
		"spec.key.order: it names field 3, but key.fields is 2":       {Key: &job.Key{Fields: 2, Order: "-k3,3"}},
		"spec.key.order: a term names whole fields":                   {Key: &job.Key{Order: "-k1.2"}},
		`spec.partitioner.keyFields: "-k2,1" must count from 1`:       {Partitioner: hash("-k2,1")},
		`spec.partitioner.keyFields: "-k1,2" reaches past key.groupF`: {Partitioner: hash("-k1,2"), Key: &job.Key{Fields: 2, GroupFields: 1}},
		"spec.partitioner.rules[0].pattern: error parsing regexp":     {Partitioner: rule(job.Rule{Pattern: "("})},
		"spec.partitioner.rules[0].reducers: there is no reducer 2":   {Partitioner: rule(job.Rule{Reducers: []int32{2}})},
	} {
		spec.Reducers = new(int32(2))
		if _, err := partition.New(&spec, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzOrder(f *testing.F) {
	f.Add("-k2,2nr -k1", "a\t1.5\tb")
	f.Add("-n -r", "-0e5")
	f.Fuzz(func(t *testing.T, options, key string) {
		scheme, err := partition.New(&job.Spec{
			Reducers: new(int32(3)), Partitioner: job.Partitioner{Strategy: job.Hash, KeyFields: options},
			Key: &job.Key{Fields: 3, GroupFields: 3, Order: options},
		}, nil)
		if err != nil || scheme.KeyCheck() != nil && scheme.KeyCheck()([]byte(key)) != nil {
			return
		}
		encoded, end, err := scheme.Append(nil, []byte(key), record.AppendText(nil, nil))
		if err != nil {
			t.Fatal(err)
		}
		if after := scheme.After(scheme.Grouping().Group(encoded[:end])); bytes.Compare(encoded[:end], after) >= 0 {
			t.Fatalf("sort key %x lies past the end of its group, %x", encoded[:end], after)
		}
	})
}

package mr_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/mr/mrtest"
)

// slowSum waits for DELAY seconds a record, as if it called a service. It reports how many it read.
const slowSum = `
import itertools, os, sys, time
records = 0
for key, lines in itertools.groupby((line.split("\t") for line in sys.stdin), lambda fields: fields[0]):
    total = 0
    for _, value in lines:
        time.sleep(float(os.environ.get("DELAY", 0)))
        total += int(value)
        records += 1
    print(key, total, sep="\t")
print(f"reporter:counter:Runs,{records},1", file=sys.stderr)
`

// hotJob sums records of which 40% have one key, on 16 slots.
func hotJob(strategy string, records int, delay string) mrtest.Job {
	var input strings.Builder
	for i := range records {
		if i%5 < 2 {
			fmt.Fprintf(&input, "key-hot\t%d\n", i%1000)
		} else {
			fmt.Fprintf(&input, "key-%03d\t%d\n", i*7919%997, i%1000)
		}
	}
	hotKeys := "{split: Merge, merge: {command: [python3, sum.py]}}"
	if strategy == "Hash" {
		hotKeys = "{split: Never}"
	}
	return mrtest.Job{Input: files{"a": input.String()}, Spec: fmt.Sprintf(`
partitioner: {strategy: %s}
reducer: {command: [python3, sum.py], args: {DELAY: %q}, hotKeys: %s}
reducers: 16
reduce: {slots: 16}
files: [{name: sum.py, content: %q}]`, strategy, delay, hotKeys, slowSum)}
}

func TestMergeDividesAHotKeyAmongCommands(t *testing.T) {
	busiest := func(result mrtest.Result) (most int) {
		for name := range result.Counters {
			var records int
			if _, err := fmt.Sscanf(name, "Runs.%d", &records); err == nil {
				most = max(most, records)
			}
		}
		return most
	}
	hashed, merged := hotJob("Hash", 8000, "0").Run(t), hotJob("Range", 8000, "0").Run(t)
	if got, want := merged.Output, slices.Sorted(strings.Lines(hashed.Output)); got != strings.Join(want, "") || len(want) != 998 {
		t.Errorf("the results differ, or lack keys: Hash gives %d", len(want))
	}
	if busiest(merged) == 0 || 4*busiest(merged) > busiest(hashed) {
		t.Errorf("the busiest command read %d records, and %d under Hash", busiest(merged), busiest(hashed))
	}
}

func BenchmarkSlowReducerOnAHotKey(b *testing.B) {
	for _, strategy := range []string{"Hash", "Range"} {
		b.Run(strategy, func(b *testing.B) {
			for j := hotJob(strategy, 20_000, "0.003"); b.Loop(); {
				j.Run(b)
			}
		})
	}
}

package mr_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/mr/mrtest"
)

// These tests take commands and formats through whole jobs.

func TestCommandsInEveryRole(t *testing.T) {
	const sum = `{command: [awk, -F, "\t", 'NR > 1 && $1 != k {print k "\t" n; n = 0} {k = $1; n += $2} END {if (NR) print k "\t" n}']`
	input := files{"a": strings.Repeat("hot hot hot\n", 30_000) + "cold\n", "b": "hot zed\n"}
	for name, spec := range map[string]string{
		"reducer":  "reducer: " + sum + "}",
		"combiner": "combiner: " + sum + "}\nreducer: {builtin: sum}",
		"merge":    "reducers: 4\nreducer: " + sum + ", hotKeys: {split: Merge, merge: " + sum + "}}}",
	} {
		t.Run(name, func(t *testing.T) {
			expectOutput(t, mrtest.Job{
				Spec:  `mapper: {command: [awk, '{for (i = 1; i <= NF; i++) print $i "\t1"}']}` + "\nsplitSize: 100k\n" + spec,
				Input: input,
			}, "cold\t1\nhot\t90001\nzed\t1\n")
		})
	}
}

func TestCommandsGetOnlyTheCredentialsThatEnvPasses(t *testing.T) {
	t.Setenv("AWS_SECRET_ACCESS_KEY", "inherited")
	expectOutput(t, mrtest.Job{Input: files{"a": ""}, Spec: `
mapper: {command: [sh, -c, 'echo "[$AWS_SECRET_ACCESS_KEY] $PRICE"']}
env: [{name: PRICE, value: "$$5 $(HOME)"}]
reducers: 0`}, "[] $$5 $(HOME)\n")
}

// The expected results are those of the classes in Hadoop's lib.aggregate.
func TestAggregate(t *testing.T) {
	lines := []string{
		"LongValueSum:a:b\t5", "LongValueSum:a:b\t-7",
		"LongValueMax:max\t9", "LongValueMax:max\t10", "LongValueMin:min\t9", "LongValueMin:min\t10",
		"DoubleValueSum:large\t1e7", "DoubleValueSum:large\t2.5", "DoubleValueSum:small\t0.0001", "DoubleValueSum:whole\t3",
		"StringValueMax:last\t9", "StringValueMax:last\t10", "StringValueMin:first\t9", "StringValueMin:first\t10",
		"UniqValueCount:unique\tx", "UniqValueCount:unique\ty", "UniqValueCount:unique\tx",
		"ValueHistogram:spread\tx", "ValueHistogram:spread\ty\t5", "ValueHistogram:spread\tx", "ValueHistogram:spread\tz",
	}
	const want = "large\t1.00000025E7\nsmall\t1.0E-4\nwhole\t3.0\nmax\t10\nmin\t9\na:b\t-2\nlast\t9\nfirst\t10\nunique\t2\n" +
		"spread\t3\t1\t2\t5\t2.6666666666666665\t1.699673171197595\n"
	for _, more := range []string{"", "splitSize: 50", "combiner: {builtin: none}", "reducers: 7"} {
		expectOutput(t, mrtest.Job{Spec: "reducer: {builtin: aggregate}\n" + more, Input: files{"a": strings.Join(lines, "\n")}}, want)
	}
	for line, cause := range map[string]string{"Sum:a\t1": "such as LongValueSum:id", "LongValueSum:a\t1.5": "not an integer", "ValueHistogram:a\tx\ty": "count"} {
		expectFailure(t, mrtest.Job{Spec: "reducer: {builtin: aggregate}", Input: files{"a": line}}, cause)
	}
}

func TestFixedLengthRecordsAreSortedUnchanged(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	records := make([]string, 2000)
	for i := range records {
		record := make([]byte, 100)
		_, _ = random.Read(record) // never fails
		records[i] = string(record)
	}
	got := mrtest.Job{
		Spec:  "{inputs: [{format: FixedLength, fixedLength: {recordBytes: 100, keyBytes: 10}}], splitSize: 33333, reducers: 3}",
		Input: files{"a": strings.Join(records, "")},
	}.Run(t)
	if slices.Sort(records); got.Output != strings.Join(records, "") {
		t.Error("the parts are not the records in order")
	}
}

func TestCSVComesBackAsItWentIn(t *testing.T) {
	const rows = "\"a\nb\",\"tab\there\",C:\\new\n\"say \"\"hi\"\"\",,-1.5\n"
	input := files{"a.csv": "x,y,z\n" + rows}
	expectOutput(t, mrtest.Job{Spec: "{inputs: [{format: CSV}], output: {format: CSV}}", Input: input}, rows)
	expectOutput(t, mrtest.Job{Spec: "inputs: [{format: CSV}]", Input: input}, `a\nb`+"\t"+`tab\there`+"\t"+`C:\\new`+"\nsay \"hi\"\t\t-1.5\n")
}

func TestFieldsWithNoValueCountsAsOne(t *testing.T) {
	for format, text := range map[string]string{"Text": "a\nb\na\n", "CSV": "1\na\nb\na\n", "JSONLines": `{"1":"a"}` + "\n" + `{"1":"b"}` + "\n" + `{"1":"a"}`} {
		spec := fmt.Sprintf(`{inputs: [{format: %s}], mapper: {builtin: fields, args: {key: "1"}}, reducer: {builtin: sum}}`, format)
		expectOutput(t, mrtest.Job{Spec: spec, Input: files{"a": text}}, "a\t2\nb\t1\n")
	}
}

func TestMaxBadRecordsHoldsForTheWholeJob(t *testing.T) {
	j := mrtest.Job{Input: files{"a": "k\tx\n", "b": "k\tx\n", "c": "k\t1\n"}}
	j.Spec = "{reducer: {builtin: sum}, splitSize: 4, maxBadRecords: 2}"
	expectOutput(t, j, "k\t1\n")
	j.Spec = "{reducer: {builtin: sum}, splitSize: 4, maxBadRecords: 1}"
	expectFailure(t, j, "maxBadRecords")
}

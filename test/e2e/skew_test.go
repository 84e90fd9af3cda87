//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/evenfold/evenfold/internal/job"
)

func TestEightMillionTimesHadoop(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const words = 8_000_000
	inputs := map[string]string{
		"lines":    strings.Repeat("hadoop, hadoop hadoop,hadoop\n", words/4),
		"one-line": strings.Repeat("hadoop, ", words),
	}
	for _, test := range []struct {
		name, input string
		combine     bool
	}{{"lines", "lines", false}, {"one-line", "one-line", false}, {"combined", "lines", true}} {
		s.put(test.input, inputs[test.input])
		j := s.parseFile("config/samples/salted.yaml")
		j.Name, j.Spec.Map.Slots, j.Spec.Reduce.Slots = test.name, 2, 1
		j.Spec.Inputs[0].URI, j.Spec.Output.URI = "s3://"+s.name+"/"+test.input, "s3://"+s.name+"/out/"+test.name
		if test.combine {
			j.Spec.Combiner = job.Step{}
		}
		s.create(j)
		s.succeeded(test.name)
		sameLines(t, s.output("out/"+test.name+"/"), "hadoop\t8000000\n")
		if test.combine {
			continue
		}
		pieces := s.success("out/" + test.name + "/").Pieces
		least, most := int64(words), int64(0)
		for _, piece := range pieces {
			least, most = min(least, piece.InputRecords), max(most, piece.InputRecords)
		}
		t.Logf("%s: %+v", test.name, pieces)
		if len(pieces) != 3 || most > least*11/10 {
			t.Errorf("%s: want three tasks within 10%% of each other", test.name)
		}
	}
}

func TestALopsidedJobGetsAdvice(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.put("in/hot", strings.Repeat("hadoop\n", 2_000_000)+smallInput)
	s.start("j", `{inputs: [{uri: "s3://data/in/"}], mapper: {builtin: words}, combiner: {builtin: none}, reducer: {builtin: sum},
		reducers: 4, partitioner: {strategy: Hash}, map: {slots: 1}, reduce: {slots: 1}, output: {uri: "s3://data/out/"}}`)
	if skew := s.succeeded("j").Skew; !strings.Contains(skew.Advice, "hadoop") {
		t.Fatalf("the skew summary is %+v", skew)
	}
	eventually(t, "an event that names the key", func() bool {
		return strings.Contains(s.kubectl("get", "events", "--field-selector", "reason=Skewed"), "hadoop")
	})
}

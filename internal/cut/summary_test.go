package cut_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// evenMaps returns the runs and samples of maps whose keys are spread evenly.
func evenMaps(maps, samplesEach int) (runs []protocol.Run, samples [][]protocol.Sample) {
	const step = 16
	rng := rand.New(rand.NewPCG(1, 1))
	for m := range maps {
		runs = append(runs, protocol.Run{Order: int64(m), Bytes: int64(samplesEach) << step})
		own, phase := make([]protocol.Sample, samplesEach), rng.Uint32()
		for i := range own {
			key := fmt.Appendf(nil, "%06d%0200d", i, rng.IntN(1e6))
			level := uint8(step + bits.TrailingZeros32(phase+uint32(i)))
			own[i] = protocol.Sample{Position: protocol.Position{Key: key, Order: int64(m)}, GroupLen: len(key), Step: step, Level: level}
		}
		samples = append(samples, own)
	}
	return runs, samples
}

func TestThePlanDoesNotDependOnWhichMapEndsFirst(t *testing.T) {
	runs, samples := evenMaps(150, 2000)
	plan := func() *cut.Plan {
		var summary cut.Summary
		for _, own := range samples {
			summary.Add(own)
		}
		if summary.Floor <= 16 || summary.Bytes > 32<<20 {
			t.Fatalf("the summary holds %d bytes at level %d", summary.Bytes, summary.Floor)
		}
		p, err := cut.New(&job.Spec{}, runs, &summary, cut.Options{Slots: 8})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	forward := plan()
	slices.Reverse(runs)
	slices.Reverse(samples)
	if !reflect.DeepEqual(forward, plan()) {
		t.Error("the plans differ")
	}
}

func TestReducersAreChosenFromTheMapOutput(t *testing.T) {
	for bytes, want := range map[int64]int{0: 1, 1 << 20: 1, 30 << 20: 3, 1 << 30: 8, 5 << 30: 24, 100 << 30: 64, 10 << 40: 640} {
		p, err := cut.New(&job.Spec{}, []protocol.Run{{Bytes: bytes}}, &cut.Summary{}, cut.Options{Slots: 8})
		if err != nil || p.Reducers != want {
			t.Errorf("%d bytes: got %d reducers (%v), want %d", bytes, p.Reducers, err, want)
		}
	}
}

package cut

import (
	"slices"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// Summary holds samples of the whole map output in bounded memory. When they
// outgrow it, it keeps every second one. Which ones is a property of each
// sample, so the outcome does not depend on the order in which maps finish.
type Summary struct {
	Samples []protocol.Sample
	// Floor is the lowest level that is kept.
	Floor uint8
	Bytes int
}

const (
	summaryBytes = 32 << 20
	sampleBytes  = 96
)

func size(s protocol.Sample) int { return sampleBytes + len(s.Key) + len(s.Label) }

// Add adds the samples of a map task.
func (s *Summary) Add(samples []protocol.Sample) {
	for _, sample := range samples {
		if sample.Level >= s.Floor {
			s.Samples = append(s.Samples, sample)
			s.Bytes += size(sample)
		}
	}
	for s.Bytes > summaryBytes {
		s.Floor++
		s.Samples = slices.DeleteFunc(s.Samples, func(sample protocol.Sample) bool {
			if sample.Level < s.Floor {
				s.Bytes -= size(sample)
			}
			return sample.Level < s.Floor
		})
	}
}

func (s *Summary) weight(sample protocol.Sample) int64 { return 1 << max(s.Floor, sample.Step) }

// RecordWeight is what a record weighs besides its bytes. Built-in reducers
// take time by the byte, users' code mostly by the record.
func RecordWeight(spec *job.Spec) int64 {
	if spec.Reducer.IsUserCode() {
		return 64
	}
	return 0
}

// SamplesPerRun returns the most samples that a run of one of so many maps should have.
func SamplesPerRun(spec *job.Spec, maps int) int {
	const least, perReducer, most = 2048, 512, 32768
	if spec.Reducers == nil {
		return least
	}
	return min(max(least, perReducer*int(*spec.Reducers)/max(maps, 1)), most)
}

package job

// Counters are named totals. A job's are the sums over its winning attempts.
//
// +kubebuilder:object:generate=true
type Counters map[string]int64

// Counters that every job keeps.
const (
	InputRecords       = "inputRecords"
	InputBytes         = "inputBytes"
	MapOutputRecords   = "mapOutputRecords"
	ShuffleRecords     = "shuffleRecords"
	ShuffleBytes       = "shuffleBytes"
	OutputRecords      = "outputRecords"
	BadRecords         = "badRecords"
	EmptyValuesSkipped = "emptyValuesSkipped"
)

// MaxUserCounters is the most counters that a job's own code may add.
const MaxUserCounters = 120

// Add adds every counter of other to c.
func (c Counters) Add(other Counters) {
	for name, n := range other {
		c[name] += n
	}
}

package job

// Skew says how evenly the map output was spread over the tasks that reduced it.
//
// +kubebuilder:object:generate=true
type Skew struct {
	// LargestInputBytes is the most that one task reduced.
	LargestInputBytes int64 `json:"largestInputBytes"`
	// MeanInputBytes is the map output divided by the number of reducers.
	MeanInputBytes int64 `json:"meanInputBytes"`
	// HotKeys are the five heaviest keys at most, heaviest first.
	HotKeys []HotKey `json:"hotKeys,omitempty"`
	// Advice is set when the job stayed lopsided, and names the change that would help.
	Advice string `json:"advice,omitempty"`
}

// HotKey is a key that holds a large share of the map output.
type HotKey struct {
	// Key is escaped and cut to a readable length.
	Key string `json:"key"`
	// Percent is the key's share of the map output.
	Percent int32 `json:"percent"`
	// Tasks is the number of tasks that its values were divided among.
	Tasks int32 `json:"tasks"`
}

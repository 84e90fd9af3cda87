package job

// Phase is the stage that a run has reached.
type Phase string

// The phases of a run.
const (
	Pending    Phase = "Pending"
	Mapping    Phase = "Mapping"
	Reducing   Phase = "Reducing"
	Committing Phase = "Committing"
	Succeeded  Phase = "Succeeded"
	Failed     Phase = "Failed"
	Suspended  Phase = "Suspended"
)

// Finished reports whether the run has its outcome.
func (p Phase) Finished() bool { return p == Succeeded || p == Failed }

// Progress is what a run has done so far. Its size does not grow with the job.
//
// +kubebuilder:object:generate=true
type Progress struct {
	// Phase is Pending, Mapping, Reducing, Committing, Succeeded, Failed or Suspended.
	Phase Phase `json:"phase,omitempty"`
	// Reason says in one word why the run failed, or what it is waiting for.
	Reason string `json:"reason,omitempty"`
	// Message explains Reason.
	Message string `json:"message,omitempty"`
	// Maps counts the map tasks.
	Maps TaskCounts `json:"maps,omitzero"`
	// Reduces counts the tasks that follow the maps: reduce, merge and piece tasks.
	Reduces TaskCounts `json:"reduces,omitzero"`
	// Counters are summed over the attempts that won.
	Counters Counters `json:"counters,omitempty"`
	// Skew is set once every task is done.
	Skew *Skew `json:"skew,omitempty"`
	// Attempts counts the attempts that were started.
	Attempts int64 `json:"attempts,omitempty"`
	// FailedAttempts counts those that were charged against maxAttempts.
	FailedAttempts int64 `json:"failedAttempts,omitempty"`
	// Failures are the last five failed attempts at most, oldest first.
	Failures []Failure `json:"failures,omitempty"`
}

// TaskCounts says how far the tasks of one phase are.
type TaskCounts struct {
	Total   int32 `json:"total"`
	Running int32 `json:"running"`
	Done    int32 `json:"done"`
	// Percent is the share of the phase's input that has been read.
	Percent int32 `json:"percent"`
}

// Failure describes a failed attempt.
type Failure struct {
	// Task is named by kind and number, such as map-00003.
	Task    string `json:"task"`
	Attempt string `json:"attempt"`
	Pod     string `json:"pod,omitempty"`
	Node    string `json:"node,omitempty"`
	// Reason is one word, such as TaskError, Crashed, OutOfMemory or NoProgress.
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// Grant is what the operator has decided about a run's trackers. It takes
// effect only once it is stored in the status, and a new run starts with none.
type Grant struct {
	// Epoch counts the tracker processes that the run has had.
	Epoch int64 `json:"epoch,omitempty"`
	// Tracker is the process that holds the epoch.
	Tracker string `json:"tracker,omitempty"`
	// Plan is the commit plan that the tracker may carry out. Once it is set,
	// edits, suspension, the deadline and deletion wait for the run to finish.
	Plan string `json:"plan,omitempty"`
}

// Counters of map tasks by their distance from the store, kept when
// storage.locality is set.
const (
	NodeLocalMaps = "nodeLocalMaps"
	ZoneLocalMaps = "zoneLocalMaps"
	RemoteMaps    = "remoteMaps"
)

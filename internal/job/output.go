package job

import (
	"strings"
	"time"
)

// The files that stand beside the parts in an output folder. All are JSON.
const (
	// SuccessFile holds a Success. The output is whole exactly when it exists.
	SuccessFile = "_SUCCESS"
	// OwnerFile holds an Owner.
	OwnerFile = "_OWNER"
	// HistoryFile holds the History of the latest run, whether or not it succeeded.
	HistoryFile = "_HISTORY"
)

// FormatVersion is the version of every file that a run stores.
const FormatVersion = 1

// Folder returns uri with exactly one slash at its end.
func Folder(uri string) string { return strings.TrimRight(uri, "/") + "/" }

// Identity names one run of one job.
// +kubebuilder:object:generate=false
type Identity struct {
	// Namespace is empty for a run on one machine.
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
	UID       string `json:"uid"`
	// Run is never used twice for one UID, even if an edit is undone.
	Run string `json:"run"`
}

// Owner says which job an output belongs to.
// +kubebuilder:object:generate=false
type Owner struct {
	Version int      `json:"version"`
	Job     Identity `json:"job"`
}

// Success describes a whole output.
// +kubebuilder:object:generate=false
type Success struct {
	Version int      `json:"version"`
	Job     Identity `json:"job"`
	// Maps and Reduces count the tasks, as in Progress.
	Maps     int32    `json:"maps"`
	Reduces  int32    `json:"reduces"`
	Counters Counters `json:"counters"`
	Skew     *Skew    `json:"skew,omitempty"`
	Parts    []Part   `json:"parts"`
	// Pieces are the tasks that each reduced a piece of a hot key.
	Pieces []Load `json:"pieces,omitempty"`
}

// Part is one file of the output.
// +kubebuilder:object:generate=false
type Part struct {
	Name       string `json:"name"`
	Bytes      int64  `json:"bytes"`
	Records    int64  `json:"records"`
	InputBytes int64  `json:"inputBytes"`
}

// Load is what one task read.
// +kubebuilder:object:generate=false
type Load struct {
	Task         string `json:"task"`
	InputBytes   int64  `json:"inputBytes"`
	InputRecords int64  `json:"inputRecords"`
}

// History is the record of a run that outlives its pods. It is written when
// the run ends, and every few seconds until then.
// +kubebuilder:object:generate=false
type History struct {
	Version  int       `json:"version"`
	Job      Identity  `json:"job"`
	Start    time.Time `json:"start"`
	End      time.Time `json:"end,omitzero"`
	Progress Progress  `json:"progress"`
	// Attempts are the ended attempts in the order they ended, but for Omitted
	// ones: a large run keeps its first attempts and its latest failures.
	Attempts []Attempt `json:"attempts"`
	Omitted  int64     `json:"omitted,omitempty"`
	// Loads are those of the finished piece and reduce tasks.
	Loads []Load `json:"loads,omitempty"`
}

// Attempt is one try at a task.
// +kubebuilder:object:generate=false
type Attempt struct {
	ID string `json:"id"`
	// Task is named by kind and number, such as map-00003.
	Task        string    `json:"task"`
	Pod         string    `json:"pod"`
	Node        string    `json:"node,omitempty"`
	Start       time.Time `json:"start"`
	End         time.Time `json:"end"`
	Speculative bool      `json:"speculative,omitempty"`
	Outcome     Outcome   `json:"outcome"`
	// Reason and Message say why the attempt failed or was lost.
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Log is the end of a failed attempt's standard error.
	Log string `json:"log,omitempty"`
}

// Outcome is how an attempt ended.
type Outcome string

// Only AttemptFailed counts against maxAttempts.
const (
	AttemptWon    Outcome = "Won"
	AttemptFailed Outcome = "Failed"
	// AttemptLost means that its pod or node went away.
	AttemptLost Outcome = "Lost"
	// AttemptStopped means that another attempt won or the run was stopped.
	AttemptStopped Outcome = "Stopped"
)

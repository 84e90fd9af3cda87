// Package protocol holds what the operator, the tracker and the workers say to
// each other, and the names they use in scratch.
package protocol

import "github.com/evenfold/evenfold/internal/job"

// Kind is what a task does.
type Kind string

const (
	// Map reads a split and writes runs, or a part if the job is map-only.
	Map Kind = "map"
	// Merge reads slices of adjacent runs and writes them as one run.
	Merge Kind = "merge"
	// Piece reduces a piece of a hot key and writes the outcome as runs.
	Piece Kind = "piece"
	// Reduce reads slices of runs and writes a part.
	Reduce Kind = "reduce"
)

// Task is all that a worker needs, besides the job's spec, to run one attempt.
type Task struct {
	Kind Kind
	// Index numbers the task within its kind. A part has its task's index.
	Index int
	// Attempt is unique within the run.
	Attempt string
	// Scratch is the folder, ending in a slash, that only this attempt writes to.
	Scratch string
	// BufferBytes bounds the sort buffer. It is frozen when the run is planned,
	// so that every attempt of a task spills at the same records.
	BufferBytes int64
	// Maps is the number of map tasks in the run.
	Maps int
	// InputBytes estimates how much the task reads.
	InputBytes int64

	// Split is the input of a map task.
	Split Split
	// Runs and Segments are the input of the other kinds.
	Runs     []Run
	Segments []Segment
}

// Split is a map task's share of one input.
type Split struct {
	Input   int
	Extents []Extent
	// First is a CSV input's first object, whose header orders the columns of all.
	First Extent
}

// Extent is a range of one object, pinned to the version seen at planning. It
// owns the records that start within it.
type Extent struct {
	URI    string
	ETag   string
	Size   int64
	Offset int64
	Length int64
}

// Result is what a finished attempt reports.
type Result struct {
	Counters job.Counters
	Runs     []Run
	// Samples describe the runs of a map task. The tracker adds them to its
	// summary and keeps them no further.
	Samples []Sample
	// InputBytes and InputRecords are what the task read: input for a map task,
	// and map output, before compression, for the other kinds.
	InputBytes   int64
	InputRecords int64
	// OutputRecords is the number of records in the task's part.
	OutputRecords int64
}

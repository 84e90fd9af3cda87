package protocol

import "time"

// PollHold is the longest that a tracker holds back its reply to a worker, and
// so the time between heartbeats.
const PollHold = time.Second

// Report is a worker's heartbeat and, when it is idle, its request for a task.
// Any may be lost, repeated or overtaken.
type Report struct {
	Worker Worker
	// Sequence rises with each report of one process.
	Sequence int64
	// Attempt is the one that is running or has just ended, if any.
	Attempt string
	// ReadBytes is the attempt's progress towards Task.InputBytes.
	ReadBytes int64
	// Done or Failure is set once the attempt has ended.
	Done    *Done
	Failure *Failure
	// Leaving says that the process takes no more tasks. An attempt that has
	// not ended is given up.
	Leaving bool
}

// Running reports whether the worker is still busy with its attempt.
func (r *Report) Running() bool {
	return r.Attempt != "" && r.Done == nil && r.Failure == nil && !r.Leaving
}

// Worker identifies a worker process.
type Worker struct {
	PodUID, Pod, Node string
	Role              Role
	MemoryBytes       int64
	// Process is larger for each later process of the pod.
	Process int64
}

// Done is the outcome of an attempt that succeeded.
type Done struct {
	Result Result
	Part   Part
}

// Part is a written part that is not yet visible: an upload, or with no ID an
// object in scratch.
type Part struct {
	URI     string
	ID      string
	Attempt string
	Size    int64
	ETag    string
}

// Failure is the outcome of an attempt that did not succeed.
type Failure struct {
	Reason  string
	Message string
	// Log is the end of the attempt's standard error.
	Log string
	// Fatal says that no retry can succeed.
	Fatal bool
}

// Reasons for a failed attempt, besides those of a *job.Fatal.
const (
	TaskError   = "TaskError"
	Crashed     = "Crashed"
	OutOfMemory = "OutOfMemory"
	NoProgress  = "NoProgress"
	// InputChanged means that an input object is no longer the one that was planned.
	InputChanged = "InputChanged"
	// RunDamaged means that stored map output is missing or corrupt.
	RunDamaged = "RunDamaged"
	// UploadLost means that the store dropped the upload of the attempt's part.
	UploadLost = "UploadLost"
)

// Instruction is a tracker's reply to a report. The zero value means carry on.
type Instruction struct {
	// Start is given only to an idle worker.
	Start *Assignment
	// Stop tells the worker to drop its running attempt.
	Stop bool
}

// Assignment is a task and how to run it.
type Assignment struct {
	Task Task
	// Writes says that the task writes a part.
	Writes bool
	// Staged says to write the part to scratch, because an upload of it expired.
	Staged          bool
	ProgressTimeout time.Duration
}

// Package step runs a job's mappers, and the commands and Go functions that
// users give as any step.
package step

import (
	"io"
	"sync"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// Host is what is fixed for a slot.
type Host struct {
	Funcs Funcs
	JobID string
	// WorkDir holds the job's files. Commands run in it and find it on PATH.
	WorkDir string
	// Env is all that commands get of the environment, besides Streaming's own variables.
	Env []string
	// Stderr, if set, takes what commands log and notes on skipped records.
	Stderr io.Writer
}

// Task is one attempt at a task.
type Task struct {
	Spec     *job.Spec
	Store    store.Store
	Host     Host
	Task     protocol.Task
	Meter    *protocol.Meter
	Counters job.Counters
}

// Role says what becomes of a step's output.
type Role uint8

const (
	// Combining output is cut into key and value, and sorted again.
	Combining Role = iota
	// Final output goes to a part as it is.
	Final
)

// logging keeps the lines of tasks that share a writer apart.
var logging sync.Mutex

func (t *Task) log(line []byte) {
	if t.Host.Stderr != nil {
		logging.Lock()
		defer logging.Unlock()
		_, _ = t.Host.Stderr.Write(line) // a broken log is no reason to fail a job
	}
}

func (t *Task) report(status string) {
	t.Meter.Status.Store(new(label(status)))
	t.Meter.Beats.Add(1)
}

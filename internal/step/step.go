// Package step runs a job's mappers, and the commands and Go functions that
// users give as any step.
package step

import (
	"io"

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

func (t *Task) stderr() io.Writer {
	if t.Host.Stderr == nil {
		return io.Discard
	}
	return t.Host.Stderr
}

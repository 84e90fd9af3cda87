package sched

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"time"

	"github.com/evenfold/evenfold/internal/cut"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// state is what a successor needs. It is stored whole, so that the cut and the
// results it was made from can never part.
type state struct {
	Version int
	Plan    Plan
	Start   time.Time
	// Tasks are the maps, followed by the tasks of the cut once there is one.
	Tasks   []task
	Summary cut.Summary
	Cut     *cut.Plan

	Counters job.Counters
	// MapMemory and ReduceMemory are set once an OOM kill has raised them.
	MapMemory, ReduceMemory int64
	// Restarts counts the times that damaged map output made the run start over.
	Restarts int
	// Reason and Message are set once the run has failed.
	Reason, Message string

	Attempts, FailedAttempts int64
	Log                      attemptLog
}

type task struct {
	Won *win
	// Failures count against maxAttempts. Losses do not.
	Failures, Losses int32
	// Damaged says that an attempt found one of its runs missing or corrupt.
	Damaged bool
	// Staged says that its part must not wait in an upload again.
	Staged bool
}

type win struct {
	protocol.Done
	Start time.Time
}

// Snapshot returns the state for Restore.
func (s *Scheduler) Snapshot() ([]byte, error) {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(&s.state); err != nil {
		return nil, fmt.Errorf("encoding the run's state: %w", err)
	}
	return data.Bytes(), nil
}

// Restore returns a scheduler that goes on from a snapshot. The attempts that
// were running then are started again, at no cost to their tasks.
func Restore(now time.Time, run *protocol.RunFile, epoch int64, settings protocol.Settings, snapshot []byte) (*Scheduler, error) {
	var st state
	if err := gob.NewDecoder(bytes.NewReader(snapshot)).Decode(&st); err != nil {
		return nil, fmt.Errorf("decoding the run's state: %w", err)
	}
	if st.Version != job.FormatVersion {
		return nil, fmt.Errorf("the run's state has format version %d, not %d", st.Version, job.FormatVersion)
	}
	return start(now, run, epoch, settings, st), nil
}

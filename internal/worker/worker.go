// Package worker asks a tracker for tasks and runs them, one at a time.
package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

const (
	// A failed call is repeated after a twentieth of the time since the last
	// answer, within these bounds.
	shortestPause = 20 * time.Millisecond
	longestPause  = time.Second
	// farewellTime is how long a worker that is leaving tries to say so.
	farewellTime = 3 * time.Second
	complainGap  = 10 * time.Second
)

// Tracker is the run's current tracker.
type Tracker interface {
	Poll(ctx context.Context, report *protocol.Report) (*protocol.Instruction, error)
}

// Runner runs tasks, as a *task.Runner does.
type Runner interface {
	Run(ctx context.Context, t protocol.Task, part io.Writer, m *protocol.Meter) (protocol.Result, error)
}

// Config is what a worker works with.
type Config struct {
	Run     *protocol.RunFile
	Self    protocol.Worker
	Store   store.Store
	Tracker Tracker
	// NewRunner is called in the first attempt, so that its error is a task's.
	// The runner writes what the user's code logs to stderr.
	NewRunner func(ctx context.Context, stderr io.Writer) (Runner, error)
	// OOMKills, if set, counts the container's processes that were killed for memory.
	OOMKills func() int
	// Stderr takes what the user's code logs.
	Stderr io.Writer
	Log    *slog.Logger
}

type worker struct {
	Config
	runner   Runner
	log      tail
	sequence atomic.Int64
}

// Run works until ctx ends, when it returns nil, or until an attempt fails.
// That may have left anything behind, so the process should then end.
func Run(ctx context.Context, config Config) error {
	w := &worker{Config: config}
	var report protocol.Report
	for !report.Leaving {
		instruction, err := w.call(ctx, func() protocol.Report { return report })
		switch {
		case err != nil:
			report.Leaving = true
		case instruction.Start != nil:
			report = w.attend(ctx, instruction.Start)
		default:
			report = protocol.Report{}
		}
	}
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	if ctx.Err() == nil || report.Attempt != "" {
		_, _ = w.call(farewell, func() protocol.Report { return report }) // Unheard, it counts as a crash.
	}
	switch {
	case report.Failure != nil:
		return fmt.Errorf("attempt %s failed: %s", report.Attempt, report.Failure.Message)
	case ctx.Err() == nil:
		return errors.New("an attempt would not stop")
	}
	return nil
}

// call sends a report until the tracker answers or ctx ends.
func (w *worker) call(ctx context.Context, current func() protocol.Report) (*protocol.Instruction, error) {
	began := time.Now()
	complained := began
	for ctx.Err() == nil {
		report := current()
		report.Worker, report.Sequence = w.Self, w.sequence.Add(1)
		instruction, err := w.Tracker.Poll(ctx, &report)
		if err == nil {
			return instruction, nil
		}
		if time.Since(complained) > complainGap && ctx.Err() == nil {
			w.Log.Warn("cannot reach the tracker", "error", err)
			complained = time.Now()
		}
		select {
		case <-ctx.Done():
		case <-time.After(min(max(shortestPause, time.Since(began)/20), longestPause)):
		}
	}
	return nil, ctx.Err()
}

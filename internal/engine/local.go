// Package engine puts a tracker and workers together: each in a pod of its own,
// or all in this process.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
	"github.com/evenfold/evenfold/internal/tracker"
	"github.com/evenfold/evenfold/internal/worker"
)

const (
	progressInterval = 100 * time.Millisecond
	// cleanUpTime bounds the clean-up of a run that failed or was interrupted.
	cleanUpTime = 15 * time.Second
)

// Local describes a run in this process.
type Local struct {
	// Run needs a Job.UID that no other run has had.
	Run   protocol.RunFile
	Store store.Store
	Funcs step.Funcs
	// Settings.Map sizes the workers, which take tasks of every kind.
	Settings protocol.Settings
	// Env is the environment of commands, before credentials are taken out.
	Env []string
	// Stderr, if set, takes what the user's code logs, from several goroutines.
	Stderr io.Writer
	// OnProgress, if set, is called several times a second.
	OnProgress func(job.Progress)
}

// RunLocal runs a job with no network between its tracker and its workers. The
// error of a job that fails is a *job.Fatal. If ctx ends, the run is stopped and
// cleaned up, unless its commit has begun.
func RunLocal(ctx context.Context, local Local) (job.Progress, error) {
	local.Settings.Reduce = local.Settings.Map
	workDirs, err := os.MkdirTemp("", "evenfold-")
	if err != nil {
		return job.Progress{}, fmt.Errorf("making a working directory: %w", err)
	}
	defer os.RemoveAll(workDirs)
	defer local.removeEmptyScratch()

	t := tracker.New(tracker.Config{
		Run: &local.Run, Funcs: local.Funcs, Log: slog.New(slog.DiscardHandler),
		Connect: func() (store.Store, error) { return local.Store, nil },
	})
	var reaper task.Reaper
	defer reaper.Wait()
	var parties sync.WaitGroup
	defer parties.Wait()
	alive, end := context.WithCancelCause(context.WithoutCancel(ctx))
	defer end(nil)
	parties.Go(func() { end(t.Serve(alive)) })
	for i := range local.Settings.Map.Slots {
		workDir := filepath.Join(workDirs, fmt.Sprint("worker-", i))
		if err := os.Mkdir(workDir, 0o700); err != nil {
			return job.Progress{}, fmt.Errorf("making a working directory: %w", err)
		}
		parties.Go(func() { local.work(alive, t, &reaper, workDir) })
	}
	return local.operate(ctx, alive, t)
}

// work runs a worker, named after its directory, until ctx ends.
func (l *Local) work(ctx context.Context, t worker.Tracker, reaper *task.Reaper, workDir string) {
	name := filepath.Base(workDir)
	config := worker.Config{
		Run: &l.Run, Store: l.Store, Tracker: t, Log: slog.New(slog.DiscardHandler),
		Self:      protocol.Worker{PodUID: name, Pod: name, Role: protocol.AnyRole, MemoryBytes: l.Settings.Map.MemoryBytes},
		NewRunner: slot{&l.Run, l.Store, reaper, l.Funcs, l.Env, workDir}.newRunner,
		Stderr:    cmp.Or(l.Stderr, io.Discard),
	}
	// After a failed attempt it starts afresh, as a pod would.
	for ctx.Err() == nil {
		config.Self.Process++
		_ = worker.Run(ctx, config)
	}
}

// operate stands where the operator stands, for as long as the tracker is alive.
func (l *Local) operate(ctx, alive context.Context, t *tracker.Tracker) (progress job.Progress, err error) {
	request := protocol.SyncRequest{Settings: l.Settings}
	var giveUp time.Time
	for alive.Err() == nil {
		hold, cancel := context.WithTimeout(alive, progressInterval)
		reply, _ := t.Sync(hold, &request) // Only a network makes it fail.
		cancel()
		if reply.Progress != nil {
			progress = *reply.Progress
			if l.OnProgress != nil {
				l.OnProgress(progress)
			}
		}
		switch {
		case progress.Phase == job.Succeeded:
			return progress, nil
		case err != nil:
			if reply.Obeyed == protocol.CleanUp || time.Now().After(giveUp) {
				return progress, err
			}
		case progress.Phase == job.Failed:
			err = &job.Fatal{Reason: progress.Reason, Err: errors.New(progress.Message)}
		case ctx.Err() != nil && request.Grant.Plan == "":
			err = context.Cause(ctx)
		}
		if err != nil && request.Order != protocol.CleanUp {
			request.Order, giveUp = protocol.CleanUp, time.Now().Add(cleanUpTime)
		}
		request.Grant, request.Seen = protocol.NextGrant(request.Grant, reply, request.Order), reply.Stamp
	}
	if err == nil {
		// There is no successor to go on. The job's next run removes its scratch.
		err = &job.Fatal{Reason: tracker.StoreUnavailable, Err: context.Cause(alive)}
		progress.Phase, progress.Reason, progress.Message = job.Failed, tracker.StoreUnavailable, err.Error()
	}
	return progress, err
}

// removeEmptyScratch removes the folders that held runs' scratch on a disk.
func (l *Local) removeEmptyScratch() {
	root := l.Run.ScratchRoot()
	if l.Store.Remote(root) {
		return
	}
	_ = os.Remove(root + l.Run.Job.UID)
	if l.Run.Spec.Storage.Scratch == "" {
		jobs, _ := os.ReadDir(root)
		for _, entry := range jobs {
			if entry.IsDir() {
				_ = os.Remove(root + entry.Name())
			}
		}
		_ = os.Remove(root)
	}
}

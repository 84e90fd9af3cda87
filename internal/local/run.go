// Package local runs jobs on this machine. It stands where the operator stands
// on a cluster, and drives the same tracker and workers within one process.
package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"

	"github.com/evenfold/evenfold/internal/engine"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/manifest"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/step"
)

const (
	defaultMemory = 512 << 20
	// leastMemory is too little for a worker, and more likely a slip such as 512 for 512Mi.
	leastMemory = 16 << 20
)

// Options are what a run needs besides its manifest. The zero value is usable.
type Options struct {
	// Funcs are the Go functions that the manifest may name.
	Funcs step.Funcs
	// Slots, if set, is the number of workers whatever the manifest says.
	Slots int
	// ConfigMaps holds the data for files[].configMap, by ConfigMap and key.
	ConfigMaps map[string]map[string]string
	// Dir is where a file is looked for, by its name, if ConfigMaps lacks it.
	Dir string
	// Stderr receives what the job's commands write to theirs.
	Stderr io.Writer
	// OnProgress is called as the run advances.
	OnProgress func(job.Progress)
}

// Result is the final state of a run.
type Result = job.Progress

// Run runs a job to its end. If it fails or ctx ends, an earlier output stays
// whole and nothing else is left behind.
func Run(ctx context.Context, j *manifest.Job, options Options) (Result, error) {
	settings, err := settingsOf(j, options.Slots)
	if err != nil {
		return Result{}, err
	}
	spec, err := resolveSpec(j.Spec.Spec, options)
	if err != nil {
		return Result{}, err
	}
	env, declared, err := resolveEnv(j.Spec.Env)
	if err != nil {
		return Result{}, err
	}
	st, err := OpenStore(&spec)
	if err != nil {
		return Result{}, err
	}
	if deadline := time.Duration(j.Spec.Deadline); deadline > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, deadline, job.Fatalf("DeadlineExceeded", "the job passed its deadline of %s", deadline))
		defer cancel()
	}
	if options.Stderr == nil {
		options.Stderr = io.Discard
	}
	identity := job.Identity{Name: j.Metadata.Name, UID: strings.ToLower(rand.Text()), Run: "1"}
	result, err := engine.RunLocal(ctx, engine.Local{
		Run:        protocol.RunFile{Version: job.FormatVersion, Job: identity, Spec: spec, PassEnv: declared},
		Store:      st,
		Funcs:      options.Funcs,
		Settings:   settings,
		Env:        env,
		Stderr:     options.Stderr,
		OnProgress: options.OnProgress,
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return result, err
}

// settingsOf sizes the one pool of workers that takes both map and reduce tasks.
func settingsOf(j *manifest.Job, slots int) (protocol.Settings, error) {
	spec := &j.Spec
	mapMemory, mapErr := memoryOf(spec.Map, "map")
	reduceMemory, reduceErr := memoryOf(spec.Reduce, "reduce")
	memory := cmp.Or(max(mapMemory, reduceMemory), defaultMemory)
	workers := protocol.RoleSettings{
		Slots:          cmp.Or(slots, max(spec.Map.Slots, spec.Reduce.Slots), runtime.GOMAXPROCS(0)),
		MemoryBytes:    memory,
		MaxMemoryBytes: memory,
	}
	return protocol.Settings{
		Map:             workers,
		Reduce:          workers,
		MaxAttempts:     int(spec.MaxAttempts),
		ProgressTimeout: time.Duration(spec.ProgressTimeout),
		Speculation:     spec.Speculation == nil || *spec.Speculation,
	}, errors.Join(mapErr, reduceErr)
}

func memoryOf(workers manifest.Workers, role string) (int64, error) {
	limit, isSet := workers.Resources.Limits["memory"]
	if !isSet {
		return 0, nil
	}
	var size job.Size
	err := size.UnmarshalJSON(limit)
	if err == nil && size < leastMemory {
		err = fmt.Errorf("%d bytes are too few for a worker: write a size such as 512Mi", size)
	}
	if err != nil {
		return 0, job.Fatalf(job.InvalidSpec, "spec.%s.resources.limits.memory: %w", role, err)
	}
	return int64(size), nil
}

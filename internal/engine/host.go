package engine

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
	"github.com/evenfold/evenfold/internal/worker"
)

// credentialPrefixes start the variables that hold or lead to the store's
// credentials or the run's key.
var credentialPrefixes = []string{
	protocol.EnvPrefix,
	store.AccessKeyID, store.SecretAccessKey, store.SessionToken,
	"AWS_WEB_IDENTITY_", "AWS_ROLE_", "AWS_CONTAINER_",
}

// commandEnv returns the part of environ that commands inherit.
func commandEnv(environ, passed []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(passed, name) &&
			slices.ContainsFunc(credentialPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	})
}

// slot is what the tasks of one worker run with.
type slot struct {
	run     *protocol.RunFile
	store   store.Store
	reaper  *task.Reaper
	funcs   step.Funcs
	environ []string
	workDir string
}

func (s slot) newRunner(ctx context.Context, stderr io.Writer) (worker.Runner, error) {
	if err := step.PlaceFiles(ctx, s.store, &s.run.Spec, s.workDir); err != nil {
		return nil, err
	}
	runner, err := task.NewRunner(&s.run.Spec, s.store, s.reaper, step.Host{
		Funcs:   s.funcs,
		JobID:   s.run.Job.Name + "-" + s.run.Job.Run,
		WorkDir: s.workDir,
		Env:     commandEnv(s.environ, s.run.PassEnv),
		Stderr:  stderr,
	})
	if err != nil {
		return nil, err
	}
	return runner, nil
}

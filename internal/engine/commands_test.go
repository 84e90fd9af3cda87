package engine

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
	"github.com/evenfold/evenfold/internal/sched"
	"github.com/evenfold/evenfold/internal/step"
)

func TestAFailedAttemptIsRetriedAndNothingOfItIsKept(t *testing.T) {
	onBoth(t, func(t *testing.T, s site) {
		progress := s.succeeds(s.shell(`cat; mkdir ` + t.TempDir() + `/once 2>/dev/null || exit 0; echo spoilt; echo why >&2; exit 3`))
		s.expect("output", s.output(), "line\n")
		s.expect("failed attempts", progress.FailedAttempts, 1)
		s.expect("the log in the history", s.history().Attempts[0].Log, "why\n")
		s.expectTidy()
	})
}

func TestAFailedRunLeavesOnlyWhatExplainsIt(t *testing.T) {
	onBoth(t, func(_ *testing.T, s site) {
		s.fails(s.shell(`cat; exit 3`), sched.TaskFailed, "exit code 3")
		s.expect("files", s.list("out/"), []string{job.HistoryFile, job.OwnerFile})
		s.expect("history", []any{s.history().Progress.Phase, len(s.history().Attempts)}, []any{job.Failed, 3})
		s.expectTidy()
	})
}

func TestATaskWithNoProgressIsKilled(t *testing.T) {
	t.Parallel()
	s := onDisk(t)
	local := s.shell(`echo reporter:status:dozing >&2; sleep 600`)
	local.Settings.ProgressTimeout, local.Settings.MaxAttempts = time.Second, 1
	s.fails(local, protocol.NoProgress, "no progress for 1s")

	// A Go function cannot be killed, so its worker is given up.
	release := make(chan struct{})
	defer close(release)
	local.Run.Spec.Mapper = job.Step{Function: "stuck"}
	local.Funcs.Mappers = map[string]step.Mapper{"stuck": func([]byte, *record.Emitter) error {
		<-release
		return nil
	}}
	s.fails(local, protocol.NoProgress, "no progress for 1s")
}

func TestAnInterruptedRunCleansUp(t *testing.T) {
	onBoth(t, func(t *testing.T, s site) {
		ctx, interrupt := context.WithCancel(t.Context())
		local := s.shell(`cat; sleep 600`)
		local.OnProgress = func(p job.Progress) {
			if p.Maps.Running > 0 {
				interrupt()
			}
		}
		if _, err := RunLocal(ctx, local); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		s.expectTidy()
		if entries, _ := os.ReadDir(s.root + "out"); s.s3 == nil && len(entries) != 2 {
			t.Errorf("the output holds %v", entries)
		}
	})
}

func TestCommandsInheritNoCredentialsUnlessEnvPassesThem(t *testing.T) {
	s := onDisk(t)
	local := s.shell(`env`)
	local.Env = append(local.Env, "PLAIN=visible", "AWS_ACCESS_KEY_ID=visible", "AWS_SECRET_ACCESS_KEY=hidden", "AWS_SESSION_TOKEN=hidden",
		"AWS_WEB_IDENTITY_TOKEN_FILE=hidden", "AWS_CONTAINER_AUTHORIZATION_TOKEN=hidden", protocol.EnvKey+"=hidden", protocol.EnvStorePrefix+"AWS_ACCESS_KEY_ID=hidden")
	local.Run.PassEnv = []string{"AWS_ACCESS_KEY_ID"}
	s.succeeds(local)
	if env := s.output(); strings.Contains(env, "hidden") || strings.Count(env, "visible") != 2 {
		t.Errorf("the command's environment is\n%s", env)
	}
}

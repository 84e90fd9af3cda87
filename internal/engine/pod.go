package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/task"
	"github.com/evenfold/evenfold/internal/tracker"
	"github.com/evenfold/evenfold/internal/worker"
)

// heapShare is the share of a container's memory that Go's collector aims to stay under.
const heapShare = 0.8

// IsPodCommand reports whether args, which follow the program's name, are those
// that the operator gives a container.
func IsPodCommand(args []string) bool {
	if len(args) != 2 {
		return false
	}
	switch protocol.Role(args[0]) {
	case protocol.TrackerRole, protocol.MapRole, protocol.ReduceRole, protocol.InstallCommand:
		return true
	}
	return false
}

// Main is the program of a job's containers. It returns their exit code.
func Main(args []string, funcs step.Funcs) int {
	if !IsPodCommand(args) {
		fmt.Fprintln(os.Stderr, "The Evenfold operator runs this program in a job's pods, with the arguments\n  tracker|map|reduce RUNFILE\n  install PATH")
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	defer stop()
	if err := runContainer(ctx, args[0], args[1], funcs); err != nil && ctx.Err() == nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return 0
}

func runContainer(ctx context.Context, command, path string, funcs step.Funcs) error {
	if command == protocol.InstallCommand {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		return copyProgram(self, path)
	}
	run, err := readRunFile(path)
	if err != nil {
		return err
	}
	if err := hideEnvironment(); err != nil {
		return fmt.Errorf("hiding the worker's environment from commands: %w", err)
	}
	p := pod{run: run, funcs: funcs, key: protocol.Key(os.Getenv(protocol.EnvKey)), log: slog.New(slog.NewTextHandler(os.Stderr, nil))}
	if p.memory, _ = strconv.ParseInt(os.Getenv(protocol.EnvMemory), 10, 64); p.memory > 0 {
		debug.SetMemoryLimit(int64(heapShare * float64(p.memory)))
	}
	if role := protocol.Role(command); role != protocol.TrackerRole {
		return reapDuring(func() error { return p.work(ctx, role) })
	}
	return p.track(ctx)
}

func readRunFile(path string) (*protocol.RunFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var run protocol.RunFile
	if err := json.Unmarshal(data, &run); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	if run.Version != job.FormatVersion {
		return nil, fmt.Errorf("the operator writes format version %d and this program reads %d: build it with the operator's version of Evenfold", run.Version, job.FormatVersion)
	}
	return &run, nil
}

type pod struct {
	run    *protocol.RunFile
	funcs  step.Funcs
	key    protocol.Key
	memory int64
	log    *slog.Logger
}

func (p *pod) connect() (store.Store, error) {
	secret := store.Secret{}
	for _, key := range []string{store.AccessKeyID, store.SecretAccessKey, store.SessionToken, store.CABundle} {
		secret[key] = []byte(os.Getenv(protocol.EnvStorePrefix + key))
	}
	return store.New(p.run.Spec.Storage, secret)
}

func (p *pod) track(ctx context.Context) error {
	port := strconv.Itoa(protocol.TrackerPort)
	t := tracker.New(tracker.Config{
		Run: p.run, Connect: p.connect, Funcs: p.funcs, Log: p.log,
		Address: net.JoinHostPort(os.Getenv(protocol.EnvPodIP), port),
	})
	server, err := protocol.NewServer(p.key, t)
	if err != nil {
		return err
	}
	server.Addr, server.ErrorLog = ":"+port, slog.NewLogLogger(p.log.Handler(), slog.LevelWarn)
	defer server.Close()
	ctx, quit := context.WithCancelCause(ctx)
	defer quit(nil)
	go func() { quit(server.ListenAndServeTLS("", "")) }()
	return t.Serve(ctx)
}

func (p *pod) work(ctx context.Context, role protocol.Role) error {
	st, err := p.connect()
	if err != nil {
		return err
	}
	client, err := protocol.NewClient(p.key)
	if err != nil {
		return err
	}
	s := slot{p.run, st, new(task.Reaper), p.funcs, os.Environ(), os.Getenv(protocol.EnvWorkDir)}
	if err := s.copyConfigMapFiles(os.Getenv(protocol.EnvFilesDir)); err != nil {
		return err
	}
	return worker.Run(ctx, worker.Config{
		Run: p.run, Store: st, NewRunner: s.newRunner, OOMKills: oomKills, Stderr: os.Stderr, Log: p.log,
		Tracker: &worker.Finder{Store: st, Scratch: p.run.Scratch(), Call: client.Poll},
		Self: protocol.Worker{
			PodUID: os.Getenv(protocol.EnvPodUID), Pod: os.Getenv(protocol.EnvPodName), Node: os.Getenv(protocol.EnvNode),
			Role: role, MemoryBytes: p.memory, Process: time.Now().UnixNano(),
		},
	})
}

func (s slot) copyConfigMapFiles(from string) error {
	for _, file := range s.run.Spec.Files {
		if file.ConfigMap != "" {
			if err := copyProgram(filepath.Join(from, file.Name), filepath.Join(s.workDir, file.Name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// copyProgram copies a file so that any user can run it.
func copyProgram(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

package step

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/record"
)

// BadCommand is the reason of a job whose command cannot be started.
const BadCommand = "BadCommand"

// stderrGrace is how long stderr is read once a command's process group is dead.
// Only a process that left the group can keep it open.
const stderrGrace = time.Second

// command is one run of a user's program.
type command struct {
	task *Task
	step job.Step
	// env is added to the task's environment.
	env []string
	// feed runs on a goroutine of its own, beside collect.
	feed    func(ctx context.Context, stdin io.Writer) error
	collect func(stdout io.Reader) error
	// out takes the counters that the program reports.
	out *record.Emitter
}

// run succeeds if the program exits with 0 and all of its input could be read,
// whether or not the program wanted it. No process of its group outlives run.
func (c command) run(parent context.Context) error {
	tempDir, err := os.MkdirTemp(c.task.Host.WorkDir, ".tmp-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tempDir)
	p, err := c.start(append(taskEnv(c.task, c.step, tempDir), c.env...))
	if err != nil {
		return err
	}
	defer closeAll(p.stdin, p.stdout, p.stderr)

	// The first failure is the cause, and ends the others' work.
	ctx, fail := context.WithCancelCause(parent)
	defer fail(nil)
	stop := sync.OnceFunc(p.stop)
	defer context.AfterFunc(ctx, stop)()
	failOn := func(err error) {
		if err != nil {
			fail(err)
		}
	}
	log := &stderrLog{task: c.task}
	var helpers, exited sync.WaitGroup
	helpers.Go(func() { log.read(p.stderr) })
	helpers.Go(func() {
		if err := c.feedSafely(ctx, p.stdin); err != nil {
			fail(err)
			stop() // before the program can take the end of its input for a clean one
		}
		p.stdin.Close()
	})
	exited.Go(func() { failOn(p.cmd.Wait()) })
	func() {
		defer stop()
		failOn(c.collect(p.stdout))
		exited.Wait()
	}()
	helpers.Wait()

	err = context.Cause(ctx)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Errorf("%s %s%s", c.step.Command[0], describeExit(exit), log.ending())
	} else if err != nil {
		return err
	}
	for _, counter := range log.counters {
		c.out.Counter(counter.name).Add(counter.total)
	}
	return record.Check(c.out)
}

func (c command) feedSafely(ctx context.Context, stdin io.Writer) (err error) {
	defer Recover(&err) // the input format may be a user's
	return c.feed(ctx, &input{ctx: ctx, pipe: stdin})
}

// input discards what a program no longer reads. Reading on to the end keeps
// the counters, and which faults in the input are found, independent of timing.
type input struct {
	ctx    context.Context
	pipe   io.Writer
	broken bool
}

func (in *input) Write(p []byte) (int, error) {
	if !in.broken {
		_, err := in.pipe.Write(p)
		in.broken = err != nil
	}
	return len(p), in.ctx.Err()
}

func describeExit(exit *exec.ExitError) string {
	if exit.Exited() {
		return fmt.Sprintf("failed with exit code %d", exit.ExitCode())
	}
	return "was ended by " + exit.Error()
}

// process is a started program, with our ends of its pipes.
type process struct {
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
}

func (c command) start(env []string) (*process, error) {
	name, dir := c.step.Command[0], c.task.Host.WorkDir
	path, err := findProgram(name, dir, lookUpEnv(env, "PATH"))
	if err != nil {
		return nil, err
	}
	theirIn, stdin, inErr := os.Pipe()
	stdout, theirOut, outErr := os.Pipe()
	stderr, theirErr, errErr := os.Pipe()
	defer closeAll(theirIn, theirOut, theirErr)
	cmd := &exec.Cmd{
		Path: path, Args: c.step.Command, Env: env, Dir: dir,
		Stdin: theirIn, Stdout: theirOut, Stderr: theirErr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		widen(theirIn)
		widen(theirOut)
		err = explainStart(name, path, cmd.Start())
	}
	if err != nil {
		closeAll(stdin, stdout, stderr)
		return nil, err
	}
	return &process{cmd, stdin, stdout, stderr}, nil
}

// stop kills what is left of the process group, and ends every wait on its pipes.
func (p *process) stop() {
	// Each of these fails only if what it acts on is already gone.
	_ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL)
	_ = p.stdin.SetDeadline(time.Now())
	_ = p.stdout.SetDeadline(time.Now())
	_ = p.stderr.SetDeadline(time.Now().Add(stderrGrace))
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

// findProgram is exec.LookPath for the command's own directory and PATH.
func findProgram(name, dir, pathList string) (string, error) {
	folders := filepath.SplitList(pathList)
	if strings.Contains(name, "/") {
		folders = []string{""}
	}
	for _, folder := range folders {
		path := filepath.Join(folder, name)
		if !filepath.IsAbs(path) {
			path, _ = filepath.Abs(filepath.Join(dir, path)) // on failure it is not found
		}
		if _, err := exec.LookPath(path); err == nil {
			return path, nil
		}
	}
	hint := ""
	if strings.Contains(name, " ") {
		hint = " (no shell cuts the command into words: make each an item of the list)"
	}
	return "", job.Fatalf(BadCommand, "the command %q is neither among the job's files nor an executable on PATH%s", name, hint)
}

// explainStart names the cause that the system's error for a script hides.
func explainStart(name, path string, err error) error {
	if !errors.Is(err, syscall.ENOENT) && !errors.Is(err, syscall.ENOEXEC) {
		return err
	}
	head := make([]byte, 256)
	if f, err := os.Open(path); err == nil {
		n, _ := f.Read(head)
		head, _, _ = bytes.Cut(head[:n], []byte("\n"))
		f.Close()
	}
	cause := "it is not a program for this system, and does not start with a #! line"
	switch {
	case bytes.HasPrefix(head, []byte("\xef\xbb\xbf")):
		cause = "it starts with a byte order mark: save it without one"
	case bytes.HasPrefix(head, []byte("#!")) && bytes.HasSuffix(head, []byte("\r")):
		cause = "it has Windows line ends: save it with LF"
	case bytes.HasPrefix(head, []byte("#!")):
		cause = fmt.Sprintf("its interpreter %s is not installed", record.Quote(head[2:]))
	}
	return job.Fatalf(BadCommand, "the command %q cannot be started: %s", name, cause)
}

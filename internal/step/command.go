package step

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// BadCommand is the reason of a job whose command cannot be started.
const BadCommand = "BadCommand"

const (
	// stderrGrace is how long stderr is read once a command's process group is dead.
	// Only a process that left the group can keep it open.
	stderrGrace = time.Second
	// watchPeriod is how often the input that a command has yet to read is measured.
	watchPeriod = 250 * time.Millisecond
)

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
	defer p.close()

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
	defer p.watchReading(c.task.Meter)()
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

func (c command) feedSafely(ctx context.Context, stdin *os.File) (err error) {
	defer Recover(&err) // the input format may be a user's
	pipe, err := stdin.SyscallConn()
	if err != nil {
		return err
	}
	return c.feed(ctx, &input{ctx: ctx, pipe: pipe, meter: c.task.Meter})
}

// input discards what a program no longer reads. Reading on to the end keeps
// the counters, and which faults in the input are found, independent of timing.
type input struct {
	ctx    context.Context
	pipe   syscall.RawConn
	meter  *protocol.Meter
	broken bool
}

func (in *input) Write(p []byte) (int, error) {
	if rest := p; !in.broken {
		// Unlike File.Write, this sees each part that a slow reader makes room for.
		err := in.pipe.Write(func(fd uintptr) (done bool) {
			for len(rest) > 0 {
				switch n, err := syscall.Write(int(fd), rest); {
				case err == nil:
					rest = rest[n:]
					in.meter.Beats.Add(1)
				case !errors.Is(err, syscall.EINTR):
					return !errors.Is(err, syscall.EAGAIN)
				}
			}
			return true
		})
		in.broken = err != nil || len(rest) > 0
	}
	return len(p), in.ctx.Err()
}

func describeExit(exit *exec.ExitError) string {
	if exit.Exited() {
		return fmt.Sprintf("failed with exit code %d", exit.ExitCode())
	}
	return "was ended by " + exit.Error()
}

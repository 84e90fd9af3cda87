package step

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/record"
)

// process is a started program, with our ends of its pipes.
type process struct {
	cmd                   *exec.Cmd
	stdin, stdout, stderr *os.File
	// theirIn is the program's end of stdin, kept to see how much is unread.
	theirIn *os.File
}

func (p *process) close() { closeAll(p.stdin, p.stdout, p.stderr, p.theirIn) }

// watchReading counts it as progress when the program reads what waits in its pipe.
func (p *process) watchReading(meter *protocol.Meter) (stop func()) {
	done := make(chan struct{})
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for last, tick := 0, time.Tick(watchPeriod); ; {
			select {
			case <-done:
				return
			case <-tick:
				if now := unread(p.theirIn); now != last {
					last = now
					meter.Beats.Add(1)
				}
			}
		}
	})
	return func() { close(done); watcher.Wait() }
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
	defer closeAll(theirOut, theirErr)
	cmd := &exec.Cmd{
		Path: path, Args: c.step.Command, Env: env, Dir: dir,
		Stdin: theirIn, Stdout: theirOut, Stderr: theirErr,
		SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	p := &process{cmd, stdin, stdout, stderr, theirIn}
	if err = errors.Join(inErr, outErr, errErr); err == nil {
		widen(theirIn)
		widen(theirOut)
		err = explainStart(name, path, cmd.Start())
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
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

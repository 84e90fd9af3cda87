package display

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/evenfold/evenfold/internal/job"
)

// logInterval is the pause between lines of progress where there is no terminal.
const logInterval = 10 * time.Second

// Progress follows a run: with a bar for each phase on a terminal, and with an
// occasional line elsewhere. It is safe for concurrent use.
type Progress struct {
	mutex    sync.Mutex
	out      io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	last     job.Progress
	lastLine time.Time
	// held are failures that wait for the next update. One that ends the run is not shown twice.
	held []job.Failure
}

// NewProgress returns a Progress that writes to out.
func NewProgress(out io.Writer) *Progress {
	file, isFile := out.(*os.File)
	return &Progress{out: out, terminal: isFile && term.IsTerminal(int(file.Fd())), lastLine: time.Now()}
}

// Update shows the latest state of the run.
func (p *Progress) Update(now job.Progress) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if now.Phase != p.last.Phase {
		p.clearBar()
		p.bar = nil
	}
	if now.Phase != "" && !now.Phase.Finished() {
		p.announce(now)
		p.draw(now)
	}
	p.last = now
}

// announce prints what the run has newly failed at or is waiting for.
func (p *Progress) announce(now job.Progress) {
	for _, failure := range p.held {
		p.clearBar()
		fmt.Fprintf(p.out, "An attempt at %s failed: %s\n", Plain(failure.Task), Indent(failure.Message, "  "))
	}
	fresh := min(max(now.FailedAttempts-p.last.FailedAttempts, 0), int64(len(now.Failures)))
	p.held = now.Failures[len(now.Failures)-int(fresh):]
	if now.Message != "" && now.Message != p.last.Message {
		p.clearBar()
		fmt.Fprintln(p.out, Indent(now.Message, "  "))
	}
}

func (p *Progress) draw(now job.Progress) {
	tasks := now.Maps
	if now.Phase != job.Mapping && now.Reduces.Total > 0 {
		tasks = now.Reduces
	}
	if tasks.Total == 0 {
		return
	}
	label := fmt.Sprintf("%-10s %*d/%d tasks", Plain(string(now.Phase)), len(fmt.Sprint(tasks.Total)), tasks.Done, tasks.Total)
	if !p.terminal {
		if time.Since(p.lastLine) >= logInterval {
			p.lastLine = time.Now()
			fmt.Fprintf(p.out, "%s %3d%%\n", label, tasks.Percent)
		}
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(100, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(30),
			progressbar.OptionUseANSICodes(true), progressbar.OptionSetPredictTime(true))
	}
	p.bar.Describe(label)
	_ = p.bar.Set(min(int(tasks.Percent), 99)) // At 100 the bar would stop redrawing.
}

func (p *Progress) clearBar() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// Write passes on other output, such as a command's, without garbling the bar.
func (p *Progress) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.clearBar()
	return p.out.Write(text)
}

// Close removes the bar.
func (p *Progress) Close() { p.Update(job.Progress{}) }

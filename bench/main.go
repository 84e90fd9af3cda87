// Command bench times Evenfold beside its peers, on the same files and cores,
// and checks that their outputs agree. README.md describes it.
package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/local"
)

// settings are what the local and the cluster benchmark share.
type settings struct {
	dir       string
	megabytes int
	seed      uint64
	repeats   int
	slots     int
}

func main() { os.Exit(local.Execute(newCommand())) }

func newCommand() *cobra.Command {
	var s settings
	root := localCommand(&s)
	root.CompletionOptions.DisableDefaultCmd = true
	flags := root.PersistentFlags()
	flags.StringVar(&s.dir, "dir", filepath.Join(os.TempDir(), "evenfold-bench"), "folder for inputs, which are kept, and outputs")
	flags.IntVar(&s.megabytes, "mb", 1000, "size of each input in megabytes")
	flags.Uint64Var(&s.seed, "seed", 1, "seed of the inputs")
	flags.IntVar(&s.repeats, "repeats", 3, "runs of each contender")
	flags.IntVar(&s.slots, "slots", 0, "Evenfold's slots (default: its own)")
	root.AddCommand(clusterCommand(&s))
	return root
}

func (s *settings) prepare() (err error) {
	if s.megabytes < 1 || s.repeats < 1 {
		return fmt.Errorf("--mb (%d) and --repeats (%d) must be at least 1", s.megabytes, s.repeats)
	}
	if s.dir, err = filepath.Abs(s.dir); err != nil {
		return err
	}
	return os.MkdirAll(s.dir, 0o777)
}

// sample is the cost of one whole process.
type sample struct {
	took time.Duration
	// peak is the most resident memory that it or any one of its children had.
	peak int64
}

func measure(cmd *exec.Cmd) (sample, error) {
	// On Linux a child's peak starts from its parent's, so bring that down first.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0)
	start := time.Now()
	out, err := cmd.CombinedOutput()
	took := time.Since(start)
	if err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", cmd, err, out[max(len(out)-2000, 0):])
	}
	peak := cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return sample{took, peak}, nil
}

func run(ctx context.Context, program string, args ...string) error {
	_, err := measure(exec.CommandContext(ctx, program, args...))
	return err
}

type samples []sample

func (s samples) seconds() []float64 {
	seconds := make([]float64, len(s))
	for i := range s {
		seconds[i] = s[i].took.Seconds()
	}
	slices.Sort(seconds)
	return seconds
}

func (s samples) median() float64 {
	seconds := s.seconds()
	return (seconds[len(s)/2] + seconds[(len(s)-1)/2]) / 2
}

// cells returns the median and the range.
func (s samples) cells() []string {
	seconds := s.seconds()
	return []string{fmt.Sprintf("%.2f s", s.median()), fmt.Sprintf("%.2f to %.2f", seconds[0], seconds[len(s)-1])}
}

func (s samples) peak() int64 {
	return slices.MaxFunc(s, func(a, b sample) int { return cmp.Compare(a.peak, b.peak) }).peak
}

// printRow prints a row of a Markdown table that also lines up in a terminal.
func printRow(cmd *cobra.Command, widths []int, cells ...string) {
	for i, cell := range cells {
		if cell == "-" {
			cell = strings.Repeat("-", widths[i])
		}
		fmt.Fprintf(cmd.OutOrStdout(), "| %-*s ", widths[i], cell)
	}
	fmt.Fprintln(cmd.OutOrStdout(), "|")
}

func printHeader(cmd *cobra.Command, widths []int, titles ...string) {
	printRow(cmd, widths, titles...)
	printRow(cmd, widths, slices.Repeat([]string{"-"}, len(titles))...)
}

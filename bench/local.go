package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

type localBench struct {
	*settings
	tools
	workloads, peers []string
}

var localColumns = []int{14, 9, 8, 16, 10, 11}

func localCommand(s *settings) *cobra.Command {
	b := &localBench{settings: s}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Time evenfold run beside its peers on local files",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return b.run(cmd) },
	}
	cache, _ := os.UserCacheDir()
	cmd.Flags().StringSliceVar(&b.workloads, "workloads", []string{"headline"}, "any of "+workloadNames())
	cmd.Flags().StringSliceVar(&b.peers, "peers", allPeers, "the peers to run, where a workload has them")
	cmd.Flags().StringVar(&b.conda, "peers-dir", filepath.Join(cache, "evenfold", "peers"), "conda environment of DuckDB and Spark, created if it is missing")
	return cmd
}

func (b *localBench) run(cmd *cobra.Command) error {
	selected, err := selectWorkloads(b.workloads)
	if err = errors.Join(err, b.settings.prepare()); err != nil {
		return err
	}
	for _, peer := range b.peers {
		if !slices.Contains(allPeers, peer) {
			return fmt.Errorf("there is no peer %s: choose from %s", peer, strings.Join(allPeers, ", "))
		}
	}
	if b.conda, err = filepath.Abs(b.conda); err != nil {
		return err
	}
	if b.built, err = os.MkdirTemp(b.dir, "run-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.built)
	if err := b.tools.prepare(cmd.Context(), b.peers); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%d MB, seed %d, %d cores, %d runs each. Ratio is the median over Evenfold's.\n\n", b.megabytes, b.seed, runtime.GOMAXPROCS(0), b.repeats)
	printHeader(cmd, localColumns, "Workload", "Contender", "Median", "Range", "Ratio", "Peak memory")
	var faults error
	for _, w := range selected {
		if err := b.race(cmd, w); err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %w", w.name, err))
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
	}
	return faults
}

// race runs a workload's contenders in turn, again and again, so that a change
// in the machine's speed touches them alike.
func (b *localBench) race(cmd *cobra.Command, w workload) error {
	in, err := b.input(w.input)
	if err != nil {
		return err
	}
	out := filepath.Join(b.built, "out")
	contenders := b.contenders(w, in, out, b.slots)
	contenders = slices.DeleteFunc(contenders, func(c contender) bool { return c.name != "evenfold" && !slices.Contains(b.peers, c.name) })
	results := make([]samples, len(contenders))
	var first digest
	for round := range b.repeats {
		for i, c := range contenders {
			cost, result, err := b.once(cmd.Context(), c, in, out, w.ordered)
			if err != nil {
				return err
			}
			if round == 0 && i == 0 {
				first = result
			} else if !result.sameLines(first) {
				return fmt.Errorf("%s wrote %d lines that differ from the %d of Evenfold's first run", c.name, result.lines, first.lines)
			}
			results[i] = append(results[i], cost)
		}
	}
	for i, c := range contenders {
		printRow(cmd, localColumns, slices.Concat([]string{w.name, c.name}, results[i].cells(), []string{
			fmt.Sprintf("%.2f", results[i].median()/results[0].median()), fmt.Sprintf("%d MiB", results[i].peak()>>20),
		})...)
	}
	return nil
}

func (b *localBench) once(ctx context.Context, c contender, in, out string, ordered bool) (sample, digest, error) {
	defer os.RemoveAll(out)
	disk, err := store.New(job.Storage{}, nil)
	if err == nil && !c.makesOutput {
		err = os.Mkdir(out, 0o777)
	}
	if err == nil {
		err = run(ctx, "sh", "-c", `find "$0" -type f -exec cat {} + >/dev/null`, in)
	}
	if err != nil {
		return sample{}, digest{}, err
	}
	syscall.Sync() // Everyone starts with the input cached and nothing waiting to be written.
	cost, err := measure(b.command(ctx, c))
	if err != nil {
		return cost, digest{}, err
	}
	result, err := digestOf(ctx, disk, out, "part-", ordered)
	return cost, result, err
}

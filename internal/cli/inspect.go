package cli

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/report"
)

func describeCommand() *cobra.Command {
	return targetCommand("describe", "Show a run's progress, counters, failures and reducer loads", func(cmd *cobra.Command, t *target) error {
		history, err := t.history(cmd)
		if err != nil {
			return err
		}
		if t.job != nil && t.job.Status.ObservedGeneration < t.job.Generation {
			cmd.PrintErrln("The operator has not yet seen the job's current spec.")
		}
		return display.Describe(cmd.OutOrStdout(), history, t.output)
	})
}

func reportCommand() *cobra.Command {
	var path string
	cmd := targetCommand("report", "Write a run's timeline, reducer loads, hot keys and counters as one HTML page", func(cmd *cobra.Command, t *target) error {
		history, err := t.history(cmd)
		if err != nil {
			return err
		}
		var page bytes.Buffer
		if err := report.Write(&page, history, t.output); err != nil {
			return err
		}
		if path == "-" {
			_, err = page.WriteTo(cmd.OutOrStdout())
			return err
		}
		if err := os.WriteFile(path, page.Bytes(), 0o666); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Wrote", path)
		return nil
	})
	cmd.Flags().StringVarP(&path, "output", "o", "report.html", "file to write, or - for standard output")
	return cmd
}

func logsCommand() *cobra.Command {
	var follow, failedOnly bool
	cmd := targetCommand("logs", "Print the logs of a run's failed attempts, even after their pods are gone, and of its pods", func(cmd *cobra.Command, t *target) error {
		history, err := t.history(cmd)
		if err != nil {
			return err
		}
		out := cmd.OutOrStdout()
		printed := printFailedAttempts(out, history)
		if t.job != nil && !failedOnly {
			err = t.client.Logs(cmd.Context(), t.job.Name, follow, func(pod, line string) {
				printed = true
				fmt.Fprintf(out, "[%s] %s\n", pod, display.Plain(line))
			})
		}
		if err == nil && !printed {
			cmd.PrintErrln("There are no logs: no attempt has failed, and other logs go with their pods.")
		}
		return err
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "follow the pods' logs until the job ends")
	cmd.Flags().BoolVar(&failedOnly, "failed", false, "print only the logs of failed attempts")
	cmd.MarkFlagsMutuallyExclusive("follow", "failed")
	return cmd
}

func printFailedAttempts(out io.Writer, history *job.History) bool {
	failed := display.FailedAttempts(history)
	for _, attempt := range failed {
		fmt.Fprintf(out, "--- %s\n%s\n", display.Attempt(attempt), display.Indent(attempt.Message, ""))
		if attempt.Log != "" {
			fmt.Fprintf(out, "--- its log\n%s\n", display.Indent(attempt.Log, ""))
		}
	}
	return len(failed) > 0
}

package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/cluster"
	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/manifest"
)

// operatorPatience is how long a job may go unnoticed before the user is told.
const operatorPatience = 15 * time.Second

// starter holds what the commands that start a run have in common.
type starter struct {
	kube   cluster.Flags
	detach bool
}

func (s *starter) bind(cmd *cobra.Command) *cobra.Command {
	s.kube.Bind(cmd.Flags())
	cmd.Flags().BoolVarP(&s.detach, "detach", "d", false, "return at once instead of following the job")
	return cmd
}

func submitCommand() *cobra.Command {
	var s starter
	return s.bind(&cobra.Command{
		Use:   "submit JOB.yaml",
		Short: "Apply a manifest to a cluster, follow its jobs, and exit with their result",
		Long: "Apply a manifest to a cluster, follow its jobs, and exit with their result.\n" +
			"Ctrl-C stops following; the jobs go on.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: local.CompleteManifest,
		RunE:              func(cmd *cobra.Command, args []string) error { return s.submit(cmd, args[0]) },
	})
}

func (s *starter) submit(cmd *cobra.Command, path string) error {
	file, err := local.ReadManifest(cmd, path, manifest.Options{Cluster: true})
	if err != nil {
		return err
	}
	if err := checkJobs(path, file); err != nil {
		return err
	}
	client, err := s.kube.Connect()
	if err != nil {
		return err
	}
	applied, err := client.Apply(cmd.Context(), file.Objects)
	if err != nil {
		return err
	}
	announce(cmd, applied...)
	for _, j := range file.Jobs {
		if err := s.follow(cmd, client, applied[j.Document]); err != nil {
			return err
		}
	}
	return nil
}

func rerunCommand() *cobra.Command {
	var s starter
	return s.bind(&cobra.Command{
		Use:               "rerun NAME",
		Short:             "Run a job again by giving it a new runID, and follow it",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeJob(&s.kube),
		RunE: func(cmd *cobra.Command, args []string) error {
			client, err := s.kube.Connect()
			if err != nil {
				return err
			}
			applied, err := client.Rerun(cmd.Context(), jobName(args[0]))
			if err != nil {
				return err
			}
			announce(cmd, applied)
			return s.follow(cmd, client, applied)
		},
	})
}

func announce(cmd *cobra.Command, applied ...cluster.Applied) {
	for _, a := range applied {
		fmt.Fprintf(cmd.OutOrStdout(), "%s/%s %s\n", strings.ToLower(a.Kind), a.Name, a.Outcome)
	}
}

func (s *starter) follow(cmd *cobra.Command, client *cluster.Client, applied cluster.Applied) error {
	if s.detach {
		return nil
	}
	progress := display.NewProgress(cmd.ErrOrStderr())
	unnoticed := time.AfterFunc(operatorPatience, func() {
		fmt.Fprintln(progress, "The operator has not taken up the job yet. Is it running, and watching this namespace?")
	})
	defer unnoticed.Stop()
	j, err := client.Follow(cmd.Context(), applied, func(j *v1alpha1.MapReduceJob) {
		unnoticed.Stop()
		if now := j.Status.Progress; !cluster.Settled(j) {
			if now.Phase == job.Suspended {
				now.Message = "The job is suspended; waiting until spec.suspend is cleared"
			}
			progress.Update(now)
		}
	})
	progress.Close()
	switch {
	case err != nil:
		return fmt.Errorf("following %s: %w", applied.Name, err)
	case j.Status.Phase == job.Failed:
		return fmt.Errorf("%s failed: %s", j.Name, j.Status.Message)
	case j.Status.Phase != job.Succeeded:
		return fmt.Errorf("%s is stalled: %s", j.Name, j.Status.Message)
	}
	display.Summary(cmd.OutOrStdout(), j.Name, j.Spec.Output.URI, display.Elapsed(historyOf(j)), j.Status.Progress)
	return nil
}

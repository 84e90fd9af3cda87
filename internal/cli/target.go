package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/cluster"
	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/store"
)

const (
	targetHelp = "\nNAME is a job on the cluster. OUTPUT is an output folder, such as ./counts or s3://data/counts/."
	// storePatience is how long a person is kept waiting for a store that does not answer.
	storePatience = 15 * time.Second
)

// target is what a command looks at: a job on a cluster, or just an output folder.
type target struct {
	kube     cluster.Flags
	endpoint string

	// client and job are nil for an output folder.
	client *cluster.Client
	job    *v1alpha1.MapReduceJob
	output string
	store  store.Store
}

// targetCommand returns a command whose one argument is a target.
func targetCommand(name, short string, run func(*cobra.Command, *target) error) *cobra.Command {
	t := new(target)
	cmd := &cobra.Command{
		Use:               name + " NAME|OUTPUT",
		Short:             short,
		Long:              short + "." + targetHelp,
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeJob(&t.kube),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := t.find(cmd.Context(), jobName(args[0])); err != nil {
				return err
			}
			return run(cmd, t)
		},
	}
	t.kube.Bind(cmd.Flags())
	cmd.Flags().StringVar(&t.endpoint, "endpoint", "", "URL at which this machine reaches the store, if not the job's own")
	return cmd
}

// jobName drops the kind from a name as kubectl prints it.
func jobName(arg string) string {
	switch kind, name, _ := strings.Cut(arg, "/"); kind {
	case "mrj", "mapreducejob", "mapreducejobs", "mapreducejob.evenfold.dev":
		if name != "" {
			return name
		}
	}
	return arg
}

func isOutput(arg string) bool { return strings.Contains(arg, "/") || strings.HasPrefix(arg, ".") }

func completeJob(kube *cluster.Flags) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if isOutput(typed) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		}
		client, err := kube.Connect()
		if err != nil || len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ctx, cancel := context.WithTimeout(cmd.Context(), 3*time.Second)
		defer cancel()
		names, _ := client.JobNames(ctx)
		return names, cobra.ShellCompDirectiveNoFileComp
	}
}

func (t *target) find(ctx context.Context, arg string) (err error) {
	if isOutput(arg) {
		t.output, err = local.ResolveURI(job.Folder(arg))
		return err
	}
	if t.client, err = t.kube.Connect(); err != nil {
		return err
	}
	if t.job, err = t.client.Job(ctx, arg); err != nil {
		return err
	}
	t.output = job.Folder(t.job.Spec.Output.URI)
	return nil
}

// read decodes one of the files beside the output, and sets t.store.
func (t *target) read(ctx context.Context, name string, content any) (err error) {
	switch {
	case t.store != nil:
	case t.job != nil:
		t.store, err = t.client.OpenStore(ctx, t.job, t.endpoint)
	default:
		t.store, err = local.OpenStore(&job.Spec{Storage: job.Storage{Endpoint: t.endpoint}, Output: job.Output{URI: t.output}})
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, storePatience)
	defer cancel()
	data, err := t.store.Get(ctx, t.output+name)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("the store of %s does not answer: if this machine reaches it at another URL, pass that as --endpoint", t.output)
	}
	if err != nil {
		return err
	}
	var header struct{ Version int }
	if json.Unmarshal(data, &header) != nil || header.Version != job.FormatVersion {
		return fmt.Errorf("%s%s was not written by this version of Evenfold", t.output, name)
	}
	return json.Unmarshal(data, content)
}

// isCurrent reports whether a stored file is about the target's latest run.
func (t *target) isCurrent(run job.Identity) bool {
	return t.job == nil || run.UID == string(t.job.UID) && run.Run == t.job.Status.Run.ID
}

// history returns the latest run. For a job, the status is the authority, and
// the store adds the attempts and the loads if it can.
func (t *target) history(cmd *cobra.Command) (*job.History, error) {
	if t.job == nil {
		return t.storedHistory(cmd.Context())
	}
	history := historyOf(t.job)
	if t.job.Status.Attempts == 0 {
		return history, nil
	}
	switch stored, err := t.storedHistory(cmd.Context()); {
	case err == nil && t.isCurrent(stored.Job):
		stored.Progress = history.Progress
		if stored.End.IsZero() {
			stored.End = history.End
		}
		return stored, nil
	case err != nil && !errors.Is(err, store.ErrNotFound):
		cmd.PrintErrf("Showing the status alone, without the run's history: %s\n", display.Plain(err.Error()))
	}
	return history, cmd.Context().Err()
}

func (t *target) storedHistory(ctx context.Context) (*job.History, error) {
	var history job.History
	err := t.read(ctx, job.HistoryFile, &history)
	slices.SortFunc(history.Loads, func(a, b job.Load) int { return strings.Compare(a.Task, b.Task) })
	return &history, err
}

// historyOf returns as much of a history as a job's status holds.
func historyOf(j *v1alpha1.MapReduceJob) *job.History {
	history := &job.History{
		Job:      job.Identity{Namespace: j.Namespace, Name: j.Name, UID: string(j.UID), Run: j.Status.Run.ID},
		Progress: j.Status.Progress,
	}
	if start := j.Status.StartTime; start != nil {
		history.Start = start.Time
	}
	if end := j.Status.CompletionTime; end != nil {
		history.End = end.Time
	}
	return history
}

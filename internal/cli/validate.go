package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/convert"
	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/manifest"
	"github.com/evenfold/evenfold/internal/step"
	"github.com/evenfold/evenfold/internal/task"
)

func validateCommand() *cobra.Command {
	var forRun bool
	cmd := &cobra.Command{
		Use:               "validate JOB.yaml...",
		Short:             "Check manifests without running them, or reaching a cluster",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: local.CompleteManifest,
		RunE: func(cmd *cobra.Command, paths []string) (faults error) {
			for _, path := range paths {
				file, err := local.ReadManifest(cmd, path, manifest.Options{Cluster: !forRun})
				if err == nil {
					err = checkJobs(path, file)
				}
				if faults = errors.Join(faults, err); err == nil {
					fmt.Fprintln(cmd.OutOrStdout(), path, "is valid")
				}
			}
			return faults
		},
	}
	cmd.Flags().BoolVar(&forRun, "local", false, "check for evenfold run, which allows local paths and needs no storage or image")
	return cmd
}

// checkJobs finds what the schema cannot, and a tracker would before the first task.
func checkJobs(path string, file *manifest.File) (faults error) {
	for _, j := range file.Jobs {
		if err := task.Check(&j.Spec.Spec, standIns(&j.Spec.Spec)); err != nil {
			faults = errors.Join(faults, fmt.Errorf("%s: %s: %w", path, j.Metadata.Name, err))
		}
	}
	return faults
}

// standIns registers every function that spec names, since only the user's own
// program knows which exist.
func standIns(spec *job.Spec) step.Funcs {
	names := []string{spec.Mapper.Function, spec.Combiner.Function, spec.Reducer.Function, spec.Partitioner.Function, spec.Output.Function}
	if hot := spec.Reducer.HotKeys; hot != nil {
		names = append(names, hot.Merge.Function)
	}
	for _, input := range spec.Inputs {
		names = append(names, input.Function, input.Mapper.Function)
	}
	var funcs step.Funcs
	register(&funcs.Mappers, names)
	register(&funcs.Reducers, names)
	register(&funcs.Partitioners, names)
	register(&funcs.InputFormats, names)
	register(&funcs.OutputFormats, names)
	return funcs
}

func register[F any](funcs *map[string]F, names []string) {
	*funcs = map[string]F{}
	for _, name := range names {
		(*funcs)[name] = *new(F)
	}
}

func convertCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "convert [OPTIONS] hadoop jar hadoop-streaming.jar ARGUMENTS...",
		Short: "Print the manifest for a Hadoop Streaming command line",
		Long: `Print the manifest for a Hadoop Streaming command line. An option that cannot be
carried over is an error. These add what a cluster needs:

  --name NAME       the job's name (default: mapreduce.job.name)
  --image IMAGE     the image that holds the commands' interpreter
  --endpoint URL    the store, or for AWS
  --region REGION   the bucket's region
  --secret NAME     the Secret with the store's keys`,
		Example:               "  evenfold convert -input in -output out -files map.py -mapper map.py -reducer aggregate > job.yaml",
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || args[0] == "-h" || args[0] == "--help" {
				return cmd.Help()
			}
			text, err := convert.Manifest(args)
			if err != nil {
				return err
			}
			const name = "the manifest"
			file, err := manifest.Read(text, manifest.Options{Name: name})
			if err == nil {
				err = checkJobs(name, file)
			}
			if err != nil {
				return err
			}
			if _, err := manifest.Read(text, manifest.Options{Name: "line", Cluster: true}); err != nil {
				cmd.PrintErrf("This manifest is ready for evenfold run. For a cluster it needs more:\n  %s\n", display.Indent(err.Error(), "  "))
			}
			_, err = cmd.OutOrStdout().Write(text)
			return err
		},
	}
}

package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"runtime/pprof"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/display"
	"github.com/evenfold/evenfold/internal/manifest"
	"github.com/evenfold/evenfold/internal/step"
)

// Main is the command line of a user's own program, and returns its exit code.
func Main(funcs step.Funcs) int {
	root := &cobra.Command{
		Use:               filepath.Base(os.Args[0]),
		Short:             "Run MapReduce jobs with this program's functions",
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.AddCommand(NewCommand(funcs))
	return Execute(root)
}

// Execute runs a command line until it ends or is interrupted, prints its
// error, and returns the exit code.
func Execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // A second Ctrl-C does not wait for the clean-up.
	root.SilenceErrors = true
	root.PersistentPreRun = func(*cobra.Command, []string) { root.SilenceUsage = true } // The command line was sound.
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil:
		root.PrintErrln("Interrupted")
		return 128 + int(syscall.SIGINT)
	}
	root.PrintErrln("Error:", display.Indent(err.Error(), "       "))
	return 1
}

// ReadManifest reads the file at path, or the command's input if that is "-".
func ReadManifest(cmd *cobra.Command, path string, options manifest.Options) (*manifest.File, error) {
	const limit = 64 << 20
	source := cmd.InOrStdin()
	if options.Name = "stdin"; path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source, options.Name = file, path
	}
	data, err := io.ReadAll(io.LimitReader(source, limit+1))
	if err != nil {
		return nil, err
	}
	if len(data) > limit {
		return nil, fmt.Errorf("%s is larger than %s, too large for a manifest", options.Name, display.Bytes(limit))
	}
	return manifest.Read(data, options)
}

// CompleteManifest offers the files that may be manifests.
var CompleteManifest = cobra.FixedCompletions([]string{"yaml", "yml", "json"}, cobra.ShellCompDirectiveFilterFileExt)

type runCommand struct {
	overrides  manifest.Options
	options    Options
	slots      uint16
	cpuProfile string
}

// NewCommand returns the run command for a program with these functions.
func NewCommand(funcs step.Funcs) *cobra.Command {
	run := &runCommand{options: Options{Funcs: funcs}}
	cmd := &cobra.Command{
		Use:   "run JOB.yaml",
		Short: "Run a job on this machine, with no cluster",
		Long: "Run a MapReduceJob on this machine. A uri may be a local path or s3://bucket/key.\n" +
			"The jobs of a file that holds several run one at a time, in the order of their dependsOn.",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: CompleteManifest,
		RunE:              func(cmd *cobra.Command, args []string) error { return run.file(cmd, args[0]) },
	}
	flags := cmd.Flags()
	flags.StringArrayVarP(&run.overrides.Inputs, "input", "i", nil, "file, folder, quoted glob or s3:// URI to read in place of the manifest's (once for each input)")
	flags.StringVarP(&run.overrides.Output, "output", "o", "", "folder or s3:// URI to write in place of the manifest's")
	flags.Uint16Var(&run.slots, "slots", 0, "number of tasks at once (default: the manifest's slots, or else the number of cores)")
	flags.StringVar(&run.cpuProfile, "cpuprofile", "", "write a CPU profile to this file, for go tool pprof")
	return cmd
}

func (r *runCommand) file(cmd *cobra.Command, path string) (err error) {
	file, err := ReadManifest(cmd, path, r.overrides)
	if err != nil {
		return err
	}
	if r.cpuProfile != "" {
		profile, createErr := os.Create(r.cpuProfile)
		if createErr != nil {
			return createErr
		}
		defer func() { err = errors.Join(err, profile.Close()) }()
		if err := pprof.StartCPUProfile(profile); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	r.options.ConfigMaps, r.options.Dir, r.options.Slots = file.ConfigMaps, filepath.Dir(path), int(r.slots)
	for _, j := range file.Jobs {
		if err := r.job(cmd, j); err != nil {
			return fmt.Errorf("%s failed: %w", j.Metadata.Name, err)
		}
	}
	return nil
}

func (r *runCommand) job(cmd *cobra.Command, j *manifest.Job) error {
	settings, err := settingsOf(j, r.options.Slots)
	if err != nil {
		return err
	}
	// No container limits the workers here, so the collector does. The margin is
	// for the program's own code, and for a collection that starts late.
	debug.SetMemoryLimit(int64(settings.Map.Slots) * settings.Map.MemoryBytes / 4 * 3)

	progress := display.NewProgress(cmd.ErrOrStderr())
	log.SetOutput(progress)
	r.options.Stderr, r.options.OnProgress = progress, progress.Update
	start := time.Now()
	result, err := Run(cmd.Context(), j, r.options)
	progress.Close()
	if err != nil {
		return err
	}
	display.Summary(cmd.OutOrStdout(), j.Metadata.Name, j.Spec.Output.URI, time.Since(start), result)
	return nil
}

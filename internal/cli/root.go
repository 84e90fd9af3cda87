// Package cli is the command line of evenfold.
package cli

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"

	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/step"
)

// New returns the root command of a program that was started under the given name.
func New(program string) *cobra.Command {
	klog.SetLogger(logr.Discard()) // client-go logs each tunnel that closes as an error.
	root := &cobra.Command{Use: "evenfold", Short: "Run MapReduce jobs on this machine or on Kubernetes"}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	switch name := filepath.Base(program); {
	case strings.HasPrefix(name, "kubectl-"):
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl evenfold"}
	case strings.HasPrefix(name, "kubectl_complete-"):
		// kubectl runs a program of this name to complete a plugin's arguments.
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, os.Args[1:]...))
	}
	root.AddCommand(
		local.NewCommand(step.Funcs{}), validateCommand(), convertCommand(),
		submitCommand(), rerunCommand(), describeCommand(), logsCommand(), catCommand(), reportCommand(),
	)
	return root
}

// Package cli is the command line of evenfold.
package cli

import (
	"github.com/spf13/cobra"

	"github.com/evenfold/evenfold/internal/local"
	"github.com/evenfold/evenfold/internal/step"
)

// New returns the root command of a program started under the given name.
func New(string) *cobra.Command {
	root := &cobra.Command{Use: "evenfold", Short: "Run MapReduce jobs on this machine or on Kubernetes"}
	root.AddCommand(local.NewCommand(step.Funcs{}))
	return root
}

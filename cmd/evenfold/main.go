// Command evenfold runs MapReduce jobs on this machine, and submits and
// inspects them on a cluster. Under the name kubectl-evenfold it is a kubectl plugin.
package main

import (
	"os"

	"github.com/evenfold/evenfold/internal/cli"
	"github.com/evenfold/evenfold/internal/local"
)

func main() { os.Exit(local.Execute(cli.New(os.Args[0]))) }

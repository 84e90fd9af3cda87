// Command worker is the program of a job's tracker, map and reduce pods.
package main

import (
	"os"

	"github.com/evenfold/evenfold/internal/engine"
	"github.com/evenfold/evenfold/internal/step"
)

func main() { os.Exit(engine.Main(os.Args[1:], step.Funcs{})) }

package protocol

import (
	"fmt"

	"github.com/evenfold/evenfold/internal/job"
)

// A pod runs the worker binary, or a user's program built on package mr, with
// the arguments
//
//	ROLE RUNFILE    to be the tracker, or a map or reduce worker
//	install PATH    to copy itself to PATH, as the init container of a user's image
const InstallCommand = "install"

// TrackerPort is where a tracker listens.
const TrackerPort = 7077

// The environment of a pod. Commands inherit none of it.
const (
	// EnvPrefix starts every name below.
	EnvPrefix = "EVENFOLD_"
	// EnvKey is the run's Key.
	EnvKey = EnvPrefix + "KEY"
	// EnvPodName, EnvPodUID, EnvPodIP and EnvNode come from the downward API.
	EnvPodName = EnvPrefix + "POD_NAME"
	EnvPodUID  = EnvPrefix + "POD_UID"
	EnvPodIP   = EnvPrefix + "POD_IP"
	EnvNode    = EnvPrefix + "NODE"
	// EnvMemory is the container's memory limit in bytes.
	EnvMemory = EnvPrefix + "MEMORY"
	// EnvWorkDir is a worker's writable working directory.
	EnvWorkDir = EnvPrefix + "WORK_DIR"
	// EnvFilesDir, if set, is a read-only folder that holds each configMap file
	// under its name. The worker copies them to its working directory.
	EnvFilesDir = EnvPrefix + "FILES_DIR"
	// EnvStorePrefix starts a variable for each key of the storage Secret. With
	// names of their own, spec.env can give commands other credentials.
	EnvStorePrefix = EnvPrefix + "STORE_"
)

// RunFile is the frozen description of a run, which pods read as JSON.
type RunFile struct {
	// Version is job.FormatVersion.
	Version int          `json:"version"`
	Job     job.Identity `json:"job"`
	Spec    job.Spec     `json:"spec"`
	// PassEnv are the names in spec.env, which commands inherit even if they
	// look like credentials.
	PassEnv []string `json:"passEnv,omitempty"`
}

// Output returns the output folder.
func (r *RunFile) Output() string { return job.Folder(r.Spec.Output.URI) }

// ScratchRoot returns the folder that holds the scratch of every run.
func (r *RunFile) ScratchRoot() string {
	if r.Spec.Storage.Scratch != "" {
		return job.Folder(r.Spec.Storage.Scratch)
	}
	return r.Output() + "_scratch/"
}

// Scratch returns the run's own scratch folder.
func (r *RunFile) Scratch() Scratch { return r.ScratchOf(r.Job) }

// ScratchOf returns the folder that another run had under the same root.
func (r *RunFile) ScratchOf(run job.Identity) Scratch {
	return Scratch(fmt.Sprintf("%s%s/%s/", r.ScratchRoot(), run.UID, run.Run))
}

package tracker

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"path/filepath"
	"strings"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
	"github.com/evenfold/evenfold/internal/store"
)

// checkOutputName refuses the outputs that no setting makes safe.
func checkOutputName(run *protocol.RunFile) error {
	output := run.Output()
	if run.Spec.Output.Overwrite && isRoot(output) {
		return job.Fatalf(InvalidOutput, "output.uri: %s is the root of a bucket or a disk, which overwrite may not replace: name a folder in it", output)
	}
	for i, input := range run.Spec.Inputs {
		if strings.HasPrefix(realFolder(input.URI), realFolder(output)) {
			return job.Fatalf(InvalidOutput, "output.uri: %s is or holds inputs[%d], %s: name another folder", output, i, input.URI)
		}
	}
	return nil
}

func isRoot(folder string) bool {
	return strings.Count(strings.TrimPrefix(folder, "s3://"), "/") == 1
}

// realFolder follows the links in as much of a local path as exists.
func realFolder(uri string) string {
	if store.IsS3(uri) {
		return job.Folder(uri)
	}
	uri = filepath.Clean(uri)
	if resolved, err := filepath.EvalSymlinks(uri); err == nil || uri == filepath.Dir(uri) {
		return job.Folder(resolved)
	}
	return realFolder(filepath.Dir(uri)) + filepath.Base(uri) + "/"
}

// inspectOutput fails unless the job may write to its output. It returns the
// run that the output belonged to, if any.
func (t *Tracker) inspectOutput(ctx context.Context) (owner *job.Identity, err error) {
	output := t.Run.Output()
	var content []store.Object
	var listErr error
	// The content matters only if there is no owner. With one it may be a large run's scratch.
	listing, stopListing := context.WithCancel(ctx)
	defer stopListing()
	err = together(ctx,
		func(ctx context.Context) (err error) {
			if owner, err = t.readOwner(ctx); owner != nil || err != nil || t.Run.Spec.Output.Overwrite {
				stopListing()
			}
			return err
		},
		func(context.Context) error {
			content, listErr = t.store.List(listing, output)
			return nil
		},
		t.refuseObject,
	)
	switch {
	case err != nil:
		return nil, err
	case t.Run.Spec.Output.Overwrite, owner != nil && t.isThisJob(owner):
		return owner, nil
	case owner != nil:
		return nil, job.Fatalf(OutputExists, "%s belongs to the job %s: name another output, or set output.overwrite to replace it", output, jobName(owner))
	case listErr != nil:
		return nil, listErr
	}
	for _, object := range content {
		ignorable := strings.HasPrefix(path.Base(object.URI), ".") || strings.HasPrefix(object.URI, t.Run.ScratchRoot()+t.Run.Job.UID)
		if !ignorable {
			return nil, job.Fatalf(OutputExists, "%s already holds %s, which this job did not write: name another output, or set output.overwrite",
				output, strings.TrimPrefix(object.URI, output))
		}
	}
	return nil, nil
}

// refuseObject fails if the output's own name is an object, below which some
// stores accept writes that they then never list.
func (t *Tracker) refuseObject(ctx context.Context) error {
	if isRoot(t.Run.Output()) {
		return nil
	}
	name := strings.TrimSuffix(t.Run.Output(), "/")
	_, err := t.store.Stat(ctx, name)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return nil
	case err != nil:
		return err
	}
	return job.Fatalf(InvalidOutput, "output.uri: %s is a file, and the output must be a folder", name)
}

func (t *Tracker) isThisJob(other *job.Identity) bool {
	return other.Namespace == t.Run.Job.Namespace && other.Name == t.Run.Job.Name
}

func jobName(id *job.Identity) string { return path.Join(id.Namespace, id.Name) }

// readOwner returns nil if the output has no _OWNER that we wrote.
func (t *Tracker) readOwner(ctx context.Context) (*job.Identity, error) {
	var owner job.Owner
	if found, err := t.readJSON(ctx, job.OwnerFile, &owner); !found || owner.Version == 0 {
		return nil, err
	}
	return &owner.Job, nil
}

// claim writes _OWNER, and removes what an earlier job of this name left in
// scratch if it was killed before it could clean up. The runs of one resource
// are the operator's to clear away, since only it knows which is the latest.
func (t *Tracker) claim(ctx context.Context, previous *job.Identity) error {
	if previous != nil && *previous == t.Run.Job {
		return nil
	}
	// _OWNER is not ours to trust with a path.
	isName := func(s string) bool { return s != "" && !strings.ContainsAny(s, "./") }
	if previous != nil && t.isThisJob(previous) && previous.UID != t.Run.Job.UID && isName(previous.UID) && isName(previous.Run) {
		if err := t.sweep(ctx, t.Run.ScratchOf(*previous), nil); err != nil {
			t.Log.Warn("could not remove an earlier run's scratch", "error", err)
		}
	}
	return t.writeJSON(ctx, job.OwnerFile, job.Owner{Version: job.FormatVersion, Job: t.Run.Job})
}

// checkOwner fails if another job has taken the output since this one claimed it.
func (t *Tracker) checkOwner(ctx context.Context) error {
	owner, err := t.readOwner(ctx)
	switch {
	case err != nil:
		return err
	case owner == nil:
		t.claimed = false
		return job.Fatalf(OutputExists, "%s%s was removed while the job ran, so the output may no longer be its own", t.Run.Output(), job.OwnerFile)
	case owner.UID != t.Run.Job.UID:
		t.claimed = false
		return job.Fatalf(OutputExists, "a later start of the job %s took over %s while this one ran", jobName(owner), t.Run.Output())
	}
	return nil
}

// readJSON reads a file of the output folder. One that is not JSON is not found.
func (t *Tracker) readJSON(ctx context.Context, name string, value any) (found bool, err error) {
	data, err := t.store.Get(ctx, t.Run.Output()+name)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	return err == nil && json.Unmarshal(data, value) == nil, err
}

func (t *Tracker) writeJSON(ctx context.Context, name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return t.store.Put(ctx, t.Run.Output()+name, append(data, '\n'))
}

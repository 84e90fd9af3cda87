package controllers

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

// frozen holds the fields that affect a job's result. Its JSON is hashed, so a
// change to that encoding would run every existing job again.
type frozen struct {
	Spec      job.Spec        `json:"spec"`
	Image     string          `json:"image,omitempty"`
	Env       []corev1.EnvVar `json:"env,omitempty"`
	RunID     string          `json:"runID,omitempty"`
	DependsOn []string        `json:"dependsOn,omitempty"`
}

func freeze(j *v1alpha1.MapReduceJob) *frozen {
	f := &frozen{
		Spec: j.Spec.Spec, Image: j.Spec.Image, Env: j.Spec.Env, RunID: j.Spec.RunID,
		DependsOn: slices.Compact(slices.Sorted(slices.Values(upstreamNames(j)))),
	}
	f.Spec.Storage.Locality = nil
	return f
}

// digest returns 32 hex digits that stand for the values.
func digest(values ...any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(values) // Plain data always encodes.
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// target is the run that a job's spec, files and upstreams ask for.
type target struct {
	specHash string
	// hash is empty if a file or an upstream run is unknown.
	hash string
	// obstacle keeps the run from starting.
	obstacle *obstacle
	// unsettled says that an upstream has an edit which may yet start a new run.
	unsettled bool
}

// differsFrom reports whether the target is known to be another run. Deleting
// a job's ConfigMap or its upstream therefore leaves its run alone.
func (t *target) differsFrom(run *v1alpha1.Run) bool {
	return t.specHash != run.SpecHash || t.hash != "" && t.hash != run.Hash
}

func (t *target) runID(number int64) string {
	return fmt.Sprintf("%d-%.8s", number, cmp.Or(t.hash, t.specHash))
}

func (p *pass) resolve(ctx context.Context) (*target, error) {
	f := freeze(p.job)
	t := &target{specHash: digest(f)}
	cycle, err := p.findCycle(ctx, []string{p.job.Name}, f.DependsOn, map[string]bool{})
	if err != nil {
		return nil, err
	}
	if cycle != nil {
		// Were the runs of a cycle to cover each other, they would replace each other for ever.
		t.hash = digest(t.specHash, "cycle")
		t.obstacle = &obstacle{"DependencyCycle", "dependsOn makes a cycle: " + strings.Join(cycle, " -> "), true}
		return t, nil
	}
	runs, err := p.upstreamRuns(ctx, t, f.DependsOn)
	if err != nil {
		return nil, err
	}
	missing, err := p.digestFiles(ctx)
	if err != nil {
		return nil, err
	}
	if t.obstacle = cmp.Or(t.obstacle, missing); missing == nil && len(runs) == len(f.DependsOn) {
		t.hash = digest(t.specHash, p.filesDigest, runs)
	}
	return t, nil
}

// sibling returns the cached job of this name, which must not be changed, or nil.
func (p *pass) sibling(ctx context.Context, name string) (*v1alpha1.MapReduceJob, error) {
	var j v1alpha1.MapReduceJob
	if err := p.client.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: name}, &j, client.UnsafeDisableDeepCopy); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return &j, nil
}

// findCycle extends path, through the jobs in next, until it is back at its start.
func (p *pass) findCycle(ctx context.Context, path, next []string, visited map[string]bool) ([]string, error) {
	for _, name := range next {
		if name == path[0] {
			return append(path, name), nil
		}
		if visited[name] {
			continue
		}
		visited[name] = true
		upstream, err := p.sibling(ctx, name)
		if err != nil {
			return nil, err
		}
		if upstream == nil {
			continue
		}
		if cycle, err := p.findCycle(ctx, append(path, name), upstreamNames(upstream), visited); cycle != nil || err != nil {
			return cycle, err
		}
	}
	return nil, nil
}

// upstreamRuns returns the upstream runs that are known, and notes in t the worst reason to wait for one.
func (p *pass) upstreamRuns(ctx context.Context, t *target, names []string) (runs []string, err error) {
	for _, name := range names {
		upstream, err := p.sibling(ctx, name)
		if err != nil {
			return nil, err
		}
		wait := &obstacle{reason: "WaitingForDependency", message: "waiting for job " + name}
		switch {
		case upstream == nil || upstream.DeletionTimestamp != nil:
			wait.message += ", which does not exist"
		case upstream.Status.ObservedGeneration != upstream.Generation:
			t.unsettled = true
		default:
			runs = append(runs, string(upstream.UID)+"/"+upstream.Status.Run.ID)
			if upstream.Status.Phase == job.Succeeded {
				continue
			}
			if stalled := meta.FindStatusCondition(upstream.Status.Conditions, v1alpha1.Stalled); stalled != nil && stalled.Status == "True" {
				wait = &obstacle{"DependencyFailed", fmt.Sprintf("job %s cannot finish: %s", name, stalled.Reason), true}
			}
		}
		if t.obstacle == nil || wait.stalled && !t.obstacle.stalled {
			t.obstacle = wait
		}
	}
	return runs, nil
}

// digestFiles brings filesDigest up to date, or says which file is missing. It
// asks the API server only when the cache shows that a ConfigMap has changed.
func (p *pass) digestFiles(ctx context.Context) (*obstacle, error) {
	var versions []string
	for _, file := range p.job.Spec.Files {
		if file.ConfigMap == "" {
			continue
		}
		source := configMapMetadata()
		if err := p.client.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: file.ConfigMap}, source); apierrors.IsNotFound(err) {
			return missingFile(file), nil
		} else if err != nil {
			return nil, err
		}
		versions = append(versions, file.Name, file.ConfigMap, source.ResourceVersion)
	}
	if version := digest(versions); version != p.filesVersion {
		files, missing, err := p.readFiles(ctx)
		if missing != nil || err != nil {
			return missing, err
		}
		p.filesVersion, p.filesDigest = version, digest(files)
	}
	return nil, nil
}

// readFiles returns the contents of the job's configMap files, by name.
func (p *pass) readFiles(ctx context.Context) (map[string][]byte, *obstacle, error) {
	files := map[string][]byte{}
	for _, file := range p.job.Spec.Files {
		if file.ConfigMap == "" {
			continue
		}
		var source corev1.ConfigMap
		if err := p.live.Get(ctx, client.ObjectKey{Namespace: p.job.Namespace, Name: file.ConfigMap}, &source); client.IgnoreNotFound(err) != nil {
			return nil, nil, err
		}
		if text, ok := source.Data[file.Name]; ok {
			files[file.Name] = []byte(text)
		} else if files[file.Name], ok = source.BinaryData[file.Name]; !ok {
			return nil, missingFile(file), nil
		}
	}
	return files, nil, nil
}

func missingFile(file job.File) *obstacle {
	return &obstacle{reason: "WaitingForFile", message: fmt.Sprintf("waiting for a ConfigMap %s with the key %s", file.ConfigMap, file.Name)}
}

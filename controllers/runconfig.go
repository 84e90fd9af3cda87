package controllers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// A run's ConfigMap holds these two entries, and a copy of each configMap file.
// It has no owner: under foreground deletion it must outlast the job's other
// dependents, so that a tracker can still finish a commit or tidy up. sweep removes it.
const (
	runEntry = "run.json"
	// podEntry is for the operator, which may need a pod for a run whose spec has since been edited.
	podEntry = "pod.json"
)

// errConfigLost means that a run's ConfigMap is gone and cannot be made again.
var errConfigLost = errors.New("the run's ConfigMap was deleted, and what it was made from has changed")

// errConfigTooLarge means that a run does not fit a ConfigMap.
var errConfigTooLarge = errors.New("the spec and its content and configMap files exceed 1 MiB; give large files a uri")

func fileEntry(index int) string { return fmt.Sprint("file-", index) }

// runName starts the name of everything that is made for the current run.
func (p *pass) runName() string {
	const longest = 38 // Leaves a pod's name short enough to be its host name.
	return v1alpha1.Shorten(p.job.Name, longest) + "-" + digest(p.job.UID, p.status.Run.ID)[:6]
}

// secretName changes with the key and the ConfigMap, since the operator can
// neither read nor replace a Secret.
func (p *pass) secretName() string { return p.runName() + "-" + digest(p.runKey(), p.config)[:6] }

func (p *pass) objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: p.job.Namespace, Name: name,
		Labels:      map[string]string{v1alpha1.JobLabel: v1alpha1.JobLabelValue(p.job.Name), v1alpha1.RunLabel: p.status.Run.ID},
		Annotations: map[string]string{ownerAnnotation: p.job.Name},
	}
}

func (p *pass) ownedByConfig() []metav1.OwnerReference {
	return []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: p.runName(), UID: p.config}}
}

// ensureConfig makes sure that the run's ConfigMap and Secret exist, and returns its frozen fields.
func (p *pass) ensureConfig(ctx context.Context) (*frozen, error) {
	f, name := freeze(p.job), client.ObjectKey{Namespace: p.job.Namespace, Name: p.runName()}
	current, cached := digest(f) == p.status.Run.SpecHash, configMapMetadata()
	err := p.client.Get(ctx, name, cached)
	uid := cached.UID
	if apierrors.IsNotFound(err) && current {
		uid, err = p.createConfig(ctx, f)
	}
	if !current || apierrors.IsAlreadyExists(err) {
		var config corev1.ConfigMap
		if err = p.live.Get(ctx, name, &config); apierrors.IsNotFound(err) {
			return nil, errConfigLost
		} else if err == nil && !current {
			f = &frozen{}
			err = errors.Join(json.Unmarshal([]byte(config.Data[podEntry]), f), json.Unmarshal([]byte(config.Data[runEntry]), f))
		}
		uid = config.UID
	}
	if err != nil || uid == p.config {
		return f, err
	}
	p.config = uid
	secret := &corev1.Secret{ObjectMeta: p.objectMeta(p.secretName()), Immutable: new(true), StringData: map[string]string{keyEntry: string(p.runKey())}}
	secret.OwnerReferences = p.ownedByConfig()
	if err := client.IgnoreAlreadyExists(p.client.Create(ctx, secret)); err != nil {
		p.config = ""
		return nil, err
	}
	return f, nil
}

func (p *pass) createConfig(ctx context.Context, f *frozen) (types.UID, error) {
	files, missing, err := p.readFiles(ctx)
	if err != nil {
		return "", err
	}
	if missing != nil || digest(files) != p.filesDigest {
		return "", errConfigLost
	}
	run := protocol.RunFile{
		Version: job.FormatVersion, Spec: f.Spec,
		Job: job.Identity{Namespace: p.job.Namespace, Name: p.job.Name, UID: string(p.job.UID), Run: p.status.Run.ID},
	}
	for _, variable := range f.Env {
		run.PassEnv = append(run.PassEnv, variable.Name)
	}
	config := &corev1.ConfigMap{
		ObjectMeta: p.objectMeta(p.runName()), Immutable: new(true),
		Data:       map[string]string{runEntry: toJSON(run), podEntry: toJSON(frozen{Image: f.Image, Env: f.Env})},
		BinaryData: map[string][]byte{},
	}
	size := len(config.Data[runEntry]) + len(config.Data[podEntry])
	for i, file := range f.Spec.Files {
		if file.ConfigMap != "" {
			config.BinaryData[fileEntry(i)] = files[file.Name]
			size += len(files[file.Name])
		}
	}
	if size > corev1.MaxSecretSize {
		return "", errConfigTooLarge
	}
	err = p.client.Create(ctx, config)
	return config.UID, err
}

func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Plain data always encodes.
	return text.String()
}

// sweep deletes the pods and ConfigMaps that were made for a job of this name,
// but for those of the run called keep.
func (r *reconciler) sweep(ctx context.Context, key client.ObjectKey, keep string) error {
	pods, err := r.podsOf(ctx, key)
	if err != nil {
		return err
	}
	configs := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}}
	if err := r.client.List(ctx, configs, client.InNamespace(key.Namespace), client.MatchingFields{byOwner: key.Name}); err != nil {
		return err
	}
	var made []client.Object
	for i := range pods {
		made = append(made, &pods[i])
	}
	for i := range configs.Items {
		made = append(made, &configs.Items[i])
	}
	for _, object := range made {
		if object.GetDeletionTimestamp() == nil && (keep == "" || !strings.HasPrefix(object.GetName(), keep)) {
			if err := r.delete(ctx, object); err != nil {
				return err
			}
		}
	}
	return nil
}

// podsOf returns the cached pods of a job, which must not be changed.
func (r *reconciler) podsOf(ctx context.Context, key client.ObjectKey) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := r.client.List(ctx, &list, client.InNamespace(key.Namespace), client.MatchingFields{byOwner: key.Name}, client.UnsafeDisableDeepCopy)
	return list.Items, err
}

// delete deletes this very object, and not a later one of its name.
func (r *reconciler) delete(ctx context.Context, object client.Object) error {
	err := r.client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())})
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

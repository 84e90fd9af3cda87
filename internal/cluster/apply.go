package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/client-go/rest"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// Applied is an object as Apply has left it.
type Applied struct {
	Kind, Namespace, Name string
	Generation            int64
	// Outcome is created, configured or unchanged.
	Outcome string
}

// Apply creates or updates jobs and the ConfigMaps and Secrets that go with
// them, the jobs last. It works as kubectl apply does, with the same
// annotation, so the two can be used in turn. The result is in the order of objects.
func (c *Client) Apply(ctx context.Context, objects []map[string]any) ([]Applied, error) {
	resources := make([]resource, len(objects))
	for i, object := range objects {
		var err error
		if resources[i], err = c.resourceOf(&unstructured.Unstructured{Object: object}); err != nil {
			return nil, err
		}
	}
	applied := make([]Applied, len(objects))
	for _, api := range []*rest.RESTClient{c.core, c.jobs} {
		for i, r := range resources {
			if r.api != api {
				continue
			}
			stored, outcome, err := r.apply(ctx)
			if apierrors.IsNotFound(err) && apierrors.IsUnexpectedServerError(err) {
				err = errors.New("the cluster does not know this kind: install Evenfold's operator first")
			}
			if err != nil {
				return nil, fmt.Errorf("applying %s %s: %w", r.object.GetKind(), r.object.GetName(), err)
			}
			applied[i] = Applied{stored.GetKind(), stored.GetNamespace(), stored.GetName(), stored.GetGeneration(), outcome}
		}
	}
	return applied, nil
}

type resource struct {
	api    *rest.RESTClient
	plural string
	object *unstructured.Unstructured
}

func (c *Client) resourceOf(object *unstructured.Unstructured) (resource, error) {
	r, known := map[string]resource{
		v1alpha1.Kind: {c.jobs, jobResource, object},
		"ConfigMap":   {c.core, "configmaps", object},
		"Secret":      {c.core, "secrets", object},
	}[object.GetKind()]
	if !known {
		return r, fmt.Errorf("only jobs, ConfigMaps and Secrets can be submitted: apply the %s %s with kubectl", object.GetKind(), object.GetName())
	}
	object.SetNamespace(cmp.Or(object.GetNamespace(), c.Namespace))
	if c.explicit && object.GetNamespace() != c.Namespace {
		return r, fmt.Errorf("%s %s names the namespace %s, but --namespace is %s", object.GetKind(), object.GetName(), object.GetNamespace(), c.Namespace)
	}
	return r, nil
}

func (r resource) apply(ctx context.Context) (stored *unstructured.Unstructured, outcome string, _ error) {
	annotation := []string{"metadata", "annotations", corev1.LastAppliedConfigAnnotation}
	unstructured.RemoveNestedField(r.object.Object, annotation...)
	wanted, err := json.Marshal(r.object.Object)
	if err == nil {
		err = unstructured.SetNestedField(r.object.Object, string(wanted)+"\n", annotation...)
	}
	if err == nil {
		wanted, err = json.Marshal(r.object.Object)
	}
	if err != nil {
		return nil, "", err
	}
	var current *unstructured.Unstructured
	if r.object.GetName() != "" {
		if current, err = r.send(ctx, r.api.Get().Name(r.object.GetName())); err != nil && !apierrors.IsNotFound(err) {
			return nil, "", err
		}
	}
	if current == nil {
		stored, err = r.send(ctx, r.api.Post().Param("fieldValidation", "Strict").Body(wanted))
		return stored, "created", err
	}
	present, err := current.MarshalJSON()
	if err != nil {
		return nil, "", err
	}
	previous := []byte(current.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(previous, wanted, present)
	if err != nil {
		return nil, "", err
	}
	stored, err = r.send(ctx, r.api.Patch(types.MergePatchType).Name(current.GetName()).Param("fieldValidation", "Strict").Body(patch))
	if err != nil {
		return nil, "", err
	}
	// A job's resourceVersion moves with its status too.
	if stored.GetResourceVersion() == current.GetResourceVersion() || current.GetGeneration() > 0 && stored.GetGeneration() == current.GetGeneration() {
		return stored, "unchanged", nil
	}
	return stored, "configured", nil
}

func (r resource) send(ctx context.Context, request *rest.Request) (*unstructured.Unstructured, error) {
	reply := request.Namespace(r.object.GetNamespace()).Resource(r.plural).Do(ctx)
	body, err := reply.Raw()
	if err != nil {
		return nil, reply.Error() // This one has the server's own words.
	}
	var object unstructured.Unstructured
	return &object, object.UnmarshalJSON(body)
}

// Rerun gives a job a new runID.
func (c *Client) Rerun(ctx context.Context, name string) (Applied, error) {
	patch := fmt.Appendf(nil, `{"spec": {"runID": %q}}`, time.Now().UTC().Format(time.RFC3339Nano))
	var j v1alpha1.MapReduceJob
	err := c.jobs.Patch(types.MergePatchType).Namespace(c.Namespace).Resource(jobResource).Name(name).Body(patch).Do(ctx).Into(&j)
	return Applied{v1alpha1.Kind, j.Namespace, j.Name, j.Generation, "runs again"}, c.explainMissing(err, name)
}

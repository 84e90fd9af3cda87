//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	admission "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestInjectedSidecarsThatNeverEnd(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	// As process 1, sleep ignores SIGTERM too.
	idle := func(name string) corev1.PodSpec {
		return restricted(name, corev1.PodSpec{Containers: []corev1.Container{{Image: shellImage, Command: []string{"sleep", "100000"}}}})
	}
	classic, native := idle("classic").Containers[0], idle("native").Containers[0]
	native.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
	s.patchNewPods([]map[string]any{
		{"op": "add", "path": "/spec/containers/0", "value": classic},
		{"op": "add", "path": "/spec/initContainers", "value": []corev1.Container{native}},
	})
	eventually(t, "the webhook to take effect", func() bool {
		probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: "probe"}, Spec: idle("probe")}
		return kube.Create(t.Context(), probe, client.DryRunAll) == nil && len(probe.Spec.InitContainers) == 1
	})

	s.create(s.smallJob("meshed", ""))
	if status := s.smallJobSucceeds("meshed"); status.FailedAttempts != 0 {
		t.Errorf("attempts failed: %+v", status.Failures)
	}
	s.awaitTidy("meshed", "meshed/")
	for _, role := range []string{"tracker", "map", "reduce"} {
		pods := s.podsEver("meshed", role)
		if len(pods) != 1 || len(pods[0].Status.ContainerStatuses) != 2 || len(pods[0].Status.InitContainerStatuses) != 1 {
			t.Errorf("want one %s pod with both sidecars, got %+v", role, pods)
		}
	}
}

// patchNewPods has a webhook apply a JSON patch to each pod that is created in the namespace.
func (s *sandbox) patchNewPods(operations any) {
	const name, port = "injector", 8443
	patch, err := json.Marshal(operations)
	must(s.t, err)
	certificate, key, err := cert.GenerateSelfSignedCertKey(fmt.Sprintf("%s.%s.svc", name, s.name), nil, nil)
	must(s.t, err)
	s.serve(name, corev1.PodSpec{Containers: []corev1.Container{{
		Image: goImage(s.t, "./test/e2e/injector"), Args: []string{fmt.Sprint(":", port), string(certificate), string(key), string(patch)},
	}}})
	s.kubectl("expose", "pod", name, "--port", fmt.Sprint(port))
	webhook := &admission.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: s.name}, Webhooks: []admission.MutatingWebhook{{
		Name: "injector.e2e.invalid", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admission.SideEffectClassNone),
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: s.name}},
		ClientConfig: admission.WebhookClientConfig{
			CABundle: certificate, Service: &admission.ServiceReference{Namespace: s.name, Name: name, Port: new(int32(port))},
		},
		TimeoutSeconds: new(int32(2)),
		Rules: []admission.RuleWithOperations{{
			Operations: []admission.OperationType{admission.Create},
			Rule:       admission.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
		}},
	}}}
	must(s.t, kube.Create(s.t.Context(), webhook))
	s.t.Cleanup(func() { must(s.t, kube.Delete(context.WithoutCancel(s.t.Context()), webhook)) })
}

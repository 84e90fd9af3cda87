package cluster

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
)

// OpenStore returns a job's store, for use until ctx ends. It signs in with the
// job's Secret, or else with this machine's environment. A store behind a
// Service is reached by port forwarding, unless endpoint names another way to it.
func (c *Client) OpenStore(ctx context.Context, j *v1alpha1.MapReduceJob, endpoint string) (store.Store, error) {
	storage := j.Spec.Storage
	if storage.Auth == job.InstanceProfile {
		storage.Auth = "" // That asked for the role of the cluster's nodes, not for this machine's.
	}
	secret, err := c.secretOf(ctx, j)
	if err != nil {
		return nil, err
	}
	if endpoint != "" {
		storage.Endpoint = endpoint
		return store.New(storage, secret)
	}
	address, err := store.ParseEndpoint(storage)
	if err != nil {
		return nil, err
	}
	tunnel, err := c.tunnelTo(ctx, address, j.Namespace)
	if err != nil {
		return nil, fmt.Errorf("reaching %s through the cluster (--endpoint names another way): %w", address.Host, err)
	}
	return store.NewVia(tunnel, storage, secret)
}

func (c *Client) secretOf(ctx context.Context, j *v1alpha1.MapReduceJob) (store.Secret, error) {
	own, err := store.SecretFromEnv()
	name := j.Spec.Storage.SecretName
	if err != nil || name == "" {
		return own, err
	}
	var secret corev1.Secret
	err = c.core.Get().Namespace(j.Namespace).Resource("secrets").Name(name).Do(ctx).Into(&secret)
	switch {
	case len(secret.Data[store.AccessKeyID]) > 0:
		return secret.Data, nil
	case err == nil:
		own[store.CABundle] = secret.Data[store.CABundle]
	case len(own[store.AccessKeyID]) == 0:
		return nil, fmt.Errorf("reading the job's Secret (or set %s and %s): %w", store.AccessKeyID, store.SecretAccessKey, err)
	}
	return own, nil
}

// tunnelTo returns a local address that leads to endpoint, or "" if that is not a Service.
func (c *Client) tunnelTo(ctx context.Context, endpoint *url.URL, namespace string) (string, error) {
	labels := strings.Split(endpoint.Hostname(), ".")
	certain := len(labels) > 2 && labels[2] == "svc"
	if !certain && len(labels) > 2 {
		return "", nil
	}
	if len(labels) > 1 {
		namespace = labels[1]
	}
	var service corev1.Service
	err := c.core.Get().Namespace(namespace).Resource("services").Name(labels[0]).Do(ctx).Into(&service)
	if !certain && (apierrors.IsNotFound(err) || apierrors.IsForbidden(err)) {
		return "", nil // A name such as minio.example can be either.
	}
	if err != nil {
		return "", err
	}
	pod, port, err := c.backendOf(ctx, &service, cmp.Or(endpoint.Port(), map[string]string{"http": "80", "https": "443"}[endpoint.Scheme]))
	if err != nil {
		return "", err
	}
	return c.forward(ctx, pod, port)
}

// backendOf returns a ready pod of a Service, and the pod's port for one of the Service's.
func (c *Client) backendOf(ctx context.Context, service *corev1.Service, port string) (*corev1.Pod, int32, error) {
	i := slices.IndexFunc(service.Spec.Ports, func(p corev1.ServicePort) bool { return fmt.Sprint(p.Port) == port })
	if i < 0 || len(service.Spec.Selector) == 0 {
		return nil, 0, fmt.Errorf("the Service %s has no pods behind port %s", service.Name, port)
	}
	target := service.Spec.Ports[i].TargetPort
	pods, err := c.pods(ctx, service.Namespace, service.Spec.Selector)
	if err != nil {
		return nil, 0, err
	}
	for _, pod := range pods {
		if number := portOf(&pod, target); number != 0 && pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, isReady) {
			return &pod, number, nil
		}
	}
	return nil, 0, fmt.Errorf("the Service %s has no ready pod", service.Name)
}

func isReady(c corev1.PodCondition) bool {
	return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
}

func portOf(pod *corev1.Pod, target intstr.IntOrString) int32 {
	for _, container := range pod.Spec.Containers {
		for _, port := range container.Ports {
			if target.Type == intstr.String && port.Name == target.StrVal {
				return port.ContainerPort
			}
		}
	}
	return target.IntVal
}

func (c *Client) forward(ctx context.Context, pod *corev1.Pod, port int32) (string, error) {
	transport, upgrader, err := spdy.RoundTripperFor(c.config)
	if err != nil {
		return "", err
	}
	target := c.core.Post().Namespace(pod.Namespace).Resource("pods").Name(pod.Name).SubResource("portforward").URL()
	dialer := spdy.NewDialer(upgrader, &http.Client{Transport: transport}, http.MethodPost, target)
	ready, failed := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddresses(dialer, []string{"127.0.0.1"}, []string{fmt.Sprint("0:", port)}, ctx.Done(), ready, io.Discard, io.Discard)
	if err != nil {
		return "", err
	}
	go func() { failed <- forwarder.ForwardPorts() }()
	select {
	case err := <-failed:
		return "", cmp.Or(err, ctx.Err())
	case <-ctx.Done():
		return "", ctx.Err()
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", err
	}
	return fmt.Sprint("127.0.0.1:", ports[0].Local), nil
}

package controllers

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

// These tests run the operator, with the rights that it is installed with,
// against a real API server. They play the kubelet and the trackers themselves.

var (
	kube     client.WithWatch
	operator *envtest.AuthenticatedUser

	operatorAccount = []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: "evenfold-system", Name: "evenfold"}}
)

func TestMain(m *testing.M) {
	ctrl.SetLogger(logr.Discard())
	server := &envtest.Environment{CRDDirectoryPaths: []string{"../config/crd/evenfold.dev_mapreducejobs.yaml"}, UseExistingCluster: new(false)}
	server.ControlPlane.GetAPIServer().Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	admin, err := server.Start()
	if err != nil {
		log.Fatalf("starting the API server, which `make test` fetches: %v", err)
	}
	defer server.Stop() //nolint:errcheck // The tests are over.
	if err = v1alpha1.AddToScheme(scheme.Scheme); err == nil {
		kube, err = client.NewWithWatch(admin, client.Options{})
	}
	if err == nil {
		operator, err = server.AddUser(envtest.User{Name: "system:serviceaccount:evenfold-system:evenfold"}, admin)
	}
	if err == nil {
		err = errors.Join(createAll("../config/manager/namespace.yaml"), createAll("../config/rbac/operator.yaml"))
	}
	if err != nil {
		log.Panic(err)
	}
	m.Run()
}

func createAll(file string, options ...client.CreateOption) error {
	manifests, err := os.Open(file)
	if err != nil {
		return err
	}
	defer manifests.Close()
	for decoder := utilyaml.NewYAMLToJSONDecoder(manifests); ; {
		var object unstructured.Unstructured
		if err := decoder.Decode(&object.Object); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if object.Object == nil {
			continue
		}
		if namespaced, _ := kube.IsObjectNamespaced(&object); namespaced && object.GetNamespace() == "" {
			object.SetNamespace("default")
		}
		if err := kube.Create(context.Background(), &object, append(options, client.FieldValidation("Strict"))...); err != nil {
			return err
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// cluster is a restricted namespace with an operator confined to it.
type cluster struct {
	t         testing.TB
	namespace string
	trackers  fakeTrackers
	stop      func()
}

func newNamespace(t testing.TB) *cluster {
	c := &cluster{t: t, namespace: "test-" + strings.ToLower(rand.Text()[:8])}
	must(t, kube.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: c.namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}))
	c.create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: "operator"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "evenfold-operator"},
		Subjects:   operatorAccount,
	})
	return c
}

func newCluster(t *testing.T) *cluster {
	t.Parallel()
	c := newNamespace(t)
	c.startOperator()
	return c
}

func (c *cluster) startOperator() {
	ctx, cancel := context.WithCancel(c.t.Context())
	mgr, err := ctrl.NewManager(operator.Config(), ctrl.Options{
		Cache:      CacheOptions([]string{c.namespace}),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	must(c.t, err)
	must(c.t, Setup(ctx, mgr, Options{
		WorkerImage: "worker:1", Key: []byte("the operator's key"),
		Connect: func(protocol.Key) (TrackerClient, error) { return &c.trackers, nil },
	}))
	var running sync.WaitGroup
	running.Go(func() {
		if err := mgr.Start(ctx); err != nil {
			c.t.Error(err)
		}
	})
	c.stop = func() { cancel(); running.Wait() }
	c.t.Cleanup(c.stop)
}

func (c *cluster) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: c.namespace, Name: name}
}

func (c *cluster) create(object client.Object) {
	c.t.Helper()
	object.SetNamespace(c.namespace)
	must(c.t, kube.Create(c.t.Context(), object))
}

// manifest returns a job whose spec is a minimal one with the given YAML laid over it.
func manifest(t testing.TB, name, overlay string) *unstructured.Unstructured {
	t.Helper()
	spec := map[string]any{}
	must(t, yaml.Unmarshal([]byte(`{storage: {endpoint: "http://store.invalid", secretName: s3},
		inputs: [{uri: "s3://data/in/"}], output: {uri: "s3://data/out/"}}`), &spec))
	must(t, yaml.Unmarshal([]byte(overlay), &spec))
	j := &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
	j.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	j.SetName(name)
	return j
}

func (c *cluster) apply(name, overlay string) {
	c.t.Helper()
	c.create(manifest(c.t, name, overlay))
}

// edit merges YAML into the spec.
func (c *cluster) edit(name, change string) {
	c.t.Helper()
	patch, err := yaml.YAMLToJSON([]byte("spec: " + change))
	must(c.t, err)
	must(c.t, kube.Patch(c.t.Context(), c.get(name), client.RawPatch("application/merge-patch+json", patch)))
}

func (c *cluster) get(name string) *v1alpha1.MapReduceJob {
	c.t.Helper()
	var j v1alpha1.MapReduceJob
	must(c.t, kube.Get(c.t.Context(), c.key(name), &j))
	return &j
}

// await returns the job once its status describes its spec and has this Ready reason.
func (c *cluster) await(name, reason string) (j *v1alpha1.MapReduceJob) {
	c.t.Helper()
	defer func() {
		if c.t.Failed() {
			c.t.Logf("the status of %s is %+v", name, j.Status)
		}
	}()
	eventually(c.t, name+" to be "+reason, func() bool {
		j = c.get(name)
		return j.Status.ObservedGeneration == j.Generation && j.Status.Conditions[0].Reason == reason
	})
	return j
}

// pods returns the job's pods of a role, or of all roles, that are not being deleted.
func (c *cluster) pods(name string, role protocol.Role) []corev1.Pod {
	c.t.Helper()
	labels := client.MatchingLabels{v1alpha1.JobLabel: v1alpha1.JobLabelValue(name)}
	if role != "" {
		labels[v1alpha1.RoleLabel] = string(role)
	}
	var list corev1.PodList
	must(c.t, kube.List(c.t.Context(), &list, client.InNamespace(c.namespace), labels))
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

func (c *cluster) awaitPods(name string, role protocol.Role, n int) (pods []corev1.Pod) {
	c.t.Helper()
	eventually(c.t, "the number of pods of role "+string(role), func() bool {
		pods = c.pods(name, role)
		return len(pods) == n
	})
	return pods
}

// awaitTidy waits until the job has no pod, no ConfigMap and no finalizer.
func (c *cluster) awaitTidy(name string) {
	c.t.Helper()
	c.awaitPods(name, "", 0)
	eventually(c.t, "the ConfigMap and the finalizer to go", func() bool {
		var configs corev1.ConfigMapList
		must(c.t, kube.List(c.t.Context(), &configs, client.InNamespace(c.namespace), client.MatchingLabels{v1alpha1.JobLabel: name}))
		var j v1alpha1.MapReduceJob
		must(c.t, client.IgnoreNotFound(kube.Get(c.t.Context(), c.key(name), &j)))
		return len(configs.Items) == 0 && !slices.Contains(j.Finalizers, finalizer)
	})
}

func (c *cluster) awaitEvent(reason, text string) {
	c.t.Helper()
	eventually(c.t, "an event "+reason, func() bool {
		var list corev1.EventList
		must(c.t, kube.List(c.t.Context(), &list, client.InNamespace(c.namespace)))
		return slices.ContainsFunc(list.Items, func(e corev1.Event) bool { return e.Reason == reason && strings.Contains(e.Message, text) })
	})
}

// bind plays the scheduler.
func (c *cluster) bind(pod *corev1.Pod, node string) {
	c.t.Helper()
	must(c.t, kube.SubResource("binding").Create(c.t.Context(), pod, &corev1.Binding{Target: corev1.ObjectReference{Name: node}}))
}

// report plays the kubelet, which gives a pod an address and its container a status.
func (c *cluster) report(pod *corev1.Pod, ip string, own corev1.ContainerStatus) {
	c.t.Helper()
	own.Name = v1alpha1.Container
	patch := client.MergeFrom(pod.DeepCopy())
	pod.Status.PodIP, pod.Status.StartTime = ip, new(metav1.Now())
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{own}
	must(c.t, kube.Status().Patch(c.t.Context(), pod, patch))
}

func running() corev1.ContainerStatus {
	return corev1.ContainerStatus{State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}}}
}

//go:build e2e

package e2e

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/minio/minio-go/v7"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

// sandbox is a test's own bucket and its own namespace, which enforces
// restricted Pod Security and holds the Secret s3.
type sandbox struct {
	t testing.TB
	// name is that of both the namespace and the bucket.
	name  string
	store *minio.Client

	mu   sync.Mutex
	seen map[types.UID]corev1.Pod
}

func newSandbox(t testing.TB) *sandbox {
	t.Helper()
	s := &sandbox{t: t, store: s3, name: "e2e-" + strings.ToLower(rand.Text()[:8]), seen: map[types.UID]corev1.Pod{}}
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: s.name, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}}
	must(t, kube.Create(t.Context(), namespace))
	must(t, s3.MakeBucket(t.Context(), s.name, minio.MakeBucketOptions{}))
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(sh(t, `kubectl -n "$1" get mrj -o yaml; kubectl -n "$1" get pods,events -o wide
				kubectl -n "$1" logs -l evenfold.dev/job --prefix --tail 30 --ignore-errors || true`, s.name))
		}
		ctx := context.WithoutCancel(t.Context())
		must(t, kube.Delete(ctx, namespace))
		must(t, s3.RemoveBucketWithOptions(ctx, s.name, minio.RemoveBucketOptions{ForceDelete: true}))
	})
	s.create(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "s3"}, StringData: map[string]string{
		"AWS_ACCESS_KEY_ID": env("AWS_ACCESS_KEY_ID"), "AWS_SECRET_ACCESS_KEY": env("AWS_SECRET_ACCESS_KEY"),
	}})
	eventually(t, "the default service account", func() bool {
		return kube.Get(t.Context(), s.key("default"), &corev1.ServiceAccount{}) == nil
	})
	s.recordPods()
	return s
}

func (s *sandbox) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: s.name, Name: name}
}

// create creates an object in the namespace.
func (s *sandbox) create(object client.Object) {
	s.t.Helper()
	object.SetNamespace(s.name)
	must(s.t, kube.Create(s.t.Context(), object))
}

// kubectl runs kubectl in the namespace and returns what it printed.
func (s *sandbox) kubectl(args ...string) string {
	s.t.Helper()
	return sh(s.t, `kubectl "$@"`, append([]string{"--namespace", s.name}, args...)...)
}

// parse returns a job with the given spec, in YAML, pointed at the sandbox:
// s3://data/ becomes its bucket, and storage its store. Its pods ask for next
// to no CPU, so that many fit on a small cluster.
func (s *sandbox) parse(name, spec string) *v1alpha1.MapReduceJob {
	s.t.Helper()
	j := &v1alpha1.MapReduceJob{ObjectMeta: metav1.ObjectMeta{Namespace: s.name, Name: name}}
	must(s.t, yaml.UnmarshalStrict([]byte(strings.ReplaceAll(spec, "s3://data/", "s3://"+s.name+"/")), &j.Spec))
	j.Spec.Storage.Endpoint, j.Spec.Storage.SecretName = env("E2E_POD_ENDPOINT"), "s3"
	for _, role := range []*v1alpha1.Placement{&j.Spec.Map.Placement, &j.Spec.Reduce.Placement, &j.Spec.Tracker} {
		if role.Resources.Requests == nil {
			role.Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m")}
		}
	}
	return j
}

// parseFile is parse for a manifest in the repository.
func (s *sandbox) parseFile(file string) *v1alpha1.MapReduceJob {
	s.t.Helper()
	manifest, err := os.ReadFile(path.Join(root, file))
	must(s.t, err)
	var parts struct {
		Metadata struct{ Name string }
		Spec     json.RawMessage
	}
	must(s.t, yaml.Unmarshal(manifest, &parts))
	return s.parse(parts.Metadata.Name, string(parts.Spec))
}

// start creates the job that parse returns.
func (s *sandbox) start(name, spec string) {
	s.t.Helper()
	s.create(s.parse(name, spec))
}

func (s *sandbox) get(name string) *v1alpha1.MapReduceJob {
	s.t.Helper()
	var j v1alpha1.MapReduceJob
	must(s.t, kube.Get(s.t.Context(), s.key(name), &j))
	return &j
}

func (s *sandbox) edit(name string, change func(*v1alpha1.MapReduceJobSpec)) {
	s.t.Helper()
	j := s.get(name)
	patch := client.MergeFrom(j.DeepCopy())
	change(&j.Spec)
	must(s.t, kube.Patch(s.t.Context(), j, patch))
}

// await returns the status once it describes the current spec and satisfies
// done. It fails the test if the job finishes without that.
func (s *sandbox) await(name, what string, done func(*v1alpha1.MapReduceJobStatus) bool) (status *v1alpha1.MapReduceJobStatus) {
	s.t.Helper()
	eventually(s.t, name+": "+what, func() bool {
		s.t.Helper()
		j := s.get(name)
		if status = &j.Status; status.ObservedGeneration != j.Generation {
			return false
		}
		if done(status) {
			return true
		}
		if status.Phase.Finished() {
			s.t.Fatalf("waiting for %s: %s ended as %s: %s %s", what, name, status.Phase, status.Reason, status.Message)
		}
		return false
	})
	return status
}

func (s *sandbox) awaitCondition(name, condition string) *v1alpha1.MapReduceJobStatus {
	s.t.Helper()
	return s.await(name, condition, func(status *v1alpha1.MapReduceJobStatus) bool {
		return meta.IsStatusConditionTrue(status.Conditions, condition)
	})
}

func (s *sandbox) succeeded(name string) *v1alpha1.MapReduceJobStatus {
	s.t.Helper()
	return s.awaitCondition(name, v1alpha1.Complete)
}

func (s *sandbox) failed(name string) *v1alpha1.MapReduceJobStatus {
	s.t.Helper()
	return s.awaitCondition(name, v1alpha1.Failed)
}

// pods returns the job's present pods of one role, or of all if role is empty.
func (s *sandbox) pods(name, role string) []corev1.Pod {
	s.t.Helper()
	var list corev1.PodList
	must(s.t, kube.List(s.t.Context(), &list, client.InNamespace(s.name)))
	return podsOf(list.Items, name, role)
}

// podsEver is like pods, but returns the last state of every pod that there has been.
func (s *sandbox) podsEver(name, role string) []corev1.Pod {
	s.mu.Lock()
	defer s.mu.Unlock()
	return podsOf(slices.Collect(maps.Values(s.seen)), name, role)
}

func podsOf(pods []corev1.Pod, name, role string) []corev1.Pod {
	return slices.DeleteFunc(pods, func(pod corev1.Pod) bool {
		return pod.Labels[v1alpha1.JobLabel] != v1alpha1.JobLabelValue(name) || role != "" && pod.Labels[v1alpha1.RoleLabel] != role
	})
}

// watch follows the namespace's objects of one kind. It starts from whatever the
// API server has cached, since waiting for the latest times out on an older etcd.
func (s *sandbox) watch(list client.ObjectList, options ...client.ListOption) watch.Interface {
	s.t.Helper()
	changes, err := kube.Watch(s.t.Context(), list,
		append(options, &client.ListOptions{Namespace: s.name, Raw: &metav1.ListOptions{ResourceVersion: "0"}})...)
	must(s.t, err)
	return changes
}

func (s *sandbox) recordPods() {
	changes := s.watch(&corev1.PodList{})
	go func() {
		for event := range changes.ResultChan() {
			if pod, ok := event.Object.(*corev1.Pod); ok {
				s.mu.Lock()
				s.seen[pod.UID] = *pod
				s.mu.Unlock()
			}
		}
	}()
}

// put writes an object to the bucket.
func (s *sandbox) put(key, content string) {
	s.t.Helper()
	_, err := s.store.PutObject(s.t.Context(), s.name, key, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
	must(s.t, err)
}

func (s *sandbox) read(key string) string {
	s.t.Helper()
	object, err := s.store.GetObject(s.t.Context(), s.name, key, minio.GetObjectOptions{})
	must(s.t, err)
	defer object.Close()
	content, err := io.ReadAll(object)
	must(s.t, err)
	return string(content)
}

// list returns the keys that start with prefix, in order.
func (s *sandbox) list(prefix string) (keys []string) {
	s.t.Helper()
	for object := range s.store.ListObjects(s.t.Context(), s.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true}) {
		must(s.t, object.Err)
		keys = append(keys, object.Key)
	}
	return keys
}

// success returns the _SUCCESS of an output folder, such as "out/".
func (s *sandbox) success(folder string) (success job.Success) {
	s.t.Helper()
	must(s.t, json.Unmarshal([]byte(s.read(folder+job.SuccessFile)), &success))
	return success
}

// output returns the parts of a whole output, joined in order.
func (s *sandbox) output(folder string) string {
	s.t.Helper()
	keys := s.list(folder + "part-")
	if named := len(s.success(folder).Parts); named != len(keys) {
		s.t.Fatalf("_SUCCESS names %d parts, but %s holds %q", named, folder, keys)
	}
	var text strings.Builder
	for _, key := range keys {
		text.WriteString(s.read(key))
	}
	return text.String()
}

// awaitTidy waits until the job has no pod, and its output folder no scratch.
func (s *sandbox) awaitTidy(name, folder string) {
	s.t.Helper()
	eventually(s.t, "the pods and scratch of "+name+" to go", func() bool {
		return len(s.pods(name, "")) == 0 && len(s.list(folder+"_scratch/")) == 0
	})
}

package cli_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/cli"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/store"
	"github.com/evenfold/evenfold/internal/store/storetest"
)

// fixture is a namespace on a real API server, where the test plays the operator.
type fixture struct {
	*testing.T
	kube                  client.Client
	kubeconfig, namespace string
}

func TestOnAnAPIServer(t *testing.T) {
	environment := envtest.Environment{CRDDirectoryPaths: []string{"../../config/crd"}, ErrorIfCRDPathMissing: true}
	config, err := environment.Start()
	if err != nil {
		t.Fatalf("starting an API server (make test fetches one): %v", err)
	}
	t.Cleanup(func() { _ = environment.Stop() })
	must(t, v1alpha1.AddToScheme(scheme.Scheme))
	kube, err := client.New(config, client.Options{})
	must(t, err)
	kubeconfig := filepath.Join(t.TempDir(), "config")
	must(t, os.WriteFile(kubeconfig, environment.KubeConfig, 0o600))
	for _, name := range []string{store.AccessKeyID, "AWS_WEB_IDENTITY_TOKEN_FILE", "AWS_CONTAINER_CREDENTIALS_FULL_URI", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"} {
		t.Setenv(name, "")
	}
	for name, test := range map[string]func(fixture){
		"apply": testApply, "refusals": testRefusals, "follow": testFollow, "inspect": testInspect,
	} {
		must(t, kube.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
		t.Run(name, func(t *testing.T) { test(fixture{t, kube, kubeconfig, name}) })
	}
}

func jobText(metadata, extra string) string {
	return fmt.Sprintf(`{apiVersion: evenfold.dev/v1alpha1, kind: MapReduceJob, metadata: {%s},
  spec: {storage: {endpoint: "http://127.0.0.1:1", secretName: s3}, inputs: [{uri: "s3://data/in"}], output: {uri: "s3://data/out"}, %s}}`, metadata, extra)
}

func testApply(f fixture) {
	configMap := "\n---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: code}, data: {a: b}}"
	f.want(jobText("name: job", "reducers: 3")+configMap, "submit - -d", "mapreducejob/job created", "configmap/code created")
	f.want("", "rerun mrj/job -d", "mapreducejob/job runs again")
	runID := f.job().Spec.RunID
	f.want(jobText("name: job", "reducers: 3")+configMap, "submit - -d", "mapreducejob/job unchanged", "configmap/code unchanged")
	f.want(jobText("name: job", ""), "submit - -d", "mapreducejob/job configured")
	if spec := f.job().Spec; spec.Reducers != nil || spec.RunID != runID || runID == "" {
		f.Errorf("a field that the manifest dropped must go, and one it never had must stay: %+v", spec)
	}
	f.want(jobText("generateName: nightly-", ""), "submit - -d", "mapreducejob/nightly-")
	f.want("", "__complete describe", "job\n", "nightly-")
}

func testRefusals(f fixture) {
	f.want(jobText("name: job, namespace: other", ""), "submit -", "error: ", "--namespace is refusals")
	f.want(jobText("name: job", "")+"\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p}}", "submit -", "error: ", "Pod p with kubectl")
	f.want(jobText("name: job, labels: {'a b': c}", ""), "submit -", "error: ", "metadata.labels")
	for _, command := range []string{"rerun", "describe", "logs", "cat", "report"} {
		f.want("", command+" job", "error: namespace refusals has no MapReduceJob job")
	}
	for _, name := range []string{"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_REGION", "AWS_DEFAULT_REGION"} {
		f.Setenv(name, "")
	}
	f.want("", "cat s3://data/out/", "error: ", "AWS_ENDPOINT_URL or AWS_REGION")
}

func testFollow(f fixture) {
	f.want(jobText("name: job", ""), "submit - -d")
	f.setStatus(v1alpha1.Complete, job.Progress{Phase: job.Succeeded, Counters: job.Counters{job.OutputRecords: 1234}})
	f.want(jobText("name: job", ""), "submit -", "job succeeded", "1,234 records")

	// Each rerun must pass over the outcome of the run before it.
	for _, step := range []struct {
		operator func()
		want     string
	}{
		{func() { f.setStatus(v1alpha1.Stalled, job.Progress{Phase: job.Failed, Message: "no luck"}) }, "error: job failed: no luck"},
		{func() { f.setStatus(v1alpha1.Stalled, job.Progress{Phase: job.Pending, Message: "a cycle"}) }, "error: job is stalled: a cycle"},
		{func() { f.setStatus(v1alpha1.Complete, job.Progress{Phase: job.Succeeded}) }, "job succeeded"},
		{func() { must(f.T, f.kube.Delete(f.Context(), f.job())) }, "error: following job: the job was deleted"},
	} {
		generation, output := f.job().Generation, make(chan string)
		go func() { output <- f.run("", "rerun job") }()
		for f.job().Generation == generation {
			time.Sleep(10 * time.Millisecond)
		}
		step.operator()
		if got := <-output; !strings.Contains(got, step.want) {
			f.Errorf("got %q, want %q", got, step.want)
		}
	}
}

func testInspect(f fixture) {
	server := storetest.NewS3(f)
	endpoint := " --endpoint " + server.Storage.Endpoint
	f.want(jobText("name: job", ""), "submit - -d")
	f.want("", "describe job", "Pending", "has not yet seen")
	f.setStatus(v1alpha1.Stalled, job.Progress{Phase: job.Failed, Attempts: 1, Failures: []job.Failure{{Task: "map-00000", Attempt: "a1", Message: "in the status"}}})
	f.want("", "logs job"+endpoint, "Showing the status alone", "the job's Secret", "in the status")

	must(f.T, f.kube.Create(f.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: "s3"}, Data: server.Secret}))
	put := func(name, run, fields string) {
		text := fmt.Sprintf(`{"version": 1, "job": {"name": "job", "uid": %q, "run": %q}, %s}`, f.job().UID, run, fields)
		must(f.T, server.Store.Put(f.Context(), "s3://data/out/"+name, []byte(text)))
	}
	attempts := `"attempts": [{"id": "a1", "outcome": "Failed", "log": "in the history"}]`
	put(job.HistoryFile, "earlier", attempts)
	if got := f.run("", "logs job"+endpoint); strings.Contains(got, "in the history") {
		f.Errorf("another run's log is shown: %s", got)
	}
	put(job.HistoryFile, "latest", attempts)
	f.want("", "logs job"+endpoint, "in the history")

	put(job.SuccessFile, "earlier", `"parts": [{"name": "part-00000", "bytes": 4}]`)
	must(f.T, server.Store.Put(f.Context(), "s3://data/out/part-00000", []byte("old\n")))
	f.want("", "cat job"+endpoint, "not the output of the job's latest run", "old\n")
}

func (f fixture) job() *v1alpha1.MapReduceJob {
	var j v1alpha1.MapReduceJob
	must(f.T, f.kube.Get(f.Context(), client.ObjectKey{Namespace: f.namespace, Name: "job"}, &j))
	return &j
}

func (f fixture) setStatus(condition string, progress job.Progress) {
	j := f.job()
	j.Status = v1alpha1.MapReduceJobStatus{
		ObservedGeneration: j.Generation, Progress: progress, Run: v1alpha1.Run{ID: "latest"},
		Conditions: []metav1.Condition{{Type: condition, Status: metav1.ConditionTrue, Reason: "Test", LastTransitionTime: metav1.Now()}},
	}
	must(f.T, f.kube.Status().Update(f.Context(), j))
}

// run returns all that a command printed, and then its error.
func (f fixture) run(stdin, line string) string {
	args := append(strings.Fields(line), "--kubeconfig", f.kubeconfig, "-n", f.namespace)
	if args[0] == "__complete" {
		args = append(args, "")
	}
	var out bytes.Buffer
	root := cli.New("evenfold")
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&out)
	root.SilenceErrors, root.SilenceUsage = true, true
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	defer cancel()
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(&out, "error:", err)
	}
	return out.String()
}

// want checks that a command prints the texts, and fails only if the first is an error.
func (f fixture) want(stdin, line string, texts ...string) {
	f.Helper()
	got := f.run(stdin, line)
	if strings.Contains(got, "error: ") && (len(texts) == 0 || !strings.HasPrefix(texts[0], "error: ")) {
		f.Fatalf("%s: %s", line, got)
	}
	for _, text := range texts {
		if !strings.Contains(got, text) {
			f.Errorf("%s: %q is not in:\n%s", line, text, got)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

//go:build e2e

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

func TestPipelineRerunsInOrder(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.start("top", `{dependsOn: [{name: counts}], inputs: [{uri: "s3://data/counts/"}],
		reducer: {builtin: top, args: {limit: "1"}}, output: {uri: "s3://data/top/"}}`)
	s.put("in/more", "to Be BE\n")
	s.create(s.smallJob("counts", ""))
	check := func(run int64, want string) {
		t.Helper()
		counts := s.succeeded("counts")
		top := s.succeeded("top")
		sameLines(t, s.output("top/"), want)
		if top.Run.Number != run || top.StartTime.Before(counts.CompletionTime) {
			t.Errorf("run %d of top started at %v, and counts finished at %v", top.Run.Number, top.StartTime, counts.CompletionTime)
		}
	}
	check(1, "to\t3\n")
	s.edit("counts", func(spec *v1alpha1.MapReduceJobSpec) { spec.Mapper.Args = map[string]string{"lowercase": "true"} })
	check(2, "be\t4\n")
}

func TestSuspendRedoesNoFinishedMap(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	const maps = 6
	for i := range maps {
		s.put(fmt.Sprint("in/", i), fmt.Sprintln(i))
	}
	// Each map stamps its line with an annotation of its pod. Before the suspension, the fourth never ends.
	s.start("j", `
inputs: [{uri: "s3://data/in/"}]
splitSize: 2
image: `+shellImage+`
mapper: {command: [sh, -c, 'read n; [ "$STAMP$n" != before3 ] || sleep 1000; printf "$n\t$STAMP\n"']}
env: [{name: STAMP, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['stamp']"}}}]
pod: {annotations: {stamp: before}}
map: {slots: 1}
output: {uri: "s3://data/out/"}`)
	s.await("j", "three maps", func(status *v1alpha1.MapReduceJobStatus) bool { return status.Maps.Done == 3 })
	s.edit("j", func(spec *v1alpha1.MapReduceJobSpec) { spec.Suspend = true })
	s.await("j", "suspension", func(status *v1alpha1.MapReduceJobStatus) bool { return status.Phase == job.Suspended })
	eventually(t, "the pods to go", func() bool { return len(s.pods("j", "")) == 0 })

	s.edit("j", func(spec *v1alpha1.MapReduceJobSpec) { spec.Suspend, spec.Pod.Annotations["stamp"] = false, "after" })
	if status := s.succeeded("j"); status.FailedAttempts != 0 || status.Run.Number != 1 {
		t.Errorf("run %d had %d failed attempts", status.Run.Number, status.FailedAttempts)
	}
	sameLines(t, s.output("out/"), "0\tbefore\n1\tbefore\n2\tbefore\n3\tafter\n4\tafter\n5\tafter\n")
}

// The cluster's own operator is stopped meanwhile, since no two may serve one namespace.
func TestHelmInstallConfinedToARestrictedNamespace(t *testing.T) {
	inside, outside := newSandbox(t), newSandbox(t)
	const operator = "kubectl -n " + operatorNamespace + " "
	image := sh(t, operator+"get deployment $1 -o jsonpath='{.spec.template.spec.containers[0].image}'", operatorName)
	t.Cleanup(func() { sh(t, operator+"scale deployment $1 --replicas 1", operatorName) })
	sh(t, operator+"scale deployment $1 --replicas 0; "+operator+"wait pod --all --for delete", operatorName)
	sh(t, `helm install "$1" charts/evenfold -n "$1" --set "image=$2,namespaces={$1},installCRD=false"`, inside.name, image)
	t.Cleanup(func() { sh(t, `helm uninstall "$1" -n "$1" --wait`, inside.name) })

	outside.create(outside.smallJob("j", ""))
	inside.create(inside.smallJob("j", ""))
	inside.smallJobSucceeds("j")
	inside.awaitTidy("j", "j/")
	if status := outside.get("j").Status; status.ObservedGeneration != -1 {
		t.Errorf("a job outside the namespace was seen: %+v", status)
	}
	outside.kubectl("delete", "mrj", "j")
	for namespace, request := range map[string]string{outside.name: "create pods", inside.name: "get secret/s3"} {
		answer := sh(t, `kubectl auth can-i $1 -n "$2" --as "system:serviceaccount:$3:$3" || true`, request, namespace, inside.name)
		if strings.TrimSpace(answer) != "no" {
			t.Errorf("may the operator %s in %s? %s", request, namespace, answer)
		}
	}
}

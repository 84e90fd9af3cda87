package controllers

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// health checks what Flux, through kstatus, and Argo CD, through the shipped script, make of a job.
func (c *cluster) health(name string, flux kstatus.Status, argo string) {
	c.t.Helper()
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))
	must(c.t, kube.Get(c.t.Context(), c.key(name), object))
	result, err := kstatus.Compute(object)
	must(c.t, err)

	// Argo CD leaves most of Lua's libraries closed, so the script gets only the base.
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetTop(0)
	state.SetGlobal("obj", toLua(state, object.Object))
	must(c.t, state.DoFile("../config/argocd/health.lua"))
	if got := state.GetField(state.Get(-1), "status").String(); result.Status != flux || got != argo {
		c.t.Fatalf("kstatus says %s and Argo CD %s, want %s and %s; the status is %v", result.Status, got, flux, argo, object.Object["status"])
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	}
	return table
}

func TestHealthAtEveryStage(t *testing.T) {
	t.Parallel()
	c := newNamespace(t)
	progressing := func() { t.Helper(); c.health("j", kstatus.InProgressStatus, "Progressing") }
	c.apply("j", "")
	progressing()

	c.startOperator()
	c.await("j", "Pending")
	progressing()
	tracker := c.startTracker("j")
	for _, phase := range []job.Phase{job.Mapping, job.Reducing} {
		tracker.reports(job.Progress{Phase: phase})
		c.await("j", string(phase))
		progressing()
	}

	c.edit("j", "{suspend: true}")
	tracker.obeys(protocol.Suspend)
	c.await("j", "Suspended")
	c.health("j", kstatus.InProgressStatus, "Suspended")
	c.edit("j", "{suspend: false}")
	tracker = c.startTracker("j")
	tracker.startsCommit()
	c.await("j", "Committing")
	progressing()
	tracker.succeeds()
	c.health("j", kstatus.CurrentStatus, "Healthy")

	c.edit("j", "{map: {slots: 2}}")
	c.await("j", "Succeeded")
	c.health("j", kstatus.CurrentStatus, "Healthy")

	// The old success does not pass for the new spec's, even before the operator has seen it.
	c.stop()
	c.edit("j", "{runID: again}")
	progressing()
	c.startOperator()
	c.startTracker("j").fails()
	c.health("j", kstatus.FailedStatus, "Degraded")

	c.edit("j", "{runID: third}")
	c.startTracker("j")
	progressing()
	must(t, kube.Delete(t.Context(), c.get("j")))
	c.health("j", kstatus.TerminatingStatus, "Progressing")
}

func TestFinishedStatusIsNeverWrittenAgain(t *testing.T) {
	c := newCluster(t)
	c.apply("good", "")
	c.apply("bad", "")
	c.startTracker("good").succeeds()
	c.startTracker("bad").fails()
	good, bad := c.get("good"), c.get("bad")

	c.stop()
	c.startOperator()
	c.apply("later", "")
	c.startTracker("later").succeeds()
	for _, before := range []*v1alpha1.MapReduceJob{good, bad} {
		if after := c.get(before.Name); after.ResourceVersion != before.ResourceVersion || after.Generation != 1 {
			t.Errorf("%s was written again: %+v", before.Name, after)
		}
	}
}

func TestCleanUpByNewTrackersLeavesAFailedStatusAlone(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	tracker := c.startTracker("j")
	tracker.reports(job.Progress{Phase: job.Failed, Reason: "TaskFailed"})
	before := c.await("j", "TaskFailed").Status
	for range 2 {
		must(t, kube.Delete(t.Context(), tracker.pod))
		tracker = c.startTracker("j")
		tracker.hears("a later epoch", func(r *protocol.SyncRequest) bool { return r.Grant.Epoch > before.Run.Epoch })
	}
	tracker.obeys(protocol.CleanUp)
	c.awaitTidy("j")
	if after := c.get("j").Status; !reflect.DeepEqual(after, before) {
		t.Errorf("the status went from %+v to %+v", before, after)
	}
}

func TestWhichEditsStartANewRun(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{suspend: true}")
	for change, newRun := range map[string]bool{
		`{map: {slots: 3, resources: {limits: {memory: 1Gi}}}, tracker: {nodeSelector: {a: b}}}`: false,
		`{maxAttempts: 2, progressTimeout: 1m, speculation: false, deadline: 1h}`:                false,
		`{pod: {labels: {team: a}}, storage: {locality: {matchLabels: {app: minio}}}}`:           false,
		`{partitioner: {strategy: Range}}`:                                                       false,
		`{mapper: {builtin: words}}`:                                                             true,
		`{output: {uri: "s3://data/other/"}}`:                                                    true,
		`{storage: {secretName: other}}`:                                                         true,
		`{image: other}`:                                                                         true,
		`{env: [{name: A, value: b}]}`:                                                           true,
		`{runID: again}`:                                                                         true,
	} {
		before := c.await("j", "Suspended").Status.Run.ID
		c.edit("j", change)
		if after := c.await("j", "Suspended").Status.Run.ID; (after != before) != newRun {
			t.Errorf("%s turned run %s into %s", change, before, after)
		}
	}
}

// A change to the hash would run every job in every cluster again after an upgrade.
func TestTheHashIsStable(t *testing.T) {
	c := newCluster(t)
	c.apply("j", `{suspend: true, splitSize: 64Mi, mapper: {builtin: words, args: {lowercase: "true"}}, env: [{name: A, value: b}]}`)
	if got, want := c.await("j", "Suspended").Status.Run.Hash, "c3cdd3e5cdfb833354649f77a8c2fada"; got != want {
		t.Errorf("the hash is %s, want %s", got, want)
	}
}

func TestConfigMapFilesAreFrozenAndWatched(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{image: python, mapper: {command: [map.py]}, files: [{name: map.py, configMap: code}]}")
	c.await("j", "WaitingForFile")
	code := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "code"}, Data: map[string]string{"map.py": "one"}}
	c.create(code)
	frozenScript := func(tracker *fakeTracker) string {
		var config corev1.ConfigMap
		must(t, kube.Get(t.Context(), c.key(tracker.pod.Spec.Volumes[0].ConfigMap.Name), &config))
		return string(config.BinaryData[fileEntry(0)])
	}
	first := c.startTracker("j")
	code.Data["unused"] = "anything"
	must(t, kube.Update(t.Context(), code))
	first.succeeds()

	code.Data["map.py"] = "two"
	must(t, kube.Update(t.Context(), code))
	second := c.startTracker("j")
	if got := frozenScript(second); got != "two" {
		t.Errorf("the second run got the script %q", got)
	}
	must(t, kube.Delete(t.Context(), code))
	second.succeeds()
	if run := c.get("j").Status.Run; run.Number != 2 {
		t.Errorf("there were %d runs, want 2", run.Number)
	}
}

func TestPipeline(t *testing.T) {
	c := newCluster(t)
	c.apply("last", "{dependsOn: [{name: middle}]}")
	c.await("last", "WaitingForDependency")
	c.apply("middle", "{dependsOn: [{name: first}]}")
	c.apply("first", "")
	runInOrder := func() {
		t.Helper()
		names := []string{"first", "middle", "last"}
		for i, name := range names {
			tracker := c.startTracker(name)
			for _, later := range names[i+1:] {
				c.await(later, "WaitingForDependency")
				c.awaitPods(later, "", 0)
			}
			tracker.succeeds()
		}
	}
	runInOrder()

	c.edit("first", "{map: {slots: 1}}")
	c.await("first", "Succeeded")
	c.edit("first", "{runID: fails}")
	c.startTracker("first").fails()
	for _, name := range []string{"middle", "last"} {
		c.await(name, "DependencyFailed")
		c.health(name, kstatus.FailedStatus, "Degraded")
	}

	c.edit("first", "{runID: works}")
	runInOrder()

	must(t, kube.Delete(t.Context(), c.get("first")))
	c.edit("middle", "{map: {slots: 1}}")
	for _, name := range []string{"middle", "last"} {
		if run := c.await(name, "Succeeded").Status.Run; run.Number != 2 {
			t.Errorf("%s had %d runs, want 2", name, run.Number)
		}
	}
}

func TestCycle(t *testing.T) {
	c := newCluster(t)
	c.apply("a", "{dependsOn: [{name: b}]}")
	c.apply("b", "{dependsOn: [{name: a}]}")
	c.apply("behind", "{dependsOn: [{name: b}]}")
	if got := c.await("a", "DependencyCycle").Status.Message; got != "dependsOn makes a cycle: a -> b -> a" {
		t.Errorf("the message is %q", got)
	}
	c.await("b", "DependencyCycle")
	c.health("b", kstatus.FailedStatus, "Degraded")
	c.await("behind", "DependencyFailed")

	c.edit("a", "{dependsOn: null}")
	for _, name := range []string{"a", "b", "behind"} {
		c.startTracker(name).succeeds()
	}
}

package controllers

import (
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

func TestProgressBecomesStatusEventsAndMetrics(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	tracker := c.startTracker("j")
	progress := job.Progress{
		Phase: job.Mapping, Maps: job.TaskCounts{Total: 8, Done: 3}, Attempts: 5, FailedAttempts: 1,
		Counters: job.Counters{job.InputBytes: 700},
		Failures: []job.Failure{{Task: "map-00002", Attempt: "a", Reason: "TaskError", Message: "exit status 3"}},
	}
	tracker.reports(progress)
	if got := c.await("j", "Mapping").Status.MapsDone; got != "3/8" {
		t.Errorf("the maps column is %q", got)
	}
	c.awaitEvent("AttemptFailed", "exit status 3")

	progress.Phase, progress.Skew = job.Committing, &job.Skew{LargestInputBytes: 6, MeanInputBytes: 1, Advice: "try Salted"}
	tracker.says(func(r *protocol.SyncReply) { r.Plan, r.Progress = "plan", new(progress) })
	c.awaitEvent("Skewed", "try Salted")
	progress.Phase = job.Succeeded
	tracker.reports(progress)
	c.awaitEvent("Succeeded", "")
	c.awaitTidy("j")

	got := []float64{
		testutil.ToFloat64(attempts.WithLabelValues(c.namespace)),
		testutil.ToFloat64(failedAttempts.WithLabelValues(c.namespace)),
		testutil.ToFloat64(processedBytes.WithLabelValues(c.namespace, "input")),
	}
	if want := []float64{5, 1, 700}; !slices.Equal(got, want) {
		t.Errorf("attempts, failed attempts and bytes are %v, want %v", got, want)
	}
	if !skewRatio.DeleteLabelValues(c.namespace) || !runSeconds.DeleteLabelValues(c.namespace, "Succeeded") {
		t.Error("the run's skew or duration was not observed")
	}
	must(t, testutil.CollectAndCompare(JobsCollector{client.NewNamespacedClient(kube, c.namespace)}, strings.NewReader(
		"# HELP evenfold_jobs Jobs in each phase.\n# TYPE evenfold_jobs gauge\n"+
			`evenfold_jobs{namespace="`+c.namespace+`",phase="Succeeded"} 1`+"\n")))
}

func TestATrackerIsNotTrusted(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{map: {slots: 3, maxMemory: 1Gi}}")
	tracker := c.startTracker("j")
	tracker.wants(protocol.PodDemand{
		Map: protocol.Demand{Pods: 1000, MemoryBytes: 1 << 40}, AvoidNodes: []string{"not a name"}, Remove: []string{string(tracker.pod.UID)},
	})
	tracker.reports(job.Progress{Phase: job.Succeeded, Reason: "not a word", Message: "with no plan"})
	eventually(t, "the message", func() bool { return c.get("j").Status.Message == "with no plan" })
	if phase := c.get("j").Status.Phase; phase != job.Pending {
		t.Errorf("the phase is %s", phase)
	}
	if limit := c.awaitPods("j", protocol.MapRole, 3)[2].Spec.Containers[0].Resources.Limits.Memory(); limit.String() != "1Gi" {
		t.Errorf("a new pod got %v of memory", limit)
	}
	if c.awaitPods("j", protocol.TrackerRole, 1)[0].UID != tracker.pod.UID {
		t.Error("the tracker was replaced")
	}
}

func TestSlotsAndResourcesChangeDuringARun(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{map: {slots: 1}}")
	tracker := c.startTracker("j")
	tracker.wants(protocol.PodDemand{Map: protocol.Demand{Pods: 2}})
	busy := &c.awaitPods("j", protocol.MapRole, 1)[0]
	c.report(busy, "192.0.2.200", running())
	outdated := func(want bool) func(*protocol.SyncRequest) bool {
		return func(r *protocol.SyncRequest) bool {
			return slices.ContainsFunc(r.Pods, func(p protocol.Pod) bool {
				return p.Name == busy.Name && p.State == protocol.PodRunning && p.Outdated == want
			})
		}
	}
	tracker.hears("of the running pod", outdated(false))

	c.edit("j", "{map: {slots: 2, resources: {limits: {memory: 2Gi}}}}")
	tracker.hears("that it is outdated", outdated(true))
	tracker.wants(protocol.PodDemand{Map: protocol.Demand{Pods: 2}, Remove: []string{string(busy.UID)}})
	eventually(t, "two larger pods", func() bool {
		pods := c.pods("j", protocol.MapRole)
		return len(pods) == 2 && !slices.ContainsFunc(pods, func(p corev1.Pod) bool {
			return p.Spec.Containers[0].Resources.Requests.Memory().String() != "2Gi"
		})
	})
	if run := c.await("j", "Pending").Status.Run; run.Number != 1 || run.Epoch != 1 {
		t.Errorf("the run was disturbed: %+v", run)
	}
}

func TestAnEditClearsTheOldRunAwayFirst(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	old := c.startTracker("j")
	c.edit("j", "{runID: second, storage: {secretName: other}}")
	old.hearsOrder(protocol.CleanUp)

	// A replacement tidies up with the old run's credentials, and undoing the edit does not revive the run.
	must(t, kube.Delete(t.Context(), old.pod))
	sweeper := c.startTracker("j")
	if got := sweeper.pod.Spec.Containers[0].EnvFrom[0].SecretRef.Name; got != "s3" {
		t.Errorf("the old run is cleared with the Secret %s", got)
	}
	c.edit("j", "{runID: null, storage: {secretName: s3}}")
	sweeper.obeys(protocol.CleanUp)
	c.startTracker("j")
	if run := c.await("j", "Pending").Status.Run; run.Number != 2 || run.Epoch != 1 {
		t.Errorf("the new run is %+v", run)
	}
	c.awaitPods("j", "", 3)
}

func TestEverythingWaitsForARecordedPlan(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	first := c.startTracker("j")
	first.startsCommit()
	c.edit("j", "{runID: second, suspend: true, deadline: 1s, maxAttempts: 9}")
	first.hears("the new settings", func(r *protocol.SyncRequest) bool { return r.Settings.MaxAttempts == 9 })
	first.hearsOrder(protocol.Proceed)

	must(t, kube.Delete(t.Context(), first.pod))
	second := c.startTracker("j")
	second.hears("the inherited plan", func(r *protocol.SyncRequest) bool {
		return r.Grant == job.Grant{Epoch: 2, Tracker: second.id, Plan: "plan"} && r.Order == protocol.Proceed
	})
	if j := c.get("j"); j.Status.ObservedGeneration == j.Generation {
		t.Error("the old run's outcome would pass for the new spec's")
	}
	second.reports(job.Progress{Phase: job.Succeeded})
	if run := c.await("j", "Suspended").Status.Run; run.Number != 2 {
		t.Errorf("the run after the commit is %+v", run)
	}
	c.awaitEvent("Succeeded", "")
}

func TestForegroundDeletionStillTidiesUp(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	tracker := c.startTracker("j")
	must(t, kube.Delete(t.Context(), c.get("j"), client.PropagationPolicy(metav1.DeletePropagationForeground)))
	tracker.hearsOrder(protocol.CleanUp)
	must(t, kube.Delete(t.Context(), tracker.pod)) // As the garbage collector would.
	sweeper := c.startTracker("j")
	if owner := sweeper.pod.OwnerReferences[0]; owner.Kind != "ConfigMap" {
		t.Errorf("the collector would take this tracker too: its owner is %+v", owner)
	}
	sweeper.obeys(protocol.CleanUp)
	c.awaitTidy("j")
}

func TestTheFinalizerNeverBlocksANamespace(t *testing.T) {
	c := newCluster(t)
	c.apply("mapping", "")
	c.apply("committing", "")
	c.startTracker("mapping")
	c.startTracker("committing").startsCommit()
	must(t, kube.Delete(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}}))
	for _, name := range []string{"mapping", "committing"} {
		must(t, kube.Delete(t.Context(), c.get(name)))
	}
	eventually(t, "admission to notice", func() bool {
		probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: "probe"}}
		return kube.Create(t.Context(), probe, client.DryRunAll) != nil
	})
	must(t, kube.DeleteAllOf(t.Context(), &corev1.Pod{}, client.InNamespace(c.namespace)))
	c.awaitTidy("mapping")
	c.awaitTidy("committing")
}

func TestDeletingAJobThatNeverStarted(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	c.awaitPods("j", "", 3)
	must(t, kube.Delete(t.Context(), c.get("j")))
	c.awaitTidy("j")
}

func TestDeadline(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	tracker := c.startTracker("j")
	c.edit("j", "{deadline: 2s}")
	c.await("j", "DeadlineExceeded")
	tracker.obeys(protocol.CleanUp)
	c.awaitTidy("j")
}

func TestANewOperatorPicksUp(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	tracker := c.startTracker("j")
	tracker.wants(protocol.PodDemand{Map: protocol.Demand{Pods: 4}})
	before := c.awaitPods("j", "", 6)

	c.stop()
	tracker.reports(job.Progress{Phase: job.Mapping})
	c.startOperator()
	if epoch := c.await("j", "Mapping").Status.Run.Epoch; epoch != 1 {
		t.Errorf("the epoch is %d", epoch)
	}
	if after := c.pods("j", ""); !slices.EqualFunc(before, after, func(a, b corev1.Pod) bool { return a.UID == b.UID }) {
		t.Errorf("%d pods became %d others", len(before), len(after))
	}
}

func TestATrackerOutOfMemoryGetsMoreUntilTheJobFails(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{tracker: {resources: {limits: {memory: 100Mi}}, maxMemory: 300Mi}}")
	for _, want := range []string{"100Mi", "200Mi", "300Mi", "300Mi"} {
		pod := c.newTrackerPod("j")
		if got := pod.Spec.Containers[0].Resources.Limits.Memory().String(); got != want {
			t.Fatalf("the tracker got %s, want %s", got, want)
		}
		c.report(pod, "", corev1.ContainerStatus{State: corev1.ContainerState{
			Terminated: &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "OOMKilled"},
		}})
	}
	if message := c.await("j", "TrackerCrashed").Status.Message; !strings.Contains(message, "tracker.maxMemory") {
		t.Errorf("the message is %q", message)
	}
	c.awaitTidy("j")
}

func TestAnImageWithNoEntryPointIsNamedAsTheCause(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "{image: mine, mapper: {function: words}}")
	for range maxTrackerCrashes {
		pod := c.newTrackerPod("j")
		c.bind(pod, "a-node")
		c.report(pod, "", corev1.ContainerStatus{RestartCount: 1, State: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
			ExitCode: 128, Reason: "StartError", Message: `exec: "tracker": executable file not found in $PATH`,
		}}})
	}
	if message := c.await("j", "TrackerCrashed").Status.Message; !strings.Contains(message, "an entry point that calls mr.Main") {
		t.Errorf("the message is %q", message)
	}
}

func TestAnUnreachableTrackerIsShown(t *testing.T) {
	c := newCluster(t)
	c.apply("j", "")
	for _, pod := range c.awaitPods("j", "", 3) {
		c.report(&pod, "192.0.2.99", running())
	}
	if message := c.await("j", "TrackerUnreachable").Status.Message; !strings.Contains(message, "connection refused") {
		t.Errorf("the message is %q", message)
	}
}

func TestRefusedRuns(t *testing.T) {
	c := newCluster(t)
	for i, test := range []struct{ spec, reason, text string }{
		{`{pod: {labels: {team: "not a value"}}}`, "PodRejected", "metadata.labels"},
		{`{pod: {securityContext: {runAsUser: 0}}}`, "PodRejected", "PodSecurity"},
		{`{files: [{name: big, content: ` + strings.Repeat("x", 1<<20) + `}]}`, "InvalidSpec", "exceed 1 MiB"},
	} {
		name := string(rune('a' + i))
		c.apply(name, test.spec)
		if message := c.await(name, test.reason).Status.Message; !strings.Contains(message, test.text) {
			t.Errorf("the message is %q, want %q in it", message, test.text)
		}
	}
	c.edit("a", "{pod: null}")
	c.startTracker("a").succeeds()
}

func TestNamesOfAnyLength(t *testing.T) {
	c := newCluster(t)
	stem := strings.Repeat("a.b-c", 50)
	for _, name := range []string{stem + "one", stem + "two", "1"} {
		c.apply(name, "")
		c.startTracker(name)
		c.awaitPods(name, "", 3)
	}
}

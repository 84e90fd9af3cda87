//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// faults holds what the tests of faults share.
type faults struct {
	want           result
	bystanderImage string
}

func TestFaults(t *testing.T) {
	f := faults{want: undisturbed(t), bystanderImage: goImage(t, "./test/e2e/bystander")}
	t.Run("operator killed and store restarted", f.operatorAndStore)
	t.Run("node powered off", f.nodeLost)
	for name, test := range map[string]func(*sandbox){
		"worker killed and evicted":       f.workerKilled,
		"tracker killed while mapping":    f.trackerKilled,
		"tracker killed while committing": f.commitInterrupted,
		"out of memory":                   f.outOfMemory,
		"hung command":                    f.hungCommand,
		"straggler":                       f.straggler,
		"random keys":                     f.randomKeys,
		"job deleted":                     f.jobDeleted,
		"stranger":                        f.stranger,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newSandbox(t))
		})
	}
}

func (f faults) workerKilled(s *sandbox) {
	pod := s.startHeld(s.newVictim("await last"))
	crashed := s.crash(pod)
	s.awaitLog(pod.Name, "waiting for last")
	must(s.t, kube.SubResource("eviction").Create(s.t.Context(), &pod, &policyv1.Eviction{}))
	s.await(victim, "a fifth attempt", func(status *v1alpha1.MapReduceJobStatus) bool { return status.Attempts == 5 })
	s.open("last")
	s.endsAs(f.want, 1)
	attempts := s.attemptsAt(lastMap)
	if len(attempts) != 3 || attempts[0].Reason != protocol.Crashed || attempts[1].Outcome != job.AttemptLost {
		s.t.Fatalf("want a crash, a loss and a win, got %+v", attempts)
	}
	s.t.Logf("work resumed after %.1f s", attempts[1].Start.Sub(crashed).Seconds())
}

// awaitSnapshot waits until a successor would know of the finished maps.
func (s *sandbox) awaitSnapshot() {
	eventually(s.t, "the history of two maps", func() bool {
		return slices.Contains(s.list("out/"), "out/"+job.HistoryFile) && len(s.attemptsAt("map-00001")) > 0
	})
}

func (f faults) trackerKilled(s *sandbox) {
	s.startHeld(s.newVictim("await last"))
	s.awaitSnapshot()
	crashed := s.crash(s.pods(victim, "tracker")[0])
	s.open("last")
	if status := s.endsAs(f.want, 0); status.Run.Epoch != 2 {
		s.t.Errorf("the epoch is %d, want 2", status.Run.Epoch)
	}
	if first := s.attemptsAt("map-00000"); len(first) != 1 || first[0].End.After(crashed) {
		s.t.Errorf("a finished map was redone: %+v", first)
	}
	s.logRecovery(crashed)
}

func (f faults) commitInterrupted(s *sandbox) {
	j := s.newVictim("true")
	j.Spec.Storage.Endpoint, j.Spec.Output.Overwrite = "http://"+s.startBystander(f.bystanderImage)+":9000", true
	for _, old := range []string{"part-00000", "part-00001", "part-00002", job.SuccessFile} {
		s.put("out/"+old, "an earlier output\n")
	}
	s.create(j)
	s.awaitLog("bystander", "holding the commit")
	if slices.Contains(s.list("out/"), "out/"+job.SuccessFile) {
		s.t.Error("_SUCCESS stands beside half a commit")
	}
	killed := time.Now()
	must(s.t, kube.Delete(s.t.Context(), &s.pods(victim, "tracker")[0], client.GracePeriodSeconds(0)))
	status := s.endsAs(f.want, 0)
	s.t.Logf("the commit was finished after %.1f s", time.Since(killed).Seconds())
	if tasks := int64(status.Maps.Total + status.Reduces.Total); status.Run.Epoch != 2 || status.Attempts != tasks {
		s.t.Errorf("epoch %d finished after %d attempts, want epoch 2 and %d", status.Run.Epoch, status.Attempts, tasks)
	}
}

func (f faults) outOfMemory(s *sandbox) {
	j := s.newVictim("dd if=/dev/zero of=/dev/null bs=170M count=1 || exit")
	j.Spec.Map.Resources.Limits = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("128Mi")}
	j.Spec.Map.MaxMemory = new(resource.MustParse("1Gi"))
	s.create(j)
	if failure := s.endsAs(f.want, 1).Failures[0]; failure.Reason != protocol.OutOfMemory || !strings.Contains(failure.Message, "now get 256 MiB") {
		s.t.Errorf("the status does not explain the failure: %+v", failure)
	}
}

// hangOnce makes the attempts that start before the gate "last" is open hang.
const hangOnce = `is_open last || { echo waiting for last >&2; sleep 1000 & sleep 1000; }`

func (f faults) hungCommand(s *sandbox) {
	j := s.newVictim(hangOnce)
	j.Spec.ProgressTimeout = job.Duration(10 * time.Second)
	s.startHeld(j)
	s.open("last")
	if failure := s.endsAs(f.want, 1).Failures[0]; failure.Reason != protocol.NoProgress {
		s.t.Errorf("the status does not explain the failure: %+v", failure)
	}
}

func (f faults) straggler(s *sandbox) {
	j := s.newVictim(hangOnce)
	s.startHeld(j)
	s.open("last")
	s.edit(victim, func(spec *v1alpha1.MapReduceJobSpec) { spec.Map.Slots, spec.Speculation = 2, new(true) })
	s.endsAs(f.want, 0)
	if attempts := s.attemptsAt(lastMap); !slices.ContainsFunc(attempts, func(a job.Attempt) bool { return a.Speculative && a.Outcome == job.AttemptWon }) {
		s.t.Errorf("no second attempt won: %+v", attempts)
	}
}

// The last map fails after it has written its output, and the tracker and the
// reducer die when one part is done.
func (f faults) randomKeys(s *sandbox) {
	j := s.newVictim(`mkdir /state/failed && { awk "$PROGRAM"; exit 1; }`)
	j.Spec.Env[2].Value = `BEGIN {"od -An -N3 -tu4 /dev/urandom" | getline seed; srand(seed + 0)} {print int(rand() * 1000) "\t" $0}`
	j.Spec.Pod.Volumes, j.Spec.Pod.VolumeMounts = []corev1.Volume{{Name: "state"}}, []corev1.VolumeMount{{Name: "state", MountPath: "/state"}}
	j.Spec.Reducer = job.Reducer{Step: job.Step{Command: []string{"sh", "-c", `cut -f2
		mkdir /state/first 2>/dev/null || until wget -q -O /dev/null "$GATES/last"; do sleep 0.3; done`}}}
	s.create(j)
	s.await(victim, "one part", func(status *v1alpha1.MapReduceJobStatus) bool { return status.Reduces.Done == 1 })
	for _, pod := range s.pods(victim, "") {
		must(s.t, client.IgnoreNotFound(kube.Delete(s.t.Context(), &pod, client.GracePeriodSeconds(0))))
	}
	s.open("last")
	if status := s.succeeded(victim); status.FailedAttempts == 0 || status.Run.Epoch < 2 {
		s.t.Errorf("nothing was retried: %+v", status)
	}
	var want strings.Builder
	for _, file := range victimFiles {
		want.WriteString(victimText(file))
	}
	sorted := func(text string) string { return strings.Join(slices.Sorted(strings.Lines(text)), "") }
	sameLines(s.t, sorted(s.output("out/")), sorted(want.String()))
	s.expectCleanStore()
}

func (f faults) jobDeleted(s *sandbox) {
	j := s.newVictim("await last")
	j.Spec.Reducer, j.Spec.Reducers = job.Reducer{}, new(int32(0))
	s.startHeld(j)
	if open := s.openUploads(); open != len(victimFiles) || len(s.list("out/part-")) > 0 {
		s.t.Fatalf("want each part in an open upload, got %d uploads and %q", open, s.list("out/part-"))
	}
	must(s.t, kube.Delete(s.t.Context(), j))
	eventually(s.t, "the job to go", func() bool { return apierrors.IsNotFound(kube.Get(s.t.Context(), s.key(victim), j)) })
	s.expectCleanStore()
	s.awaitTidy(victim, "out/")
}

func (f faults) stranger(s *sandbox) {
	bystander := s.startBystander(f.bystanderImage)
	pod := s.startHeld(s.newVictim("await last"))
	address := func(ip string) string { return fmt.Sprint(ip, ":", protocol.TrackerPort) }
	answer := s.kubectl("exec", "bystander", "--", "/main", "ask", address(s.pods(victim, "tracker")[0].Status.PodIP))
	if !strings.HasPrefix(answer, "refused") {
		s.t.Errorf("the tracker %s", answer)
	}
	s.awaitLog(s.pods(victim, "tracker")[0].Name, "does not hold this run's key")

	// As if the bystander had been given the address of a tracker that is gone.
	j := s.get(victim)
	misleading := protocol.Scratch(fmt.Sprintf("out/_scratch/%s/%s/", j.UID, j.Status.Run.ID)).Tracker(99, address(bystander))
	s.put(misleading, "")
	s.expectNoCredentialShown()
	s.crash(pod)
	s.awaitLog("bystander", "bad certificate")
	must(s.t, s3.RemoveObject(s.t.Context(), s.name, misleading, minio.RemoveObjectOptions{}))
	s.open("last")
	s.endsAs(f.want, 1)
	if log := s.kubectl("logs", "bystander"); strings.Contains(log, "a worker spoke to me") {
		s.t.Error(log)
	}
	s.expectNoCredentialShown()
}

func (s *sandbox) expectNoCredentialShown() {
	shown := s.read("out/"+job.OwnerFile) + sh(s.t, `kubectl -n "$1" get mrj,pods,configmaps,events -o yaml
		kubectl -n "$1" logs -l evenfold.dev/job --all-containers --tail -1 --ignore-errors || true
		kubectl -n "$2" logs "deployment/$3"`, s.name, operatorNamespace, operatorName)
	var secrets corev1.SecretList
	must(s.t, kube.List(s.t.Context(), &secrets, client.InNamespace(s.name)))
	for _, secret := range secrets.Items {
		for key, value := range secret.Data {
			// The key's id is no secret, and may be a word such as minio.
			if key != "AWS_ACCESS_KEY_ID" && strings.Contains(shown, string(value)) {
				s.t.Errorf("%s of the Secret %s is shown", key, secret.Name)
			}
		}
	}
}

func (f faults) operatorAndStore(t *testing.T) {
	s := newSandbox(t)
	pod := s.startHeld(s.newVictim("await last; echo passed the gate >&2; sleep 2"))
	var operators corev1.PodList
	must(t, kube.List(t.Context(), &operators, client.InNamespace(operatorNamespace)))
	s.crash(operators.Items[0])
	// It now waits out its own leader lease, while the map goes on and meets a store that is down.
	s.open("last")
	s.awaitLog(pod.Name, "passed the gate")
	sh(t, env("E2E_RESTART_STORE"))
	if status := s.succeeded(victim); status.Run.Epoch != 1 || len(s.podsEver(victim, "")) != 3 {
		t.Errorf("the job had %d trackers and %d pods, want 1 and 3", status.Run.Epoch, len(s.podsEver(victim, "")))
	}
	s.endsAs(f.want, 0)
}

// One job loses only its workers with the node, and the other its tracker too.
func (f faults) nodeLost(t *testing.T) {
	spare := env("E2E_SPARE_NODE")
	var nodes corev1.NodeList
	must(t, kube.List(t.Context(), &nodes))
	safe := nodes.Items[slices.IndexFunc(nodes.Items, func(n corev1.Node) bool { return n.Name != spare })].Name
	jobs := []*sandbox{newSandbox(t), newSandbox(t)}
	jobs[0].startOn(spare, map[string]string{corev1.LabelHostname: safe})
	jobs[1].startOn(spare, nil)
	jobs[1].awaitSnapshot()
	if node := jobs[1].pods(victim, "tracker")[0].Spec.NodeName; node != spare {
		t.Fatalf("the tracker is on %s, not on %s", node, spare)
	}
	lost := time.Now()
	sh(t, env("E2E_NODE_OFF"))
	defer func() {
		sh(t, env("E2E_NODE_ON"))
		for _, s := range jobs {
			s.awaitTidy(victim, "out/")
		}
		jobs[0].kubectl("wait", "--for", "condition=Ready", "--timeout", patience.String(), "node", spare)
	}()
	for _, s := range jobs {
		s.open("last")
	}
	for _, s := range jobs {
		s.endsAs(f.want, 0)
		if first := s.attemptsAt("map-00000"); len(first) != 1 || first[0].Node != spare {
			t.Errorf("a map that had finished on the lost node was redone: %+v", first)
		}
		s.logRecovery(lost)
	}
}

// startOn starts a held victim whose pods prefer a node, but can do without it.
func (s *sandbox) startOn(node string, trackerSelector map[string]string) {
	j := s.newVictim("await last")
	j.Spec.Tracker.NodeSelector = trackerSelector
	j.Spec.Pod.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: 1, Preference: corev1.NodeSelectorTerm{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node}}},
		}}},
	}}
	if pod := s.startHeld(j); pod.Spec.NodeName != node {
		s.t.Fatalf("the map pod is on %s, not on %s", pod.Spec.NodeName, node)
	}
}

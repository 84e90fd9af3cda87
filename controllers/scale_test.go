package controllers

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// BenchmarkThousandJobs submits 1,000 jobs to the real manager program. It
// reports the time from the first submission until each job has its tracker,
// map and reduce pod, and the manager's peak memory and CPU time (on Linux).
func BenchmarkThousandJobs(b *testing.B) {
	const jobs, submitters = 1000, 4
	dir := b.TempDir()
	program, kubeconfig := filepath.Join(dir, "manager"), filepath.Join(dir, "kubeconfig")
	must(b, exec.Command("go", "build", "-o", program, "../cmd/manager").Run())
	config, err := operator.KubeConfig()
	must(b, err)
	must(b, os.WriteFile(kubeconfig, config, 0o600))

	for range b.N {
		c := newNamespace(b)
		manager := exec.CommandContext(b.Context(), program, "--kubeconfig", kubeconfig, "--watch", c.namespace,
			"--worker-image", "worker:1", "--metrics-address", "0", "--probe-address", "0")
		must(b, manager.Start())
		c.apply("first", "{suspend: true}")
		eventually(b, "the manager", func() bool { return c.get("first").Status.Phase != "" })
		pods, err := kube.Watch(b.Context(), &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "PodList"}},
			client.InNamespace(c.namespace), client.MatchingLabels{v1alpha1.RoleLabel: "reduce"},
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}})
		must(b, err)

		start := time.Now()
		var work errgroup.Group
		work.SetLimit(1 + submitters)
		work.Go(func() error {
			for range jobs {
				if change := <-pods.ResultChan(); change.Type != watch.Added {
					return fmt.Errorf("the watch on pods reported %+v", change)
				}
			}
			return nil
		})
		for i := range jobs {
			j := manifest(b, fmt.Sprint("job-", i), "")
			j.SetNamespace(c.namespace)
			work.Go(func() error { return kube.Create(b.Context(), j) })
		}
		must(b, work.Wait())
		b.ReportMetric(time.Since(start).Seconds(), "s")
		pods.Stop()

		must(b, manager.Process.Signal(syscall.SIGTERM))
		must(b, manager.Wait())
		b.ReportMetric(float64(manager.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024, "peak-MiB")
		b.ReportMetric((manager.ProcessState.UserTime() + manager.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(0, "ns/op")
	}
}

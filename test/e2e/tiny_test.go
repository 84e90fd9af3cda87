//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/api/v1alpha1"
)

// BenchmarkTinyJob runs a tiny word count and a batch Job of one empty pod in
// turn, and reports the median time of each from creation to Complete.
func BenchmarkTinyJob(b *testing.B) {
	s := newSandbox(b)
	timed := func(object client.Object, list client.ObjectList, complete func(any) bool) float64 {
		changes := s.watch(list, client.MatchingFields{"metadata.name": object.GetName()})
		defer changes.Stop()
		start := time.Now()
		s.create(object)
		for change := range changes.ResultChan() {
			if complete(change.Object) {
				return time.Since(start).Seconds()
			}
		}
		b.Fatal("the watch ended")
		return 0
	}
	var empty, tiny []float64
	for b.Loop() {
		name := fmt.Sprint("j", len(tiny))
		pod := restricted(name, corev1.PodSpec{
			RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{{Image: shellImage, Command: []string{"true"}}},
		})
		empty = append(empty, timed(
			&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: batchv1.JobSpec{Template: corev1.PodTemplateSpec{Spec: pod}}},
			&batchv1.JobList{}, func(j any) bool { return j.(*batchv1.Job).Status.CompletionTime != nil }))
		tiny = append(tiny, timed(s.smallJob(name, ""), &v1alpha1.MapReduceJobList{}, func(j any) bool {
			return meta.IsStatusConditionTrue(j.(*v1alpha1.MapReduceJob).Status.Conditions, v1alpha1.Complete)
		}))
		s.smallJobSucceeds(name)
		s.awaitTidy(name, name+"/")
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.Logf("empty %.2f, tiny %.2f", empty, tiny)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(empty), "empty-s")
	b.ReportMetric(median(tiny), "tiny-s")
	b.ReportMetric(median(tiny)/median(empty), "ratio")
}

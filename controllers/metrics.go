package controllers

import (
	"cmp"
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
)

// No metric is labelled with a job's name, so their number does not grow with the jobs.
var (
	factory = promauto.With(metrics.Registry)

	runSeconds = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "evenfold_run_duration_seconds", Help: "Time from a run's start to its outcome.",
		Buckets: prometheus.ExponentialBuckets(1, 3, 11),
	}, []string{"namespace", "phase"})
	attempts = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "evenfold_attempts_total", Help: "Task attempts started.",
	}, []string{"namespace"})
	failedAttempts = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "evenfold_failed_attempts_total", Help: "Task attempts charged against maxAttempts.",
	}, []string{"namespace"})
	processedBytes = factory.NewCounterVec(prometheus.CounterOpts{
		Name: "evenfold_bytes_total", Help: "Bytes of input read and of map output shuffled by finished tasks.",
	}, []string{"namespace", "stage"})
	skewRatio = factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "evenfold_skew_ratio", Help: "The largest reducer's input over the mean, for each successful run.",
		Buckets: []float64{1.1, 1.25, 1.5, 2, 4, 8, 16, 64},
	}, []string{"namespace"})

	jobsDescription = prometheus.NewDesc("evenfold_jobs", "Jobs in each phase.", []string{"namespace", "phase"}, nil)
)

// recordMetrics counts what happened between two stored statuses.
func recordMetrics(namespace string, old, status *v1alpha1.MapReduceJobStatus) {
	old = sameRun(old, status)
	// A tracker that resumes from a snapshot may report less than its predecessor.
	grow := func(counter prometheus.Counter, from, to int64) { counter.Add(max(float64(to)-float64(from), 0)) }
	grow(attempts.WithLabelValues(namespace), old.Attempts, status.Attempts)
	grow(failedAttempts.WithLabelValues(namespace), old.FailedAttempts, status.FailedAttempts)
	grow(processedBytes.WithLabelValues(namespace, "input"), old.Counters[job.InputBytes], status.Counters[job.InputBytes])
	grow(processedBytes.WithLabelValues(namespace, "shuffle"), old.Counters[job.ShuffleBytes], status.Counters[job.ShuffleBytes])
	if old.Phase.Finished() || !status.Phase.Finished() {
		return
	}
	runSeconds.WithLabelValues(namespace, string(status.Phase)).Observe(status.CompletionTime.Sub(status.StartTime.Time).Seconds())
	if skew := status.Skew; skew != nil && skew.MeanInputBytes > 0 && status.Phase == job.Succeeded {
		skewRatio.WithLabelValues(namespace).Observe(float64(skew.LargestInputBytes) / float64(skew.MeanInputBytes))
	}
}

// JobsCollector counts the jobs in a cache at each scrape.
type JobsCollector struct{ Cache client.Reader }

// Describe implements prometheus.Collector.
func (JobsCollector) Describe(descriptions chan<- *prometheus.Desc) { descriptions <- jobsDescription }

// Collect implements prometheus.Collector.
func (c JobsCollector) Collect(samples chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var list v1alpha1.MapReduceJobList
	if err := c.Cache.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
		samples <- prometheus.NewInvalidMetric(jobsDescription, err)
		return
	}
	counts := map[[2]string]float64{}
	for i := range list.Items {
		j := &list.Items[i]
		counts[[2]string{j.Namespace, string(cmp.Or(j.Status.Phase, job.Pending))}]++
	}
	for labels, n := range counts {
		samples <- prometheus.MustNewConstMetric(jobsDescription, prometheus.GaugeValue, n, labels[:]...)
	}
}

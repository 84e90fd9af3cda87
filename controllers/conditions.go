package controllers

import (
	"cmp"
	"fmt"
	"regexp"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// validReason matches what a condition accepts. A tracker's word may be anything.
var validReason = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*$`)

// describe derives the conditions and the printer columns from the rest of the status.
func describe(status *v1alpha1.MapReduceJobStatus, waiting *obstacle) {
	if status.Run.ID == "" {
		return
	}
	phase := status.Phase
	stalled := phase == job.Failed
	if waiting != nil && !phase.Finished() {
		status.Reason, status.Message, stalled = waiting.reason, protocol.Shorten(waiting.message, protocol.MaxMessage), waiting.stalled
	}
	status.MapsDone, status.ReducesDone = fraction(status.Maps), fraction(status.Reduces)

	reason, message := string(phase), cmp.Or(status.Message, summary(status))
	if validReason.MatchString(status.Reason) {
		reason = status.Reason
	}
	for _, c := range []struct {
		kind  string
		holds bool
	}{
		{v1alpha1.Ready, phase == job.Succeeded},
		{v1alpha1.Reconciling, !phase.Finished() && phase != job.Suspended && !stalled},
		{v1alpha1.Stalled, stalled},
		{v1alpha1.Complete, phase == job.Succeeded},
		{v1alpha1.Failed, phase == job.Failed},
	} {
		condition := metav1.Condition{
			Type: c.kind, Status: metav1.ConditionFalse, Reason: string(phase), ObservedGeneration: max(status.ObservedGeneration, 0),
		}
		if c.holds {
			condition.Status = metav1.ConditionTrue
		}
		if c.holds || c.kind == v1alpha1.Ready {
			condition.Reason, condition.Message = reason, message
		}
		meta.SetStatusCondition(&status.Conditions, condition)
	}
}

func fraction(tasks job.TaskCounts) string {
	if tasks.Total == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d", tasks.Done, tasks.Total)
}

func summary(status *v1alpha1.MapReduceJobStatus) string {
	switch status.Phase {
	case job.Pending:
		return "starting the job's pods"
	case job.Mapping:
		return fmt.Sprintf("%d of %d map tasks are done", status.Maps.Done, status.Maps.Total)
	case job.Reducing:
		return fmt.Sprintf("%d of %d reduce tasks are done", status.Reduces.Done, status.Reduces.Total)
	case job.Committing:
		return "publishing the output"
	case job.Succeeded:
		return fmt.Sprintf("read %d records and wrote %d", status.Counters[job.InputRecords], status.Counters[job.OutputRecords])
	case job.Suspended:
		return "spec.suspend is set; finished tasks are kept"
	}
	return ""
}

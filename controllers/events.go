package controllers

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// maxEventNote is the API server's limit.
const maxEventNote = 1024

type event struct{ kind, reason, note string }

// eventsBetween returns the events that a change of status deserves.
func eventsBetween(old, status *v1alpha1.MapReduceJobStatus) (events []event) {
	add := func(kind, reason, note string) { events = append(events, event{kind, reason, note}) }
	old = sameRun(old, status)
	if old.StartTime == nil && status.StartTime != nil {
		add(corev1.EventTypeNormal, "Started", "started run "+status.Run.ID)
	}
	for _, f := range status.Failures {
		if !slices.ContainsFunc(old.Failures, func(seen job.Failure) bool { return seen.Attempt == f.Attempt }) {
			add(corev1.EventTypeWarning, "AttemptFailed", fmt.Sprintf("%s failed in pod %s: %s: %s", f.Task, f.Pod, f.Reason, f.Message))
		}
	}
	if old.Skew == nil && status.Skew != nil && status.Skew.Advice != "" {
		add(corev1.EventTypeWarning, "Skewed", status.Skew.Advice)
	}
	switch {
	case status.Phase == job.Failed && old.Phase != job.Failed:
		add(corev1.EventTypeWarning, string(job.Failed), status.Reason+": "+status.Message)
	case status.Phase != old.Phase && status.Phase != job.Pending:
		add(corev1.EventTypeNormal, string(status.Phase), summary(status))
	}
	if !status.Phase.Finished() && status.Reason != old.Reason && validReason.MatchString(status.Reason) {
		kind := corev1.EventTypeWarning
		if status.StartTime == nil || status.Run.Superseded {
			kind = corev1.EventTypeNormal
		}
		add(kind, status.Reason, status.Message)
	}
	return events
}

// sameRun returns old, or a blank status if that was another run's.
func sameRun(old, status *v1alpha1.MapReduceJobStatus) *v1alpha1.MapReduceJobStatus {
	if old.Run.ID != status.Run.ID {
		return &v1alpha1.MapReduceJobStatus{}
	}
	return old
}

func (p *pass) emit(e event) {
	p.events.Eventf(p.job, nil, e.kind, e.reason, "Run", "%s", protocol.Shorten(e.note, maxEventNote))
}

func (p *pass) warn(reason, format string, args ...any) {
	p.emit(event{corev1.EventTypeWarning, reason, fmt.Sprintf(format, args...)})
}

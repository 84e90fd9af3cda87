package controllers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// placingPatience and startingPatience are how long a pod may take before the conditions mention it.
	placingPatience  = 5 * time.Second
	startingPatience = 20 * time.Second
	// kubeletPatience is how long a node may take to notice a pod before it is taken for dead.
	kubeletPatience = 20 * time.Second
)

// runPod is a pod of the current run, and what the operator makes of it.
type runPod struct {
	protocol.Pod
	// object belongs to the cache.
	object *corev1.Pod
	// deleted says that the pod is on its way out.
	deleted bool
	// ignored says that the pod's node has never reported on it.
	ignored bool
}

func (p *runPod) live() bool { return p.State != protocol.PodDisrupted }

func (p *runPod) markDeleted() { p.deleted, p.State = true, protocol.PodDisrupted }

// observe judges a pod by Evenfold's own container, whatever sidecars it was given.
func observe(pod *corev1.Pod, now time.Time) runPod {
	p := runPod{object: pod, Pod: protocol.Pod{
		UID: string(pod.UID), Name: pod.Name, Role: protocol.Role(pod.Labels[v1alpha1.RoleLabel]),
		Node: pod.Spec.NodeName, State: protocol.PodStarting,
	}}
	for _, container := range pod.Spec.Containers {
		if container.Name == v1alpha1.Container {
			p.MemoryBytes = container.Resources.Limits.Memory().Value()
		}
	}
	own := ownStatus(pod)
	p.Exits = int(own.RestartCount)
	exit := cmp.Or(own.State.Terminated, own.LastTerminationState.Terminated)
	if exit != nil {
		p.LastExit = protocol.Exit{Code: exit.ExitCode, OOM: exit.Reason == "OOMKilled", Message: protocol.Shorten(exit.Message, protocol.MaxMessage)}
	}
	scheduled := condition(pod, corev1.PodScheduled)
	switch {
	case own.State.Running != nil:
		p.State = protocol.PodRunning
	case exit != nil:
		p.State = protocol.PodDown
		p.Exits++
	case p.Node == "" && scheduled.Status == corev1.ConditionFalse:
		p.State = protocol.PodUnplaced
	case p.Node != "" && pod.Status.StartTime == nil && scheduled.Status == corev1.ConditionTrue:
		p.ignored = now.Sub(scheduled.LastTransitionTime.Time) > kubeletPatience
	}
	if pod.DeletionTimestamp != nil {
		p.markDeleted()
	}
	if p.ignored || disruptedFromOutside(pod) || pod.Status.Phase == corev1.PodSucceeded {
		p.State = protocol.PodDisrupted
	}
	return p
}

func disruptedFromOutside(pod *corev1.Pod) bool {
	const kueuePreemption = "TerminationTarget"
	return pod.Status.Phase == corev1.PodFailed ||
		condition(pod, corev1.DisruptionTarget).Status == corev1.ConditionTrue ||
		condition(pod, kueuePreemption).Status == corev1.ConditionTrue
}

func ownStatus(pod *corev1.Pod) (own corev1.ContainerStatus) {
	for _, status := range pod.Status.ContainerStatuses {
		if status.Name == v1alpha1.Container {
			own = status
		}
	}
	return own
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) (found corev1.PodCondition) {
	for _, c := range pod.Status.Conditions {
		if c.Type == kind {
			found = c
		}
	}
	return found
}

// trouble says why a pod is not starting, or returns nil if it is or may yet be.
func (p *runPod) trouble(now time.Time) *obstacle {
	if p.State != protocol.PodStarting && p.State != protocol.PodUnplaced {
		return nil
	}
	because := func(reason, detail string) *obstacle {
		return &obstacle{reason: reason, message: strings.TrimSuffix(fmt.Sprintf("pod %s cannot start: %s: %s", p.Name, reason, detail), ": ")}
	}
	age := now.Sub(p.object.CreationTimestamp.Time)
	if p.Node == "" {
		if scheduled := condition(p.object, corev1.PodScheduled); age > placingPatience {
			return because(cmp.Or(scheduled.Reason, "Unschedulable"), cmp.Or(scheduled.Message, "no scheduler has placed it"))
		}
		return nil
	}
	if w := p.complaint(); w != nil {
		return because(w.Reason, w.Message)
	}
	if age > startingPatience {
		return &obstacle{reason: "PodStarting", message: fmt.Sprintf(
			"pod %[1]s is slow to start, perhaps pulling its image or mounting a volume: see kubectl describe pod %[1]s", p.Name)}
	}
	return nil
}

// complaint returns the kubelet's reason for not starting a container, if it has given one.
func (p *runPod) complaint() *corev1.ContainerStateWaiting {
	for _, container := range slices.Concat(p.object.Status.InitContainerStatuses, p.object.Status.ContainerStatuses) {
		if w := container.State.Waiting; w != nil && w.Reason != "" && w.Reason != "ContainerCreating" && w.Reason != "PodInitializing" {
			return w
		}
	}
	return nil
}

// awaitsNodeSince returns since when it has been up to the node to start or restart
// the container. That is zero if it runs, or if the node has not taken the pod or has said what is wrong.
func (p *runPod) awaitsNodeSince() time.Time {
	own := ownStatus(p.object).State
	if own.Terminated != nil {
		return own.Terminated.FinishedAt.Time
	}
	if taken := p.object.Status.StartTime; taken != nil && own.Running == nil && p.complaint() == nil {
		return taken.Time
	}
	return time.Time{}
}

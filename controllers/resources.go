package controllers

import (
	"cmp"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	defaultSlots  = 8
	defaultMemory = 512 << 20
	// defaultGrowth is how many times its limit a pod's memory may grow to.
	defaultGrowth = 4
)

// A tracker mostly waits, so it reserves little.
var (
	workerRequests  = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("250m"), corev1.ResourceMemory: bytes(defaultMemory)}
	trackerRequests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("50m"), corev1.ResourceMemory: bytes(64 << 20)}
)

func bytes(n int64) resource.Quantity { return *resource.NewQuantity(n, resource.BinarySI) }

func workersOf(spec *v1alpha1.MapReduceJobSpec, role protocol.Role) v1alpha1.Workers {
	switch role {
	case protocol.MapRole:
		return spec.Map
	case protocol.ReduceRole:
		return spec.Reduce
	}
	return v1alpha1.Workers{Placement: spec.Tracker, Slots: 1}
}

func roleSettings(spec *v1alpha1.MapReduceJobSpec, role protocol.Role) protocol.RoleSettings {
	w := workersOf(spec, role)
	memory := cmp.Or(w.Resources.Limits.Memory().Value(), max(w.Resources.Requests.Memory().Value(), defaultMemory))
	ceiling := defaultGrowth * memory
	if w.MaxMemory != nil {
		ceiling = max(w.MaxMemory.Value(), memory)
	}
	return protocol.RoleSettings{Slots: int(cmp.Or(w.Slots, defaultSlots)), MemoryBytes: memory, MaxMemoryBytes: ceiling}
}

func settings(spec *v1alpha1.MapReduceJobSpec) protocol.Settings {
	return protocol.Settings{
		Map: roleSettings(spec, protocol.MapRole), Reduce: roleSettings(spec, protocol.ReduceRole),
		MaxAttempts: int(spec.MaxAttempts), ProgressTimeout: time.Duration(spec.ProgressTimeout),
		Speculation: spec.Speculation == nil || *spec.Speculation,
	}
}

// resourcesOf returns a role's resources with the defaults filled in, and with
// as much of the memory asked for as the spec allows.
func resourcesOf(spec *v1alpha1.MapReduceJobSpec, role protocol.Role, memory int64) corev1.ResourceRequirements {
	given, bounds := workersOf(spec, role).Resources, roleSettings(spec, role)
	r := corev1.ResourceRequirements{Requests: workerRequests.DeepCopy(), Limits: corev1.ResourceList{}}
	if role == protocol.TrackerRole {
		r.Requests = trackerRequests.DeepCopy()
	}
	for name, limit := range given.Limits {
		r.Limits[name], r.Requests[name] = limit, limit
	}
	maps.Copy(r.Requests, given.Requests)
	memory = min(max(memory, bounds.MemoryBytes), bounds.MaxMemoryBytes)
	growth := float64(memory) / float64(bounds.MemoryBytes)
	r.Limits[corev1.ResourceMemory] = bytes(memory)
	r.Requests[corev1.ResourceMemory] = bytes(min(memory, int64(growth*r.Requests.Memory().AsApproximateFloat64())))
	return r
}

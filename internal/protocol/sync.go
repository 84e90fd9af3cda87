package protocol

import (
	"time"

	"github.com/evenfold/evenfold/internal/job"
)

// SyncHold is the longest that a tracker holds back its reply while it has no
// news. The operator calls again at once, and may cancel a call to send news.
const SyncHold = time.Second

// Role is what a pod does.
type Role string

// The roles, which are also the first argument of the worker binary.
const (
	TrackerRole Role = "tracker"
	MapRole     Role = "map"
	ReduceRole  Role = "reduce"
	// AnyRole is that of the local runner's workers, which take every task.
	AnyRole Role = "any"
)

// Order is what the operator wants of a run.
type Order string

const (
	// Proceed carries the run on. It is the only order while a recorded commit
	// plan is unfinished.
	Proceed Order = ""
	// Suspend stops all attempts and stores the state for a later tracker.
	Suspend Order = "Suspend"
	// CleanUp stops all attempts and removes the run's scratch and uploads. It
	// cannot be taken back, so a failure must be in the status first.
	CleanUp Order = "CleanUp"
)

// SyncRequest tells a tracker what Kubernetes knows. Each is complete in
// itself, so any may be lost or repeated.
type SyncRequest struct {
	// Grant is as stored in the status, and never older than one sent before.
	// Only an epoch for the clean-up of a failed run is not stored.
	// While it names this tracker's plan, each request renews the commit lease.
	Grant job.Grant `json:"grant"`
	// Seen is the Stamp of the last reply.
	Seen     Stamp    `json:"seen"`
	Order    Order    `json:"order,omitempty"`
	Settings Settings `json:"settings"`
	// Pods are all of the run's map and reduce pods.
	Pods []Pod `json:"pods,omitempty"`
	// NoRoom says that a quota is refusing one of the run's pods.
	NoRoom bool `json:"noRoom,omitempty"`
}

// Stamp identifies a reply. It means something only to the tracker that sent it.
type Stamp struct {
	Tracker string `json:"tracker"`
	// News counts the changes that the operator must hear of at once.
	News int64 `json:"news"`
	// Uptime is when the reply was sent. A lease runs from then, so a request
	// that was delayed cannot stretch it.
	Uptime time.Duration `json:"uptime"`
}

// Settings are the parts of the spec that may change during a run.
type Settings struct {
	Map             RoleSettings  `json:"map"`
	Reduce          RoleSettings  `json:"reduce"`
	MaxAttempts     int           `json:"maxAttempts"`
	ProgressTimeout time.Duration `json:"progressTimeout"`
	Speculation     bool          `json:"speculation"`
}

// RoleSettings size the pods of one role.
type RoleSettings struct {
	Slots       int   `json:"slots"`
	MemoryBytes int64 `json:"memoryBytes"`
	// MaxMemoryBytes is the ceiling for doubling after an OOM kill.
	MaxMemoryBytes int64 `json:"maxMemoryBytes"`
}

// Pod is what Kubernetes knows of a worker pod.
type Pod struct {
	UID         string   `json:"uid"`
	Name        string   `json:"name"`
	Role        Role     `json:"role"`
	Node        string   `json:"node,omitempty"`
	State       PodState `json:"state"`
	MemoryBytes int64    `json:"memoryBytes"`
	// Outdated says that the spec's resources or pod fields have changed since
	// the pod was made. It is replaced as soon as it is idle.
	Outdated bool `json:"outdated,omitempty"`
	// Locality is the counter that the pod's map tasks add to: job.NodeLocalMaps,
	// job.ZoneLocalMaps, job.RemoteMaps or none.
	Locality string `json:"locality,omitempty"`
	// Exits counts the times its container has ended: the restart count, plus
	// one while it is Down.
	Exits    int  `json:"exits,omitempty"`
	LastExit Exit `json:"lastExit,omitzero"`
}

// PodState is judged by the worker's own container, not by sidecars.
type PodState string

const (
	// PodStarting covers scheduling, pulling and init containers.
	PodStarting PodState = "Starting"
	// PodUnplaced means unschedulable, or held by a scheduling gate.
	PodUnplaced PodState = "Unplaced"
	// PodRunning means that the container is running.
	PodRunning PodState = "Running"
	// PodDown means that the container has ended or is in back-off.
	PodDown PodState = "Down"
	// PodDisrupted means deleted, evicted, preempted or failed as a whole.
	PodDisrupted PodState = "Disrupted"
)

// Exit is how a container ended.
type Exit struct {
	Code    int32  `json:"code"`
	OOM     bool   `json:"oom,omitempty"`
	Message string `json:"message,omitempty"`
}

// SyncReply tells the operator how the run stands and which pods it wants.
type SyncReply struct {
	Stamp Stamp `json:"stamp"`
	// Progress is nil until the tracker has an epoch and knows the run's state.
	// Succeeded is reported only after scratch is gone.
	Progress *job.Progress `json:"progress,omitempty"`
	// Plan is the commit plan that the tracker asks to have recorded.
	Plan string `json:"plan,omitempty"`
	// Obeyed is the order, Suspend or CleanUp, that has been carried out in
	// full. Every pod of the run may then be deleted.
	Obeyed Order `json:"obeyed,omitempty"`

	// Pods is nil as long as Progress is. Until then a run should have one map
	// pod and, if it is not map-only and there is room, one reduce pod.
	Pods *PodDemand `json:"pods,omitempty"`
}

// PodDemand says which worker pods a run should have.
type PodDemand struct {
	Map    Demand `json:"map"`
	Reduce Demand `json:"reduce"`
	// Remove lists pods to delete, by UID. The tracker names surplus pods here
	// too, since only it knows which are idle.
	Remove []string `json:"remove,omitempty"`
	// AvoidNodes are those where new pods should not go if there is a choice.
	AvoidNodes []string `json:"avoidNodes,omitempty"`
}

// Demand asks for new pods until a role has this many that are not Disrupted.
type Demand struct {
	Pods int `json:"pods"`
	// MemoryBytes is the memory limit of new pods.
	MemoryBytes int64 `json:"memoryBytes"`
}

// NextGrant returns the grant that should follow the stored one, given the
// reply of the run's current tracker pod and the order in force. If it differs,
// the operator stores it, with resourceVersion, and only then sends it.
//
// A tracker that inherits a plan waits out its predecessor's lease itself.
func NextGrant(stored job.Grant, reply *SyncReply, order Order) job.Grant {
	switch {
	case reply.Stamp.Tracker != stored.Tracker:
		stored.Epoch++
		stored.Tracker = reply.Stamp.Tracker
	case reply.Plan != "" && order == Proceed:
		stored.Plan = reply.Plan
	}
	return stored
}

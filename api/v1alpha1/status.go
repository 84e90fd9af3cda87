package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/internal/job"
)

// The conditions of a job. Complete and Failed are for kubectl wait; the others follow kstatus.
const (
	// Complete is true once the output is whole.
	Complete = "Complete"
	// Failed is true once the run has failed for good.
	Failed = "Failed"
	// Ready is true with Complete. Until then it says what the job is doing or waiting for.
	Ready = "Ready"
	// Reconciling is true while the job is on its way to an outcome.
	Reconciling = "Reconciling"
	// Stalled is true while the job cannot go on without a change.
	Stalled = "Stalled"
)

// MapReduceJobStatus describes the job's latest run.
type MapReduceJobStatus struct {
	// ObservedGeneration is the generation of the spec that this status describes.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Conditions are Complete, Failed, Ready, Reconciling and Stalled.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	job.Progress `json:",inline"`

	// MapsDone shows maps as done/total, for kubectl get.
	MapsDone string `json:"mapsDone,omitempty"`
	// ReducesDone shows reduces as done/total, for kubectl get.
	ReducesDone string `json:"reducesDone,omitempty"`

	// StartTime is when the run was first free to start.
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// CompletionTime is when it succeeded or failed.
	CompletionTime *metav1.Time `json:"completionTime,omitempty"`

	// Run is the operator's record of the run.
	// +optional
	Run Run `json:"run,omitzero"`
}

// Run identifies one run of a job, and holds what has been decided about it.
type Run struct {
	// ID is the run's number and the start of its hash. It labels the run's pods and names its scratch folder.
	ID string `json:"id,omitempty"`
	// Number counts the job's runs, from 1.
	Number int64 `json:"number,omitempty"`
	// SpecHash covers the fields of the spec that affect the result.
	SpecHash string `json:"specHash,omitempty"`
	// Hash covers those, the contents of configMap files and the upstream runs. It is empty until all are known.
	Hash string `json:"hash,omitempty"`
	// WorkerImage is the operator's image when the run started. An upgrade does not change it.
	WorkerImage string `json:"workerImage,omitempty"`
	// Superseded says that the run is being cleared away for a new one.
	Superseded bool `json:"superseded,omitempty"`

	// ActiveSince is when the run last started or resumed. It is unset while the run is suspended.
	ActiveSince *metav1.Time `json:"activeSince,omitempty"`
	// ActiveSeconds is the time before that which counts towards the deadline.
	ActiveSeconds int64 `json:"activeSeconds,omitempty"`

	job.Grant `json:",inline"`
}

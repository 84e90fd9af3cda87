package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// MapReduceJobStatus describes the job's latest run.
type MapReduceJobStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}

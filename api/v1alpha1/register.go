// Package v1alpha1 defines the MapReduceJob resource.
//
// +kubebuilder:object:generate=true
// +groupName=evenfold.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is the resource's kind.
const Kind = "MapReduceJob"

// GroupVersion is the resource's API group and version.
var GroupVersion = schema.GroupVersion{Group: "evenfold.dev", Version: "v1alpha1"}

// Labels on everything that the operator creates for a job.
const (
	// JobLabel holds the job's name, shortened by JobLabelValue if it is too long for a label.
	JobLabel = "evenfold.dev/job"
	// RoleLabel is tracker, map or reduce.
	RoleLabel = "evenfold.dev/role"
	// RunLabel holds status.run.id.
	RunLabel = "evenfold.dev/run"
)

// Container is the name of Evenfold's own container in every pod of a job.
const Container = "evenfold"

// AddToScheme registers the resource with a scheme.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion, &MapReduceJob{}, &MapReduceJobList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}

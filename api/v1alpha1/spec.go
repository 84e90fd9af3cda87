package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/internal/job"
)

// The rules on the resource itself hold on a cluster only. Those from the spec
// down also hold for a manifest that runs on one machine.

// MapReduceJob maps and reduces objects in an S3 store, in pods.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=mrj
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=".status.phase"
// +kubebuilder:printcolumn:name="Maps",type=string,JSONPath=".status.mapsDone"
// +kubebuilder:printcolumn:name="Reduces",type=string,JSONPath=".status.reducesDone"
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=".metadata.creationTimestamp"
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=".status.conditions[?(@.type=='Ready')].message"
// +kubebuilder:validation:XValidation:rule="has(self.spec.storage) && (has(self.spec.storage.endpoint) || has(self.spec.storage.region))",fieldPath=".spec.storage",message="on a cluster, storage needs an endpoint, or a region for AWS"
// +kubebuilder:validation:XValidation:rule="self.spec.inputs.all(i, i.uri.startsWith('s3://'))",fieldPath=".spec.inputs",message="on a cluster, inputs[].uri must start with s3://"
// +kubebuilder:validation:XValidation:rule="self.spec.output.uri.startsWith('s3://')",fieldPath=".spec.output.uri",message="on a cluster, output.uri must start with s3://"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.storage) || !has(self.spec.storage.scratch) || self.spec.storage.scratch.startsWith('s3://')",fieldPath=".spec.storage.scratch",message="on a cluster, storage.scratch must start with s3://"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.files) || self.spec.files.all(f, !has(f.uri) || f.uri.startsWith('s3://'))",fieldPath=".spec.files",message="on a cluster, files[].uri must start with s3://"
// +kubebuilder:validation:XValidation:rule="has(self.spec.image) || !((has(self.spec.mapper) && (has(self.spec.mapper.command) || has(self.spec.mapper.function))) || (has(self.spec.combiner) && !has(self.spec.combiner.builtin)) || (has(self.spec.reducer) && (has(self.spec.reducer.command) || has(self.spec.reducer.function))) || has(self.spec.partitioner.function) || has(self.spec.output.function) || self.spec.inputs.exists(i, has(i.function) || (has(i.mapper) && (has(i.mapper.command) || has(i.mapper.function)))))",fieldPath=".spec.image",message="on a cluster, a command or function needs the image that holds it"
type MapReduceJob struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec MapReduceJobSpec `json:"spec"`

	// The default tells GitOps tools that a job the operator has not seen yet is not done.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status MapReduceJobStatus `json:"status,omitzero"`
}

// MapReduceJobList is a list of jobs.
//
// +kubebuilder:object:root=true
type MapReduceJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []MapReduceJob `json:"items"`
}

// MapReduceJobSpec says what a job computes and how its pods run.
type MapReduceJobSpec struct {
	job.Spec    `json:",inline"`
	job.Retries `json:",inline"`

	// Image holds the job's commands, or the Go program that registers its functions.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^[^\s]+$`
	Image string `json:"image,omitempty"`

	// Env is the environment of the job's own code. Values arrive as typed: $(NAME) is not expanded.
	// +kubebuilder:validation:MaxItems=256
	// +kubebuilder:validation:XValidation:rule="self.all(e, !e.name.startsWith('EVENFOLD_'))",message="env[].name must not start with EVENFOLD_, which is reserved"
	Env []corev1.EnvVar `json:"env,omitempty"`

	// Map sizes and places the map pods.
	// +optional
	Map Workers `json:"map,omitzero"`

	// Reduce sizes and places the reduce pods.
	// +optional
	Reduce Workers `json:"reduce,omitzero"`

	// Tracker sizes and places the pod that coordinates the job.
	// +optional
	Tracker Placement `json:"tracker,omitzero"`

	// Pod holds settings for every pod of the job.
	// +optional
	Pod PodOptions `json:"pod,omitzero"`

	// Deadline fails a run that takes longer. Time spent suspended or waiting for dependsOn does not count.
	Deadline job.Duration `json:"deadline,omitempty"`

	// Suspend removes the job's pods and keeps its finished tasks.
	Suspend bool `json:"suspend,omitempty"`

	// RunID is any text. Changing it runs the job again.
	// +kubebuilder:validation:MaxLength=253
	RunID string `json:"runID,omitempty"`

	// DependsOn names jobs of this namespace that must succeed first. When one runs again, so does this job.
	// +kubebuilder:validation:MaxItems=256
	DependsOn []Dependency `json:"dependsOn,omitempty"`
}

// Dependency names an upstream job.
type Dependency struct {
	// Name is the name of a MapReduceJob in the same namespace.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	Name string `json:"name"`
}

// Placement sizes and places the pods of one role.
type Placement struct {
	// Resources are those of Evenfold's container. Sort buffers size themselves from the memory limit.
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// MaxMemory is the ceiling up to which memory doubles after an out-of-memory
	// kill. The default is four times the memory limit.
	MaxMemory *resource.Quantity `json:"maxMemory,omitempty"`

	// NodeSelector limits the pods to nodes with these labels.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
}

// Workers describes the map pods or the reduce pods.
type Workers struct {
	Placement `json:",inline"`

	// Slots is the most pods at once, each running one task at a time. The
	// default is 8 on a cluster, and the number of cores on one machine.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	Slots int32 `json:"slots,omitempty"`
}

// PodOptions are the settings that reach every pod of a job. Each means what it does in a Pod.
type PodOptions struct {
	// Labels are added to the pods.
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are added to the pods.
	Annotations map[string]string `json:"annotations,omitempty"`
	// ServiceAccountName is the pods' identity towards the store. Its API token is not mounted.
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// ImagePullSecrets sign in to image registries.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`
	// Tolerations let the pods run on tainted nodes.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity constrains where the pods run.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// PriorityClassName sets the pods' priority.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// SchedulerName picks another scheduler.
	SchedulerName string `json:"schedulerName,omitempty"`
	// SecurityContext is laid over the default, which is user 65532 and the runtime's
	// seccomp profile. With runAsNonRoot set and no runAsUser, the image's own user is kept.
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	// Volumes are added to the pods.
	Volumes []corev1.Volume `json:"volumes,omitempty"`
	// VolumeMounts mount them in Evenfold's container.
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
}

package controllers

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

const (
	// templateAnnotation tells a pod that was made from other settings than today's.
	templateAnnotation = "evenfold.dev/template"

	// workerBinary is the worker in the operator's image.
	workerBinary = "/usr/local/bin/worker"
	// The volumes, each mounted under /evenfold.
	runVolume  = "run"
	workVolume = "work"
	binVolume  = "bin"
	// filesFolder, in runVolume, holds the configMap files.
	filesFolder = "files"

	defaultUser  = 65532
	graceSeconds = 10
)

// podOrder is all that decides what a pod looks like.
type podOrder struct {
	// spec gives the settings that may change during a run, and frozen the others.
	spec   *v1alpha1.MapReduceJobSpec
	frozen *frozen
	role   protocol.Role
	memory int64
	avoid  []string

	workerImage, configMap, keySecret string
}

func mountPath(volume string, below ...string) string {
	return path.Join("/evenfold", volume, path.Join(below...))
}

// build returns a pod that passes restricted Pod Security, unless spec.pod asks for more.
func (o *podOrder) build(meta metav1.ObjectMeta) *corev1.Pod {
	options := o.spec.Pod.DeepCopy()
	meta.Labels = merged(options.Labels, meta.Labels, map[string]string{v1alpha1.RoleLabel: string(o.role)})
	meta.Annotations = merged(map[string]string{"kubectl.kubernetes.io/default-container": v1alpha1.Container}, options.Annotations, meta.Annotations)
	pod := &corev1.Pod{ObjectMeta: meta, Spec: corev1.PodSpec{
		RestartPolicy:                 corev1.RestartPolicyOnFailure,
		TerminationGracePeriodSeconds: new(int64(graceSeconds)),
		AutomountServiceAccountToken:  new(false),
		EnableServiceLinks:            new(false),
		NodeSelector:                  maps.Clone(workersOf(o.spec, o.role).NodeSelector),
		ServiceAccountName:            options.ServiceAccountName,
		ImagePullSecrets:              options.ImagePullSecrets,
		Tolerations:                   options.Tolerations,
		PriorityClassName:             options.PriorityClassName,
		SchedulerName:                 options.SchedulerName,
		Affinity:                      o.affinity(options.Affinity),
		SecurityContext:               podSecurity(options.SecurityContext),
		Volumes:                       options.Volumes,
	}}
	mount := func(volume string, source corev1.VolumeSource) corev1.VolumeMount {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "evenfold-" + volume, VolumeSource: source})
		return corev1.VolumeMount{Name: "evenfold-" + volume, MountPath: mountPath(volume)}
	}
	scratch := corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}

	main := o.container(v1alpha1.Container, string(o.role), mountPath(runVolume, runEntry))
	main.Env, main.EnvFrom = o.env(), o.storeSecret()
	main.VolumeMounts = slices.Concat(options.VolumeMounts, []corev1.VolumeMount{mount(runVolume, o.runFiles()), mount(workVolume, scratch)})
	switch {
	case usesFunctions(&o.frozen.Spec):
		main.Image, main.Command = o.frozen.Image, nil
	case o.frozen.Image != "" && o.role != protocol.TrackerRole:
		bin, copied := mount(binVolume, scratch), mountPath(binVolume, "worker")
		install := o.container("evenfold-install", protocol.InstallCommand, copied)
		install.VolumeMounts = []corev1.VolumeMount{bin}
		pod.Spec.InitContainers = []corev1.Container{install}
		main.Image, main.Command, main.VolumeMounts = o.frozen.Image, []string{copied}, append(main.VolumeMounts, bin)
	}
	// Users' code may write wherever its image lets it.
	main.SecurityContext.ReadOnlyRootFilesystem = new(main.Image == o.workerImage)
	pod.Spec.Containers = []corev1.Container{main}
	return pod
}

func (o *podOrder) container(name string, args ...string) corev1.Container {
	return corev1.Container{
		Name: name, Image: o.workerImage, Command: []string{workerBinary}, Args: args,
		Resources:                resourcesOf(o.spec, o.role, o.memory),
		TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			ReadOnlyRootFilesystem:   new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

func (o *podOrder) runFiles() corev1.VolumeSource {
	items := []corev1.KeyToPath{{Key: runEntry, Path: runEntry}}
	for i, file := range o.frozen.Spec.Files {
		if file.ConfigMap != "" {
			items = append(items, corev1.KeyToPath{Key: fileEntry(i), Path: path.Join(filesFolder, file.Name)})
		}
	}
	return corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
		LocalObjectReference: corev1.LocalObjectReference{Name: o.configMap}, Items: items,
	}}
}

func (o *podOrder) env() (env []corev1.EnvVar) {
	for _, variable := range o.frozen.Env {
		// Kubernetes would expand $(NAME) and turn $$ into $.
		variable.Value = strings.ReplaceAll(variable.Value, "$", "$$")
		env = append(env, *variable.DeepCopy())
	}
	field := func(name, fieldPath string) corev1.EnvVar {
		return corev1.EnvVar{Name: name, ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: fieldPath}}}
	}
	if slices.ContainsFunc(o.frozen.Spec.Files, func(file job.File) bool { return file.ConfigMap != "" }) {
		env = append(env, corev1.EnvVar{Name: protocol.EnvFilesDir, Value: mountPath(runVolume, filesFolder)})
	}
	return append(env,
		field(protocol.EnvPodName, "metadata.name"),
		field(protocol.EnvPodUID, "metadata.uid"),
		field(protocol.EnvPodIP, "status.podIP"),
		field(protocol.EnvNode, "spec.nodeName"),
		corev1.EnvVar{Name: protocol.EnvWorkDir, Value: mountPath(workVolume)},
		corev1.EnvVar{Name: protocol.EnvMemory, ValueFrom: &corev1.EnvVarSource{
			ResourceFieldRef: &corev1.ResourceFieldSelector{Resource: "limits.memory"},
		}},
		corev1.EnvVar{Name: protocol.EnvKey, ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: o.keySecret}, Key: keyEntry},
		}},
	)
}

// storeSecret passes the Secret as variables and not as a volume, because only
// then does the pod's status say that it is missing.
func (o *podOrder) storeSecret() []corev1.EnvFromSource {
	name := o.frozen.Spec.Storage.SecretName
	if name == "" {
		return nil
	}
	return []corev1.EnvFromSource{{
		Prefix: protocol.EnvStorePrefix, SecretRef: &corev1.SecretEnvSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}},
	}}
}

// affinity adds Evenfold's preferences to the user's affinity.
func (o *podOrder) affinity(given *corev1.Affinity) *corev1.Affinity {
	affinity := cmp.Or(given, &corev1.Affinity{})
	if len(o.avoid) > 0 {
		var elsewhere corev1.NodeSelectorTerm
		for _, node := range o.avoid {
			elsewhere.MatchFields = append(elsewhere.MatchFields, corev1.NodeSelectorRequirement{
				Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpNotIn, Values: []string{node},
			})
		}
		affinity.NodeAffinity = cmp.Or(affinity.NodeAffinity, &corev1.NodeAffinity{})
		preferred := &affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
		*preferred = append(*preferred, corev1.PreferredSchedulingTerm{Weight: 100, Preference: elsewhere})
	} else if store := o.spec.Storage.Locality; store != nil && o.role == protocol.MapRole {
		// Not both: the scheduler would weigh a bad node's closeness against its badness.
		affinity.PodAffinity = cmp.Or(affinity.PodAffinity, &corev1.PodAffinity{})
		preferred := &affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution
		*preferred = append(*preferred, near(store, corev1.LabelHostname), near(store, corev1.LabelTopologyZone))
	}
	return affinity
}

// near prefers the nodes that share a topology label with one of the store's pods.
func near(store *job.Locality, topology string) corev1.WeightedPodAffinityTerm {
	term := corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: maps.Clone(store.MatchLabels)}, TopologyKey: topology}
	if store.Namespace != "" {
		term.Namespaces = []string{store.Namespace}
	}
	return corev1.WeightedPodAffinityTerm{Weight: 50, PodAffinityTerm: term}
}

func podSecurity(given *corev1.PodSecurityContext) *corev1.PodSecurityContext {
	s := cmp.Or(given, &corev1.PodSecurityContext{})
	if s.RunAsUser == nil && s.RunAsNonRoot == nil {
		s.RunAsUser, s.RunAsGroup = new(int64(defaultUser)), cmp.Or(s.RunAsGroup, new(int64(defaultUser)))
	}
	if s.RunAsNonRoot == nil {
		s.RunAsNonRoot = new(*s.RunAsUser != 0)
	}
	s.SeccompProfile = cmp.Or(s.SeccompProfile, &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault})
	return s
}

// usesFunctions reports whether the image's entry point is a program built on the Go SDK.
func usesFunctions(spec *job.Spec) bool {
	names := []string{spec.Mapper.Function, spec.Combiner.Function, spec.Reducer.Function, spec.Partitioner.Function, spec.Output.Function}
	if spec.Reducer.HotKeys != nil {
		names = append(names, spec.Reducer.HotKeys.Merge.Function)
	}
	for _, input := range spec.Inputs {
		names = append(names, input.Function, input.Mapper.Function)
	}
	return cmp.Or(names...) != ""
}

// merged returns the union of the maps, in which later ones win.
func merged(layers ...map[string]string) map[string]string {
	all := map[string]string{}
	for _, layer := range layers {
		maps.Copy(all, layer)
	}
	return all
}

package controllers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/evenfold/evenfold/api/v1alpha1"
	"github.com/evenfold/evenfold/internal/protocol"
)

// cachePatience is how long a created pod is believed in without the cache showing it.
const cachePatience = 30 * time.Second

// listPods fills p.pods from the cache and from the writes that it does not show yet.
func (p *pass) listPods(ctx context.Context) error {
	cached, err := p.podsOf(ctx, p.key())
	if err != nil {
		return err
	}
	pods, prefix := map[types.UID]*corev1.Pod{}, p.runName()
	for i := range cached {
		if pod := &cached[i]; strings.HasPrefix(pod.Name, prefix) {
			pods[pod.UID] = pod
		}
	}
	for uid, recent := range p.created {
		if pods[uid] != nil || p.now.Sub(recent.at) > cachePatience {
			delete(p.created, uid)
		} else {
			pods[uid] = recent.Pod
		}
	}
	maps.DeleteFunc(p.deleted, func(uid types.UID, _ bool) bool { return pods[uid] == nil })

	templates := map[protocol.Role]string{}
	for uid, object := range pods {
		pod := observe(object, p.now)
		if p.deleted[uid] {
			pod.markDeleted()
		}
		if templates[pod.Role] == "" {
			templates[pod.Role] = p.template(pod.Role)
		}
		pod.Outdated = object.Annotations[templateAnnotation] != templates[pod.Role]
		p.pods = append(p.pods, pod)
	}
	slices.SortFunc(p.pods, func(a, b runPod) int {
		return cmp.Or(a.object.CreationTimestamp.Compare(b.object.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return nil
}

// template stands for the settings of a role's pods that may change during a run.
func (p *pass) template(role protocol.Role) string {
	w := workersOf(&p.job.Spec, role)
	return digest(w.Resources, w.NodeSelector, p.job.Spec.Pod, p.runKey())
}

// tracker returns the newest tracker pod that is not disrupted, or nil.
func (p *pass) tracker() *runPod {
	for i := range slices.Backward(p.pods) {
		if pod := &p.pods[i]; pod.Role == protocol.TrackerRole && pod.live() {
			return pod
		}
	}
	return nil
}

func (p *pass) count(match func(*runPod) bool) (n int) {
	for i := range p.pods {
		if match(&p.pods[i]) {
			n++
		}
	}
	return n
}

func (p *pass) deletePods(ctx context.Context, match func(*runPod) bool) error {
	for i := range p.pods {
		if pod := &p.pods[i]; !pod.deleted && match(pod) {
			if err := p.delete(ctx, pod.object); err != nil {
				return err
			}
			if p.deleted == nil {
				p.deleted = map[types.UID]bool{}
			}
			p.deleted[pod.object.UID] = true
			delete(p.created, pod.object.UID)
			pod.markDeleted()
		}
	}
	return nil
}

// createPods creates n pods of a role. Each takes the lowest free number, so a
// second operator, or one with a stale cache, collides and makes no duplicate.
func (p *pass) createPods(ctx context.Context, n int, order podOrder) (err error) {
	if n <= 0 {
		return nil
	}
	if p.recipe == nil {
		if p.recipe, err = p.ensureConfig(ctx); err != nil {
			return err
		}
	}
	order.spec, order.frozen = &p.job.Spec, p.recipe
	order.workerImage, order.configMap, order.keySecret = p.status.Run.WorkerImage, p.runName(), p.secretName()
	owners := []metav1.OwnerReference{*metav1.NewControllerRef(p.job, v1alpha1.GroupVersion.WithKind(v1alpha1.Kind))}
	// Clusters that police this field refuse it for up to 30 s after the CRD is installed. The finalizer holds the job instead.
	owners[0].BlockOwnerDeletion = nil
	if p.deleting() {
		owners = p.ownedByConfig() // The garbage collector would take a pod of the job's at once.
	}
	if p.created == nil {
		p.created = map[types.UID]recentPod{}
	}
	for number := 0; n > 0; number++ {
		name := fmt.Sprintf("%s-%s-%d", order.configMap, order.role, number)
		if slices.ContainsFunc(p.pods, func(pod runPod) bool { return pod.Name == name }) {
			continue
		}
		meta := p.objectMeta(name)
		meta.OwnerReferences, meta.Annotations[templateAnnotation] = owners, p.template(order.role)
		pod := order.build(meta)
		if err := p.client.Create(ctx, pod); apierrors.IsAlreadyExists(err) {
			p.lookAgain(time.Second)
			return nil
		} else if err != nil {
			return err
		}
		_, _ = slim(pod) // It never fails.
		p.created[pod.UID] = recentPod{pod, p.now}
		p.pods = append(p.pods, observe(pod, p.now))
		n--
	}
	return nil
}

// cannotRunPods reports whether an error rules out any further pod for the run.
func cannotRunPods(err error) bool {
	return errors.Is(err, errConfigLost) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
}

// noteRefusal turns the API server's refusal of a pod, ConfigMap or Secret into
// an obstacle. It returns any other error.
func (p *pass) noteRefusal(err error) error {
	switch {
	case errors.Is(err, errConfigTooLarge):
		p.fail("InvalidSpec", err.Error())
	case apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota"):
		p.overQuota = true
		p.waitFor(&obstacle{reason: quotaExceeded, message: err.Error()})
	case apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err):
		p.waitFor(&obstacle{reason: "PodRejected", message: err.Error(), stalled: apierrors.IsInvalid(err)})
	default:
		return err
	}
	return nil
}

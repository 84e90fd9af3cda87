package controllers

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/evenfold/evenfold/internal/job"
	"github.com/evenfold/evenfold/internal/protocol"
)

// localityLifetime is how long the store's whereabouts are trusted.
const localityLifetime = time.Minute

// localityMemo says where a store's pods run.
type localityMemo struct {
	expires time.Time
	// nodes and zones are the store's. nodes is nil if they could not be learnt.
	nodes, zones map[string]bool
	zoneOf       map[string]string
}

// localityOf returns the counter that a pod's map tasks add to, if any.
func (p *pass) localityOf(ctx context.Context, pod *protocol.Pod) string {
	store := p.job.Spec.Storage.Locality
	if store == nil || pod.Role != protocol.MapRole || pod.Node == "" {
		return ""
	}
	if p.now.After(p.locality.expires) {
		p.findStore(ctx, store)
	}
	switch {
	case p.locality.nodes == nil:
		return ""
	case p.locality.nodes[pod.Node]:
		return job.NodeLocalMaps
	case p.locality.zones[p.zone(ctx, pod.Node)]:
		return job.ZoneLocalMaps
	}
	return job.RemoteMaps
}

func (p *pass) findStore(ctx context.Context, store *job.Locality) {
	p.locality = localityMemo{expires: p.now.Add(localityLifetime), zones: map[string]bool{}, zoneOf: map[string]string{}}
	var pods corev1.PodList
	if err := p.live.List(ctx, &pods, client.InNamespace(cmp.Or(store.Namespace, p.job.Namespace)), client.MatchingLabels(store.MatchLabels)); err != nil {
		p.warn("LocalityUnknown", "map tasks are not counted by locality: %v", err)
		return
	}
	p.locality.nodes = map[string]bool{}
	for _, pod := range pods.Items {
		if node := pod.Spec.NodeName; node != "" {
			p.locality.nodes[node] = true
			if zone := p.zone(ctx, node); zone != "" {
				p.locality.zones[zone] = true
			}
		}
	}
	if len(p.locality.nodes) == 0 {
		p.warn("LocalityUnknown", "storage.locality selects no pod that is on a node")
	}
}

// zone returns a node's zone. It is empty if there is none, or if the operator
// is confined to namespaces and so may not read nodes.
func (p *pass) zone(ctx context.Context, name string) string {
	zone, known := p.locality.zoneOf[name]
	if !known {
		if node := metadataOf("Node"); p.live.Get(ctx, client.ObjectKey{Name: name}, node) == nil {
			zone = node.Labels[corev1.LabelTopologyZone]
		}
		p.locality.zoneOf[name] = zone
	}
	return zone
}

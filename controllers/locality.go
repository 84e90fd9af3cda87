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
	// nodes and zones are the store's. nodes is empty if they could not be learnt.
	nodes, zones map[string]bool
	// zonesMissing says that the store may be in further zones.
	zonesMissing bool
	zoneOf       map[string]nodeZone
}

// nodeZone is a node's zone. The name is empty for a node that is in none.
type nodeZone struct {
	name  string
	known bool
}

// localityOf returns the counter that a pod's map tasks add to, or none if that cannot be told.
func (p *pass) localityOf(ctx context.Context, pod *runPod) string {
	store := p.job.Spec.Storage.Locality
	if store == nil || pod.Role != protocol.MapRole || pod.Node == "" {
		return ""
	}
	if p.now.After(p.locality.expires) {
		p.findStore(ctx, store)
	}
	if len(p.locality.nodes) == 0 {
		return ""
	}
	if p.locality.nodes[pod.Node] {
		return job.NodeLocalMaps
	}
	switch zone := p.zone(ctx, pod.object); {
	case zone.name != "" && p.locality.zones[zone.name]:
		return job.ZoneLocalMaps
	case zone.known && !p.locality.zonesMissing:
		return job.RemoteMaps
	}
	return ""
}

func (p *pass) findStore(ctx context.Context, store *job.Locality) {
	p.locality = localityMemo{
		expires: p.now.Add(localityLifetime), nodes: map[string]bool{}, zones: map[string]bool{}, zoneOf: map[string]nodeZone{},
	}
	var pods corev1.PodList
	if err := p.live.List(ctx, &pods, client.InNamespace(cmp.Or(store.Namespace, p.job.Namespace)), client.MatchingLabels(store.MatchLabels)); err != nil {
		p.warn("LocalityUnknown", "map tasks are not counted by locality: %v", err)
		return
	}
	for i := range pods.Items {
		if pod := &pods.Items[i]; pod.Spec.NodeName != "" {
			zone := p.zone(ctx, pod)
			p.locality.nodes[pod.Spec.NodeName], p.locality.zones[zone.name] = true, true
			p.locality.zonesMissing = p.locality.zonesMissing || !zone.known
		}
	}
	switch {
	case len(p.locality.nodes) == 0:
		p.warn("LocalityUnknown", "storage.locality selects no pod that is on a node")
	case p.locality.zonesMissing:
		p.warn("LocalityUnknown", "the operator cannot read the zones of the store's nodes, so map tasks on other nodes may go uncounted")
	}
}

// zone returns the zone of a pod's node. An operator that is confined to namespaces
// may not read nodes, but some clusters copy a node's zone to its pods' labels.
func (p *pass) zone(ctx context.Context, pod *corev1.Pod) nodeZone {
	zone, asked := p.locality.zoneOf[pod.Spec.NodeName]
	if !asked {
		node := metadataOf("Node")
		err := p.live.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, node)
		zone = nodeZone{node.Labels[corev1.LabelTopologyZone], err == nil}
		p.locality.zoneOf[pod.Spec.NodeName] = zone
	}
	if !zone.known {
		zone.name, zone.known = pod.Labels[corev1.LabelTopologyZone]
	}
	return zone
}

package autoscaler

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Before the autoscaler removes a node, it has the scheduler's rules find its pods a place. Any node of the cluster
// will do, whether it is autoscaled or not.

// room is the nodes that could take further pods, the emptiest first.
type room struct {
	workers
	hosts []host
}

type host struct {
	*corev1.Node
	free corev1.ResourceList
}

func newRoom(w workers, priorityCutoff int32) room {
	r := room{workers: w}
	for _, node := range w.nodes {
		if !kube.NodeReady(*node) || node.Spec.Unschedulable {
			continue
		}
		h := host{node, corev1.ResourceList{}}
		add(h.free, node.Status.Allocatable)
		for _, p := range w.pods[node.Name] {
			if !p.expendable(priorityCutoff) {
				h.take(p)
			}
		}
		r.hosts = append(r.hosts, h)
	}
	slices.SortFunc(r.hosts,
		func(a, b host) int { return cmp.Or(larger(a.free, b.free), cmp.Compare(a.Name, b.Name)) })
	return r
}

// larger sorts by size, so that the answer does not depend on names.
func larger(a, b corev1.ResourceList) int {
	return cmp.Or(b.Memory().Cmp(*a.Memory()), b.Cpu().Cmp(*a.Cpu()))
}

func (h host) take(p *pod) {
	subtract := func(name corev1.ResourceName, amount resource.Quantity) {
		if left, limited := h.free[name]; limited {
			left = left.DeepCopy()
			left.Sub(amount)
			h.free[name] = left
		}
	}
	for name, amount := range p.requests {
		subtract(name, amount)
	}
	subtract(corev1.ResourcePods, *resource.NewQuantity(1, resource.DecimalSI))
}

func (h host) fits(p *pod) bool {
	for name, amount := range p.requests {
		if !amount.IsZero() && amount.Cmp(h.free[name]) > 0 {
			return false
		}
	}
	slots, limited := h.free[corev1.ResourcePods]
	return !limited || slots.Sign() > 0
}

func (p *pod) selects(node *corev1.Node) bool {
	matches, err := p.nodeAffinity.Match(node)
	return err == nil && matches
}

func (p *pod) tolerates(node *corev1.Node) bool {
	_, repelled := scheduling.FindMatchingUntoleratedTaint(klog.Background(), node.Spec.Taints, p.tolerations,
		func(t *corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule }, true)
	return !repelled
}

// homeless names a pod of a node that would find no other place, or is empty.
func (r room) homeless(leaving Node) string {
	m := move{workers: r.workers, from: leaving.Name, to: map[*pod]*corev1.Node{}}
	hosts := slices.DeleteFunc(slices.Clone(r.hosts), func(h host) bool { return h.Name == leaving.Name })
	for _, p := range slices.SortedStableFunc(slices.Values(leaving.workloads),
		func(a, b *pod) int { return larger(a.requests, b.requests) }) {
		allowed := m.allowed(p)
		i := slices.IndexFunc(hosts, func(h host) bool {
			return h.fits(p) && p.selects(h.Node) && p.tolerates(h.Node) && allowed(h.Node)
		})
		if i < 0 {
			return p.String()
		}
		hosts[i].free = maps.Clone(hosts[i].free)
		hosts[i].take(p)
		m.to[p] = hosts[i].Node
	}
	return ""
}

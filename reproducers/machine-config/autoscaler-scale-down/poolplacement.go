package autoscaler

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/utils/ptr"
)

// This file has the scheduler's rules that depend on where other pods are.

// placement is what a pod requires of its place.
type placement struct {
	nodeAffinity nodeaffinity.RequiredNodeAffinity
	tolerations  []corev1.Toleration
	hostPorts    []hostPort
	near, apart  []term
	spread       []spread
	hasClaim     bool
}

type hostPort struct {
	protocol corev1.Protocol
	number   int32
}

// term selects pods, and names the node label whose values count as one place.
type term struct {
	// namespaces is nil for all.
	namespaces []string
	selector   labels.Selector
	key        string
}

type spread struct {
	term
	maxSkew, minDomains int
	// The nodes that count are those that the pod selects, whatever their taints, unless these say otherwise.
	ignoreAffinity, honorTaints bool
}

func newTerm(selector *metav1.LabelSelector, key string, namespaces ...string) term {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		parsed = labels.Nothing()
	}
	return term{namespaces, parsed, key}
}

func (t term) matches(p *pod) bool {
	return (t.namespaces == nil || slices.Contains(t.namespaces, p.namespace)) && t.selector.Matches(p.labels)
}

func readPlacement(p *corev1.Pod) placement {
	terms := func(required []corev1.PodAffinityTerm) (all []term) {
		for _, t := range required {
			// The namespaces' labels are not collected, so a selector of them stands for all.
			if t.NamespaceSelector != nil {
				t.Namespaces = nil
			} else if len(t.Namespaces) == 0 {
				t.Namespaces = []string{p.Namespace}
			}
			all = append(all, newTerm(t.LabelSelector, t.TopologyKey, t.Namespaces...))
		}
		return all
	}
	affinity := ptr.Deref(p.Spec.Affinity, corev1.Affinity{})
	at := placement{
		nodeAffinity: nodeaffinity.GetRequiredNodeAffinity(p), tolerations: p.Spec.Tolerations,
		hasClaim: slices.ContainsFunc(p.Spec.Volumes,
			func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }),
	}
	if affinity.PodAffinity != nil {
		at.near = terms(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	if affinity.PodAntiAffinity != nil {
		at.apart = terms(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	for _, c := range p.Spec.TopologySpreadConstraints {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			at.spread = append(at.spread, spread{
				term: newTerm(c.LabelSelector, c.TopologyKey, p.Namespace), maxSkew: int(c.MaxSkew),
				minDomains:     int(ptr.Deref(c.MinDomains, 1)),
				ignoreAffinity: ptr.Deref(c.NodeAffinityPolicy, "") == corev1.NodeInclusionPolicyIgnore,
				honorTaints:    ptr.Deref(c.NodeTaintsPolicy, "") == corev1.NodeInclusionPolicyHonor,
			})
		}
	}
	for _, c := range p.Spec.Containers {
		for _, port := range c.Ports {
			if port.HostPort != 0 {
				at.hostPorts = append(at.hostPorts, hostPort{cmp.Or(port.Protocol, corev1.ProtocolTCP), port.HostPort})
			}
		}
	}
	return at
}

// move is the cluster without one node, and with some of that node's pods in their new places.
type move struct {
	workers
	from string
	to   map[*pod]*corev1.Node
}

// placed yields those of some pods that have a node, with that node.
func (m move) placed(pods []*pod) iter.Seq2[*pod, *corev1.Node] {
	return func(yield func(*pod, *corev1.Node) bool) {
		for _, p := range pods {
			node := p.node
			if node != nil && node.Name == m.from {
				node = m.to[p]
			}
			if node != nil && !yield(p, node) {
				return
			}
		}
	}
}

// count gives the number of pods that a term selects for each value of its label.
func (m move) count(t term, on func(*corev1.Node) bool) map[string]int {
	counts, namespaces := map[string]int{}, t.namespaces
	if namespaces == nil {
		namespaces = slices.Collect(maps.Keys(m.inNamespace))
	}
	for _, namespace := range namespaces {
		for p, node := range m.placed(m.inNamespace[namespace]) {
			if value, has := node.Labels[t.key]; has && t.matches(p) && on(node) {
				counts[value]++
			}
		}
	}
	return counts
}

// allowed gives a test of whether the other pods, and the pod's volumes, let it run on a node.
func (m move) allowed(p *pod) func(*corev1.Node) bool {
	var tests []func(*corev1.Node) bool
	byLabel := func(key string, test func(value string, has bool) bool) {
		tests = append(tests, func(node *corev1.Node) bool { value, has := node.Labels[key]; return test(value, has) })
	}
	anyNode := func(*corev1.Node) bool { return true }
	for _, t := range p.apart {
		counts := m.count(t, anyNode)
		byLabel(t.key, func(value string, has bool) bool { return !has || counts[value] == 0 })
	}
	for _, t := range p.near {
		counts := m.count(t, anyNode)
		// The first pod of a group that keeps together may start anywhere.
		first := len(counts) == 0 && t.matches(p)
		byLabel(t.key, func(value string, has bool) bool { return has && (first || counts[value] > 0) })
	}
	for _, s := range p.spread {
		byLabel(s.key, m.keepsSpread(p, s))
	}
	for other, node := range m.placed(m.repelling) {
		for _, t := range other.apart {
			if taken, labelled := node.Labels[t.key]; labelled && t.matches(p) {
				byLabel(t.key, func(value string, has bool) bool { return !has || value != taken })
			}
		}
		if slices.ContainsFunc(
			p.hostPorts,
			func(port hostPort) bool { return slices.Contains(other.hostPorts, port) },
		) {
			tests = append(tests, func(candidate *corev1.Node) bool { return candidate != node })
		}
	}
	// The volumes are not collected. Most stay in their zone.
	if zone := p.node.Labels[corev1.LabelTopologyZone]; p.hasClaim {
		byLabel(corev1.LabelTopologyZone, func(value string, _ bool) bool { return value == zone })
	}
	return func(node *corev1.Node) bool {
		return !slices.ContainsFunc(tests, func(test func(*corev1.Node) bool) bool { return !test(node) })
	}
}

func (m move) keepsSpread(p *pod, s spread) func(value string, has bool) bool {
	counted := func(node *corev1.Node) bool {
		return node.Name != m.from && (s.ignoreAffinity || p.selects(node)) && (!s.honorTaints || p.tolerates(node))
	}
	counts := m.count(s.term, counted)
	for _, node := range m.nodes {
		if value, has := node.Labels[s.key]; has && counts[value] == 0 && counted(node) {
			counts[value] = 0
		}
	}
	most := s.maxSkew
	if len(counts) >= max(s.minDomains, 1) {
		most += slices.Min(slices.Collect(maps.Values(counts)))
	}
	if s.matches(p) {
		most--
	}
	return func(value string, has bool) bool { return has && counts[value] <= most }
}

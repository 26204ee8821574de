package autoscaler

import (
	"context"
	"errors"
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// state is one scan's model of the cluster. Planning moves pods around in it.
type state struct {
	groups  []*group
	nodes   []*node
	pending []corev1.Pod
}

// group is a MachineSet with bounds.
type group struct {
	set            *machinev1.MachineSet
	min, max, size int
	nodes          []*node
}

type node struct {
	name        string
	labels      labels.Set
	allocatable kube.Resources
	// daemons is what DaemonSets request, and pods are the others.
	daemons kube.Resources
	pods    []corev1.Pod
	group   *group
	machine *machinev1.Machine
}

func (n *node) workload() (sum kube.Resources) {
	for _, pod := range n.pods {
		sum = sum.Plus(kube.Requests(pod))
	}
	return sum
}

func (n *node) fits(pod corev1.Pod) bool {
	return kube.Requests(pod).Fits(n.allocatable.Minus(n.daemons).Minus(n.workload())) &&
		labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(n.labels)
}

// place puts pod on the first node that has room.
func place(pod corev1.Pod, nodes []*node) bool {
	i := slices.IndexFunc(nodes, func(n *node) bool { return n.fits(pod) })
	if i >= 0 {
		nodes[i].pods = append(nodes[i].pods, pod)
	}
	return i >= 0
}

// template is what a new node of the group would look like, going by one that exists.
func (g *group) template() *node {
	if len(g.nodes) == 0 {
		return &node{}
	}
	return &node{labels: g.nodes[0].labels, allocatable: g.nodes[0].allocatable, daemons: g.nodes[0].daemons}
}

func read(ctx context.Context, cluster *plane.Plane) (*state, error) {
	var sets machinev1.MachineSetList
	var machines machinev1.MachineList
	var nodes corev1.NodeList
	var pods corev1.PodList
	err := errors.Join(
		cluster.List(ctx, &sets), cluster.List(ctx, &machines), cluster.List(ctx, &nodes), cluster.List(ctx, &pods),
	)
	if err != nil {
		return nil, err
	}
	s, byName := &state{}, map[string]*node{}
	for _, n := range nodes.Items {
		if kube.NodeUsable(n) {
			byName[n.Name] = &node{name: n.Name, labels: n.Labels, allocatable: kube.ResourcesOf(n.Status.Allocatable)}
			s.nodes = append(s.nodes, byName[n.Name])
		}
	}
	for _, pod := range pods.Items {
		switch n := byName[pod.Spec.NodeName]; {
		case n != nil && kube.IsDaemon(pod):
			n.daemons = n.daemons.Plus(kube.Requests(pod))
		case n != nil:
			n.pods = append(n.pods, pod)
		case unschedulable(pod):
			s.pending = append(s.pending, pod)
		}
	}
	for i, set := range sets.Items {
		low, lowErr := strconv.Atoi(set.Annotations[apis.MinSizeAnnotation])
		high, highErr := strconv.Atoi(set.Annotations[apis.MaxSizeAnnotation])
		if lowErr != nil || highErr != nil || set.Spec.Replicas == nil {
			continue
		}
		g := &group{set: &sets.Items[i], min: low, max: high, size: int(*set.Spec.Replicas)}
		for j, m := range machines.Items {
			ref := m.Status.NodeRef
			if ref != nil && byName[ref.Name] != nil && metav1.IsControlledBy(&m, &set) && m.DeletionTimestamp == nil {
				n := byName[ref.Name]
				n.group, n.machine, g.nodes = g, &machines.Items[j], append(g.nodes, n)
			}
		}
		s.groups = append(s.groups, g)
	}
	return s, nil
}

func unschedulable(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && !kube.IsDaemon(pod) &&
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable
		})
}

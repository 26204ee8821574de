package autoscaler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const defaultThreshold = 0.5

// daemonsBy has the namespaces whose DaemonSets run on any node with an annotation.
var daemonsBy = map[string][]string{
	"machineconfiguration.openshift.io/state": {"openshift-machine-config-operator", "openshift-dns", "openshift-monitoring"},
	"k8s.ovn.org/node-subnets":                {"openshift-ovn-kubernetes"},
}

// Pool is some autoscaled MachineSets, as the autoscaler sees them.
type Pool struct {
	Sets []Set
	// ScaleDown is the ClusterAutoscaler's section, and Threshold the fraction that it comes to.
	ScaleDown apis.ScaleDown
	Threshold float64
}

// Set is one MachineSet with bounds.
type Set struct {
	Name string
	// Pool is Hive's name for the pool that the set belongs to, if any.
	Pool               string
	Min, Max, Replicas int
	Machines           int
	Nodes              []Node
	// Failure is the error of a Machine that the cloud refused.
	Failure string
	// Grown is when its newest Machine was made, and Leaving reports one that is being deleted.
	Grown   time.Time
	Leaving bool
}

// Node is a worker and how full the autoscaler takes it to be.
type Node struct {
	Name        string
	Created     time.Time
	Ready       bool
	Allocatable kube.Resources
	// Utilization is the larger of the CPU and memory shares, and Resource says which.
	Utilization float64
	Resource    string
	// Idle is the utilization with only the pods that every node runs.
	Idle float64
	// Workloads are the requests of the pods that would have to move, and Free is the room left for others'.
	Workloads []kube.Resources
	Free      kube.Resources
	// DaemonsSeen is false when the snapshot plainly lacks some of the node's DaemonSet pods.
	DaemonsSeen bool
}

// ReadPool returns every autoscaled MachineSet of a snapshot.
func ReadPool(s *evidence.Snapshot) (Pool, error) {
	sets, setsErr := evidence.List[machinev1.MachineSet](s, evidence.MachineSets)
	machines, machinesErr := evidence.List[machinev1.Machine](s, evidence.Machines)
	nodes, nodesErr := evidence.List[corev1.Node](s, evidence.Nodes)
	pods, podsErr := evidence.List[corev1.Pod](s, evidence.Pods)
	autoscalers, autoscalersErr := evidence.List[apis.ClusterAutoscaler](s, evidence.ClusterAutoscalers)
	if err := errors.Join(setsErr, machinesErr, nodesErr, podsErr, autoscalersErr); err != nil {
		return Pool{}, err
	}
	var settings apis.ClusterAutoscalerSpec
	if i := slices.IndexFunc(autoscalers, func(a apis.ClusterAutoscaler) bool { return a.Name == "default" }); i >= 0 {
		settings = autoscalers[i].Spec
	}
	pool := Pool{ScaleDown: settings.ScaleDown, Threshold: defaultThreshold}
	if text := settings.ScaleDown.UtilizationThreshold; text != "" {
		var err error
		if pool.Threshold, err = strconv.ParseFloat(text, 64); err != nil {
			return Pool{}, fmt.Errorf("the ClusterAutoscaler's utilizationThreshold: %w", err)
		}
	}
	byName := measure(nodes, pods, ptr.Deref(settings.IgnoreDaemonsetsUtilization, false))
	for _, ms := range sets {
		set := Set{Name: ms.Name, Pool: ms.Labels[apis.MachinePoolLabel], Replicas: int(ptr.Deref(ms.Spec.Replicas, 1))}
		var minErr, maxErr error
		set.Min, minErr = strconv.Atoi(ms.Annotations[apis.MinSizeAnnotation])
		set.Max, maxErr = strconv.Atoi(ms.Annotations[apis.MaxSizeAnnotation])
		if minErr != nil || maxErr != nil {
			continue // the autoscaler passes over it too
		}
		for _, machine := range machines {
			if owner := metav1.GetControllerOfNoCopy(&machine); owner == nil || owner.Name != ms.Name || machine.Namespace != ms.Namespace {
				continue
			}
			set.Machines++
			if set.Leaving = set.Leaving || machine.DeletionTimestamp != nil; machine.CreationTimestamp.After(set.Grown) {
				set.Grown = machine.CreationTimestamp.Time
			}
			set.Failure = cmp.Or(set.Failure, ptr.Deref(machine.Status.ErrorMessage, ""))
			if ref := machine.Status.NodeRef; ref != nil && byName[ref.Name].Name != "" {
				set.Nodes = append(set.Nodes, byName[ref.Name])
			}
		}
		pool.Sets = append(pool.Sets, set)
	}
	return pool, nil
}

// measure follows the autoscaler: requests over allocatable. Ignored DaemonSets come off both sides.
func measure(nodes []corev1.Node, pods []corev1.Pod, ignoreDaemonSets bool) map[string]Node {
	type load struct {
		all, fixed, ignored kube.Resources
		workloads           []kube.Resources
		daemonNamespaces    []string
	}
	loads := map[string]load{}
	for _, pod := range pods {
		l, requests := loads[pod.Spec.NodeName], kube.Requests(pod)
		if kube.IsDaemon(pod) {
			l.daemonNamespaces = append(l.daemonNamespaces, pod.Namespace)
		}
		switch {
		case kube.IsDaemon(pod) && ignoreDaemonSets:
			l.ignored = l.ignored.Plus(requests)
		case kube.IsDaemon(pod) || kube.IsStatic(pod):
			l.all, l.fixed = l.all.Plus(requests), l.fixed.Plus(requests)
		default:
			l.all, l.workloads = l.all.Plus(requests), append(l.workloads, requests)
		}
		loads[pod.Spec.NodeName] = l
	}
	byName := map[string]Node{}
	for _, node := range nodes {
		n := Node{Name: node.Name, Created: node.CreationTimestamp.Time, Ready: kube.NodeReady(node), Allocatable: kube.ResourcesOf(node.Status.Allocatable), Resource: "memory"}
		l := loads[node.Name]
		room := n.Allocatable.Minus(l.ignored)
		cpu, memory := l.all.Share(room)
		if n.Utilization = memory; cpu > memory {
			n.Utilization, n.Resource = cpu, "CPU"
		}
		cpu, memory = l.fixed.Share(room)
		n.Idle, n.Workloads, n.Free = max(cpu, memory), l.workloads, room.Minus(l.all)
		n.DaemonsSeen = l.daemonNamespaces != nil
		for annotation := range node.Annotations {
			for _, namespace := range daemonsBy[annotation] {
				n.DaemonsSeen = n.DaemonsSeen && slices.Contains(l.daemonNamespaces, namespace)
			}
		}
		byName[node.Name] = n
	}
	return byName
}

// Only returns the sets of one Hive pool.
func (p Pool) Only(name string) Pool {
	p.Sets = slices.DeleteFunc(slices.Clone(p.Sets), func(s Set) bool { return s.Pool != name })
	return p
}

// Size is a way to count a set.
type Size func(Set) int

// Minimum counts a set's lower bound.
func Minimum(s Set) int { return s.Min }

// Maximum counts a set's upper bound.
func Maximum(s Set) int { return s.Max }

// Workers counts a set's nodes.
func Workers(s Set) int { return len(s.Nodes) }

// Total adds up the sets.
func (p Pool) Total(size Size) (total int) {
	for _, set := range p.Sets {
		total += size(set)
	}
	return total
}

// Shape reads like "10 workers [4 3 3]".
func (p Pool) Shape(size Size) string {
	counts := []int{}
	for _, set := range p.Sets {
		counts = append(counts, size(set))
	}
	return fmt.Sprintf("%d workers %v", p.Total(size), counts)
}

// Settled reports a pool with no machine on its way in or out.
func (p Pool) Settled() bool {
	return len(p.Sets) > 0 && !slices.ContainsFunc(p.Sets, func(s Set) bool {
		return s.Machines != s.Replicas || len(s.Nodes) != s.Replicas || slices.ContainsFunc(s.Nodes, func(n Node) bool { return !n.Ready })
	})
}

// Failure is a clause that gives a failed Machine's error, or is empty.
func (p Pool) Failure() string {
	if i := slices.IndexFunc(p.Sets, func(s Set) bool { return s.Failure != "" }); i >= 0 {
		return "; a Machine failed: " + p.Sets[i].Failure
	}
	return ""
}

// At reports a pool that has settled at a size.
func (p Pool) At(size Size) bool { return p.Settled() && p.Shape(Workers) == p.Shape(size) }

// Nodes returns the nodes of all sets.
func (p Pool) Nodes() (nodes []Node) {
	for _, set := range p.Sets {
		nodes = append(nodes, set.Nodes...)
	}
	return nodes
}

// Spare returns the nodes of the sets that are above their minimum: the ones that the autoscaler weighs.
func (p Pool) Spare() (nodes []Node) {
	for _, set := range p.Sets {
		if set.Replicas > set.Min {
			nodes = append(nodes, set.Nodes...)
		}
	}
	return nodes
}

// Removable reports a node under the threshold.
func (p Pool) Removable(n Node) bool { return n.Utilization < p.Threshold }

// Held reports a node that no workload's leaving could bring under the threshold.
func (p Pool) Held(n Node) bool { return n.Idle >= p.Threshold }

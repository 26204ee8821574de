package autoscaler

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// This file weighs a node by the rules of the autoscaler of 4.18 to 4.22.

const (
	disabledAnnotation = "cluster-autoscaler.kubernetes.io/scale-down-disabled"
	deletingTaint      = "ToBeDeletedByClusterAutoscaler"
	gpuLabel           = "cluster-api/accelerator"

	defaultPriorityCutoff = -10

	// The minor versions of Kubernetes in those releases.
	kube419, kube420, kube422 = 32, 33, 35
)

// gpuResources are in the order in which 4.22 tries them. Earlier versions know only the first.
var gpuResources = []corev1.ResourceName{
	"nvidia.com/gpu", "habana.ai/gaudi", "gpu.intel.com/xe", "amd.com/gpu", "microsoft.com/directx",
}

// Node is a worker and how full the autoscaler takes it to be.
type Node struct {
	Name        string
	Created     time.Time
	Ready       bool
	Allocatable kube.Resources
	// ReservedMiB is the memory that pods cannot have: the system's, and the margin for evictions.
	ReservedMiB int64
	// Utilization is the share of its GPUs or else the larger of the CPU and memory shares. Resource says which.
	Utilization float64
	Resource    string
	// Idle is the utilization with only the pods that every node runs.
	Idle float64
	// Threshold is the one for this node. From 4.22, a node that is exactly at it may go too.
	Threshold   float64
	AtThreshold bool
	// Exempt says why the node's requests decide nothing, and Blocker names a pod that may not be evicted, and why.
	Exempt, Blocker string
	// Leaving reports a node that the autoscaler is removing.
	Leaving bool
	// workloads are the pods that would have to move.
	workloads []*pod
	// Unweighed says what the snapshot plainly lacks to tell what DaemonSets take.
	Unweighed string
}

func (n Node) under(share float64) bool {
	return share < n.Threshold || n.AtThreshold && share == n.Threshold
}

// Removable reports a node that the threshold lets go.
func (n Node) Removable() bool { return n.Exempt == "" && n.under(n.Utilization) }

// Held reports a node that no workload's leaving could bring under the threshold.
func (n Node) Held() bool { return n.Exempt == "" && !n.under(n.Idle) }

// rules are the settings that apply to one set's nodes.
type rules struct {
	threshold, gpuThreshold float64
	priorityCutoff          int32
	ignoreDaemonSets        bool
	// keepLocalStorage makes a pod with local storage block its node's removal.
	keepLocalStorage bool
}

// gpu returns the one resource that a node with a GPU is weighed by, or "".
func (w workers) gpu(node *corev1.Node) corev1.ResourceName {
	for i, name := range gpuResources {
		if amount := node.Status.Allocatable[name]; !amount.IsZero() && (i == 0 || w.minor >= kube422) {
			return name
		}
	}
	if _, labelled := node.Labels[gpuLabel]; labelled {
		return gpuResources[0]
	}
	return ""
}

// load is the requests of a node's pods. Ignored DaemonSets come off what the node can allocate.
type load struct{ all, fixed, ignored corev1.ResourceList }

func add(total, more corev1.ResourceList) {
	for name, amount := range more {
		sum := total[name]
		sum.Add(amount)
		total[name] = sum
	}
}

func (l load) share(requests corev1.ResourceList, node *corev1.Node, name corev1.ResourceName) float64 {
	requested, allocatable, ignored := requests[name], node.Status.Allocatable[name], l.ignored[name]
	if room := allocatable.MilliValue() - ignored.MilliValue(); room > 0 {
		return float64(requested.MilliValue()) / float64(room)
	}
	return 0
}

func beingRemoved(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == deletingTaint })
}

func (w workers) weigh(node *corev1.Node, r rules) Node {
	n := Node{
		Name: node.Name, Created: node.CreationTimestamp.Time, Ready: kube.NodeReady(*node),
		Allocatable: kube.ResourcesOf(node.Status.Allocatable), Threshold: r.threshold, AtThreshold: w.minor >= kube422,
		Leaving: beingRemoved(node),
	}
	n.ReservedMiB = (node.Status.Capacity.Memory().Value() - n.Allocatable.Memory) >> 20
	l := load{corev1.ResourceList{}, corev1.ResourceList{}, corev1.ResourceList{}}
	for _, p := range w.pods[node.Name] {
		switch {
		case p.expendable(r.priorityCutoff):
		case p.daemon && r.ignoreDaemonSets:
			add(l.ignored, p.requests)
		case p.longTerminating:
		case p.daemon || p.static:
			add(l.all, p.requests)
			add(l.fixed, p.requests)
		default:
			add(l.all, p.requests)
			n.workloads = append(n.workloads, p)
			if n.Blocker == "" && p.pinned != "" {
				n.Blocker = p.String() + " (" + p.pinned + ")"
			} else if n.Blocker == "" && p.localStorage && r.keepLocalStorage {
				n.Blocker = p.String() + " (it has local storage)"
			}
		}
	}
	weighed, gpu := []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceCPU}, w.gpu(node)
	if gpu != "" {
		weighed, n.Threshold = []corev1.ResourceName{gpu}, r.gpuThreshold
	}
	for i, name := range weighed {
		if share := l.share(l.all, node, name); i == 0 || share > n.Utilization {
			n.Utilization, n.Resource = share, strings.Replace(string(name), "cpu", "CPU", 1)
		}
		n.Idle = max(n.Idle, l.share(l.fixed, node, name))
	}
	switch gpus := node.Status.Allocatable[gpu]; {
	case node.Annotations[disabledAnnotation] == "true":
		n.Exempt = "it has the annotation " + disabledAnnotation
	case w.minor >= kube422 && w.devices[node.Name] && gpus.IsZero():
		n.Exempt = "it is weighed by its dynamically allocated devices alone"
		if slices.ContainsFunc(w.pods[node.Name], func(p *pod) bool { return p.daemon && p.claimsDevices }) {
			n.Unweighed = "how many of its devices its DaemonSets claim"
		}
	case n.Allocatable.MilliCPU == 0 || n.Allocatable.Memory == 0:
		n.Unweighed = "what it can allocate"
	case !w.daemonsSeen(node):
		n.Unweighed = "some of its DaemonSet pods"
	}
	return n
}

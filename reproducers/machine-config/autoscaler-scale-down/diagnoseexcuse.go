package autoscaler

import (
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// This file has the reasons, besides the threshold, for which the autoscaler leaves a node where it is.

// The autoscaler stops once both of these are passed. A new node has startupTime to get ready.
const (
	toleratedUnready, toleratedUnreadyShare = 3, 0.45
	startupTime                             = 15 * time.Minute
)

// cluster is what the autoscaler looks at beyond one pool.
type cluster struct {
	room
	// halt says why the autoscaler removes no node at all, or is empty.
	halt string
	// floors are the least that the cluster must keep.
	floors []floor
}

// newCluster is given the last time at which any autoscaled pool grew, and the autoscaler's Deployment if it is known.
func (p Pool) newCluster(grown time.Time, autoscaler *appsv1.Deployment) cluster {
	w := p.workers
	c := cluster{room: newRoom(w, p.rules.priorityCutoff), floors: w.floors(p.limits)}
	unready := 0
	for _, node := range w.nodes {
		if !ready(node) && w.now.Sub(node.CreationTimestamp.Time) >= startupTime {
			unready++
		}
	}
	switch {
	case autoscaler != nil && down(autoscaler):
		c.halt = "the autoscaler is not running: Deployment " + autoscaler.Name + " has no available replica"
	case unready > toleratedUnready && float64(unready) > toleratedUnreadyShare*float64(len(w.nodes)):
		c.halt = fmt.Sprintf("the autoscaler has stopped, with %d of %d nodes not ready", unready, len(w.nodes))
	case w.now.Sub(grown) < delay(p.ScaleDown.DelayAfterAdd, defaultDelay)*3/2:
		c.halt = "another pool has just scaled up, which delays every scale-down"
	}
	return c
}

// deploymentIn returns nil for one that the snapshot lacks.
func deploymentIn(s *evidence.Snapshot, name string) *appsv1.Deployment {
	all, _ := evidence.List[appsv1.Deployment](s, evidence.Deployments)
	if i := slices.IndexFunc(all, func(d appsv1.Deployment) bool { return d.Name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

func down(d *appsv1.Deployment) bool {
	return ptr.Deref(d.Spec.Replicas, 1) == 0 || d.Status.AvailableReplicas == 0 && d.Status.ObservedGeneration > 0
}

// ready is stricter than the node's own condition, as the autoscaler is.
func ready(node *corev1.Node) bool {
	return kube.NodeReady(*node) && !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return (c.Type == corev1.NodeDiskPressure || c.Type == corev1.NodeNetworkUnavailable) &&
			c.Status == corev1.ConditionTrue
	})
}

// floor is a minimum of the ClusterAutoscaler's resourceLimits.
type floor struct {
	name string
	// spare is how much the cluster has above it, and of how much a node has.
	spare int64
	of    func(*corev1.Node) int64
}

func (w workers) floors(limits apis.ResourceLimits) (floors []floor) {
	keep := func(name string, least int64, of func(*corev1.Node) int64) {
		if least <= 0 {
			return
		}
		f := floor{name, -least, of}
		for _, node := range w.nodes {
			if !beingRemoved(node) {
				f.spare += of(node)
			}
		}
		floors = append(floors, f)
	}
	keep("cores", int64(limits.Cores.Min), func(n *corev1.Node) int64 { return n.Status.Capacity.Cpu().Value() })
	keep("memory", int64(limits.Memory.Min)<<30,
		func(n *corev1.Node) int64 { return n.Status.Capacity.Memory().Value() })
	for _, gpus := range limits.GPUs {
		keep("GPUs of type "+gpus.Type, int64(gpus.Min), func(n *corev1.Node) int64 {
			if amount := n.Status.Allocatable[w.gpu(n)]; n.Labels[gpuLabel] == gpus.Type {
				return amount.Value()
			}
			return 0
		})
	}
	return floors
}

func delay(text string, otherwise time.Duration) time.Duration {
	if parsed, err := time.ParseDuration(text); err == nil {
		return parsed
	}
	return otherwise
}

// patience is half as long again as the autoscaler takes to remove a node that was never needed.
func (p Pool) patience(set Set) time.Duration {
	unneeded := delay(set.Options[unneededOption], delay(p.ScaleDown.UnneededTime, defaultDelay))
	return (delay(p.ScaleDown.DelayAfterAdd, defaultDelay) + unneeded) * 3 / 2
}

// excuse says why a node would be there even if the threshold allowed its removal, or is empty.
func (p Pool) excuse(c cluster, set Set, n Node) string {
	young := func(since time.Time) bool { return c.now.Sub(since) < p.patience(set) }
	switch {
	case set.LeftAlone != "":
		return set.LeftAlone
	case set.Replicas <= set.Min:
		return "it is at its minimum"
	case set.Machines != set.Replicas || set.Leaving:
		return "nodes are joining or leaving"
	case young(set.Grown) || slices.ContainsFunc(set.Nodes, func(n Node) bool { return young(n.Created) }):
		return "it has just scaled up"
	case len(set.Nodes) <= set.Min:
		return "its Machines above the minimum have no node"
	case c.halt != "":
		return c.halt
	case n.Blocker != "":
		return "they run pods that may not be evicted, such as " + n.Blocker
	}
	for _, f := range c.floors {
		if amount := f.of(c.nodes[n.Name]); amount > 0 && amount > f.spare {
			return "the cluster would have less than the minimum of " + f.name +
				" in the ClusterAutoscaler's resourceLimits"
		}
	}
	if pod := c.homeless(n); pod != "" {
		return "its workloads need the nodes: no other node would take " + pod
	}
	return ""
}

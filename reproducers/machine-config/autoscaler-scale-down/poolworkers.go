package autoscaler

import (
	"cmp"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

var resourceSlices = evidence.NewKind("resource.k8s.io", "v1", "ResourceSlice", "resourceslices")

// daemonsBy has the namespaces whose DaemonSets run on any Linux node with an annotation.
var daemonsBy = map[string][]string{
	"machineconfiguration.openshift.io/state": {
		"openshift-machine-config-operator", "openshift-dns", "openshift-monitoring",
	},
	"k8s.ovn.org/node-subnets": {"openshift-ovn-kubernetes"},
}

// workers is a cluster's nodes with what runs on them.
type workers struct {
	now   time.Time
	nodes map[string]*corev1.Node
	// pods has them by node.
	pods, inNamespace map[string][]*pod
	// repelling are the pods that keep others away, by anti-affinity or by a port of the host.
	repelling []*pod
	anyDaemon bool
	budgets   map[string][]budget
	// devices has the nodes that publish devices for dynamic allocation.
	devices map[string]bool
	// minor is that of the newest kubelet, which stands for the autoscaler's.
	minor uint
}

func readWorkers(s *evidence.Snapshot) (workers, error) {
	w := workers{
		now: s.Now, nodes: map[string]*corev1.Node{}, pods: map[string][]*pod{}, inNamespace: map[string][]*pod{},
		budgets: readBudgets(s), devices: map[string]bool{},
	}
	nodes, nodesErr := evidence.List[corev1.Node](s, evidence.Nodes)
	for i, node := range nodes {
		w.nodes[node.Name] = &nodes[i]
		if v, err := version.ParseGeneric(node.Status.NodeInfo.KubeletVersion); err == nil {
			w.minor = max(w.minor, v.Minor())
		}
	}
	podsErr := evidence.Each(s, evidence.Pods, func(whole *corev1.Pod) {
		if whole.Status.Phase == corev1.PodSucceeded || whole.Status.Phase == corev1.PodFailed {
			return
		}
		p, node := w.readPod(whole), whole.Spec.NodeName
		w.pods[node], w.inNamespace[p.namespace] = append(w.pods[node], p), append(w.inNamespace[p.namespace], p)
		w.devices[node], w.anyDaemon = w.devices[node] || p.claimsDevices, w.anyDaemon || p.daemon
		if p.apart != nil || p.hostPorts != nil {
			w.repelling = append(w.repelling, p)
		}
	})
	// Few collections have these. Without them, a pod's claim gives such a node away.
	published, _ := evidence.List[struct {
		Spec struct {
			NodeName string `json:"nodeName"`
		} `json:"spec"`
	}](s, resourceSlices)
	for _, slice := range published {
		w.devices[slice.Spec.NodeName] = true
	}
	return w, errors.Join(nodesErr, podsErr)
}

// daemonsSeen is false where the snapshot plainly lacks some of a node's DaemonSet pods.
func (w workers) daemonsSeen(node *corev1.Node) bool {
	// The platform's DaemonSets are for Linux only.
	if cmp.Or(node.Labels[corev1.LabelOSStable], node.Status.NodeInfo.OperatingSystem, "linux") != "linux" {
		return true
	}
	var namespaces []string
	for _, p := range w.pods[node.Name] {
		if p.daemon {
			namespaces = append(namespaces, p.namespace)
		}
	}
	for annotation := range node.Annotations {
		if slices.ContainsFunc(daemonsBy[annotation], func(ns string) bool {
			return !slices.Contains(namespaces, ns)
		}) {
			return false
		}
	}
	// A node that the platform does not manage may have none, if the pods include both its own and DaemonSets'.
	return w.pods[node.Name] != nil && w.anyDaemon
}

package workerloop

import (
	"slices"
	"strings"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// The cloud controller manager says DeletingNode when a node's instance is gone. kube-controller-manager
// says RemovingNode after any node's deletion, so that proves nothing.
const (
	deletingNode = "DeletingNode"
	removingNode = "RemovingNode"
)

// plannedRemoval holds the events that come before a scale-down or an upgrade takes a node.
var plannedRemoval = []string{"NodeNotSchedulable", "ScaleDown", "Cordon", "Drain"}

// lostNodes names the nodes whose instance vanished after a time, with no sign that anybody meant it to.
func (h *hub) lostNodes(after time.Time) (lost []string) {
	deleted, planned := map[string]bool{}, map[string]bool{}
	for _, event := range h.events(metav1.NamespaceDefault).items {
		if node := event.InvolvedObject.Name; event.InvolvedObject.Kind == "Node" {
			seen := kube.LastSeen(event)
			deleted[node] = deleted[node] || event.Reason == deletingNode && (seen.IsZero() || !seen.Before(after))
			planned[node] = planned[node] || slices.Contains(plannedRemoval, event.Reason)
		}
	}
	for node, gone := range deleted {
		if gone && !planned[node] {
			lost = append(lost, node)
		}
	}
	slices.Sort(lost)
	return lost
}

// nodesFailing notes every sign that the management cluster has been losing nodes since about a time.
func (h *hub) nodesFailing(d *Diagnosis, since time.Time) bool {
	var signs []string
	if lost := h.lostNodes(since.Add(-h.Patience)); len(lost) > 0 {
		signs = append(signs, "DeletingNode events, with no drain before them, for "+strings.Join(lost, ", "))
	}
	for _, node := range h.nodes.items {
		if !kube.NodeReady(node) && !node.Spec.Unschedulable && h.outlasts(node.CreationTimestamp) {
			signs = append(signs, "node "+node.Name+" is not ready")
		}
	}
	for _, machine := range h.machines.items {
		switch {
		case machine.DeletionTimestamp != nil:
		case machine.Status.Phase != nil && *machine.Status.Phase == machinev1.PhaseFailed:
			sign := "Machine " + machine.Name + " has failed"
			if machine.Status.ErrorMessage != nil {
				sign += ": " + oneLine(*machine.Status.ErrorMessage)
			}
			signs = append(signs, sign)
		case machine.Status.NodeRef == nil && h.outlasts(machine.CreationTimestamp):
			signs = append(signs, "Machine "+machine.Name+" never got a node")
		}
	}
	for _, sign := range signs {
		d.saw("management cluster: %s", sign)
	}
	for _, err := range []error{h.nodes.err, h.machines.err, h.events(metav1.NamespaceDefault).err} {
		if err != nil {
			d.lacks("%v", err)
		}
	}
	if !h.nodeHistoryKnown() {
		d.lacks("the management cluster's nodes, with the events of namespace default and the Machines of openshift-machine-api")
	}
	return len(signs) > 0
}

// nodeHistoryKnown is false for a dump, which has events but not those of the namespace that nodes' events are in.
func (h *hub) nodeHistoryKnown() bool {
	events := h.events(metav1.NamespaceDefault)
	return len(h.nodes.items) > 0 && events.err == nil && len(events.items)+len(h.machines.items) > 0
}

func (h *hub) operatorDown(d *Diagnosis) bool {
	for _, deployment := range h.deployments("hypershift").items {
		if deployment.Name == "operator" && deployment.Status.AvailableReplicas == 0 {
			d.saw("the HyperShift operator has no available replica")
			return true
		}
	}
	return false
}

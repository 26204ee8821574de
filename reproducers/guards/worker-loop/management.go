package workerloop

import (
	"fmt"
	"slices"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// The cloud controller manager says DeletingNode when a node's instance is gone. kube-controller-manager
// says RemovingNode after any node's deletion, so that proves nothing.
const (
	deletingNode = "DeletingNode"
	removingNode = "RemovingNode"
)

// The events that come before a scale-down or an upgrade takes a node, and those that show that it came back.
var (
	removalBegins = []string{"NodeNotSchedulable", "ScaleDown", "Cordon", "Drain"}
	removalEnds   = []string{"NodeSchedulable", "Uncordon", "ScaleDownFailed"}
)

// removalTakes is how long a planned removal may go without an event. An older cordon explains no loss.
const removalTakes = 30 * time.Minute

// lostNodes names the nodes whose instance vanished after a time, with no sign that anybody meant it to.
func (h *hub) lostNodes(after time.Time) (lost []string) {
	byNode := map[string][]corev1.Event{}
	for _, event := range h.events(metav1.NamespaceDefault).items {
		if event.InvolvedObject.Kind == "Node" {
			byNode[event.InvolvedObject.Name] = append(byNode[event.InvolvedObject.Name], event)
		}
	}
	for node, events := range byNode {
		if slices.ContainsFunc(events, func(e corev1.Event) bool {
			seen := kube.LastSeen(e)
			return e.Reason == deletingNode && (seen.IsZero() || !seen.Before(after)) && !planned(events, seen)
		}) {
			lost = append(lost, node)
		}
	}
	slices.Sort(lost)
	return lost
}

// planned reports that a removal was under way when a node went, and had begun before the node failed. Whoever drains
// a node that is already down reacts to its loss.
func planned(events []corev1.Event, gone time.Time) bool {
	latest := func(until time.Time, reasons ...string) (at time.Time, found bool) {
		for _, e := range events {
			// A repeated event has the time of its last occurrence, which may be after the one that counts.
			// Newer recorders give the first as eventTime.
			for _, seen := range []time.Time{e.FirstTimestamp.Time, e.EventTime.Time, kube.LastSeen(e)} {
				if slices.Contains(reasons, e.Reason) && (until.IsZero() || !seen.After(until)) && !seen.Before(at) &&
					(!seen.IsZero() || kube.LastSeen(e).IsZero()) {
					at, found = seen, true
				}
			}
		}
		return at, found
	}
	failed := gone
	if down, ok := latest(gone, "NodeNotReady"); ok {
		if up, _ := latest(gone, "NodeReady"); down.After(up) {
			failed = down
		}
	}
	began, cordoned := latest(failed, removalBegins...)
	ended, uncordoned := latest(failed, removalEnds...)
	recent := failed.IsZero() || began.IsZero() || failed.Sub(began) <= removalTakes
	return cordoned && recent && (!uncordoned || ended.Before(began))
}

// nodesFailing notes every sign that the management cluster has been losing nodes since about a time.
func (h *hub) nodesFailing(d *Diagnosis, since time.Time) bool {
	var signs []string
	if lost := h.lostNodes(since.Add(-h.Patience)); len(lost) > 0 {
		signs = append(signs, fmt.Sprintf("DeletingNode events, with no drain before them, for %s, such as %s",
			count(len(lost), "node"), lost[0]))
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
		d.lacks("the management cluster's nodes, with the events of namespace default and the Machines of " +
			"openshift-machine-api")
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

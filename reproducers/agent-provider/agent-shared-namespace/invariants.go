package agents

import (
	"fmt"
	"slices"

	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Adopted names the hosts that are bound to another cluster than their own.
func (f Fleet) Adopted() (found []string) {
	for _, h := range f.Hosts {
		if h.MeantFor != "" && h.TakenBy() != "" && h.TakenBy() != h.MeantFor {
			found = append(found,
				fmt.Sprintf("%s was meant for %s, and %s took it", h.Hostname(), h.MeantFor, h.TakenBy()))
		}
	}
	return found
}

// Stale names the hosts whose label keeps every pool off them, for the sake of an AgentMachine that does not hold them.
func (f Fleet) Stale() (found []string) {
	for _, h := range f.Hosts {
		label, labelled := h.Labels[apis.ClaimLabel]
		// The label is written before the AgentMachine's status.
		if labelled && !slices.ContainsFunc(f.Claims,
			func(c apis.AgentMachine) bool { return c.Name == label && (h.Holds(c) || c.Status.AgentRef == nil) }) {
			found = append(found,
				fmt.Sprintf("%s is %s, and its stale %s label names %s, which is gone or holds another", h.Hostname(),
					h.State(), apis.ClaimLabel, label))
		}
	}
	return found
}

// Inconsistent names the hosts whose AgentMachines, label, annotation and cluster disagree. It holds only while no
// Machine is being deleted.
func (f Fleet) Inconsistent() (found []string) {
	for _, h := range f.Hosts {
		claims := slices.DeleteFunc(slices.Clone(f.Claims), func(c apis.AgentMachine) bool { return !h.Holds(c) })
		if len(claims) > 1 {
			found = append(found,
				fmt.Sprintf("%s is held by both %s and %s", h.Hostname(), claims[0].Name, claims[1].Name))
		} else if len(claims) == 1 {
			claim, boundIn := claims[0], ptr.Deref(h.Spec.ClusterDeploymentName, apis.Reference{}).Namespace
			if h.Labels[apis.ClaimLabel] != claim.Name ||
				h.Annotations[apis.ClaimNamespaceAnnotation] != claim.Namespace || boundIn != claim.Namespace {
				found = append(found,
					fmt.Sprintf("%s is held by %s, but its label, annotation and cluster do not all say so",
						h.Hostname(), claim.Name))
			}
		}
	}
	return found
}

// torn names the hosts that began to leave a cluster while an AgentMachine that nobody had deleted held them.
func (h History) torn() (found []string) {
	for _, change := range h.Agents {
		host := Host{Agent: change.Object}
		if !host.State().Removing() {
			continue
		}
		for _, claim := range evidence.StateAt(h.Claims, change.At) {
			if host.Holds(claim) && !h.everDeleted(claim) {
				found = append(found,
					fmt.Sprintf("%s was unbound while %s, which nobody deleted, held it", host.Hostname(), claim.Name))
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// passedOver names the released hosts that have booted discovery again, and that a waiting AgentMachine could take but
// does not.
func (o Observation) passedOver() (found []string) {
	for _, h := range o.Fleet.Hosts {
		waiting := slices.ContainsFunc(o.Fleet.Claims, func(c apis.AgentMachine) bool {
			return c.Status.AgentRef == nil && h.Matches(c.Spec.AgentLabelSelector)
		})
		if waiting && apis.Claimable(h.Agent) && !o.History.removedAt(h).IsZero() {
			found = append(found, h.Hostname()+" was released and has booted discovery again, "+
				"and the pool that is short does not take it")
		}
	}
	return found
}

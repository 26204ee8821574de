package agents

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Observation is a fleet after the trigger, and how it came to be so.
type Observation struct {
	Fleet Fleet
	// Subject is the cluster whose hosts booted.
	Subject string
	// Nodes has each guest's, by the name of its cluster. The judge goes by these, never by an AgentMachine's
	// status.ready.
	Nodes   map[string][]corev1.Node
	History History
	// Interrupted has the name of each Machine that was deleted on purpose, by the name of its Agent.
	Interrupted map[string]string
	// Idle is how long nothing has changed, and Patience how long that must be for a short pool to count.
	Idle, Patience time.Duration
}

// workers counts the subject's Nodes that are Ready and that its pool knows.
func (o Observation) workers() (count int) {
	for _, node := range o.Nodes[o.Subject] {
		if kube.NodeReady(node) && adoptedByPool(node) {
			count++
		}
	}
	return count
}

func adoptedByPool(node corev1.Node) bool {
	return node.Spec.ProviderID != "" && node.Labels[hyperv1.NodePoolLabel] != ""
}

func (o Observation) nodeOf(h Host) corev1.Node {
	nodes := o.Nodes[h.TakenBy()]
	if i := slices.IndexFunc(nodes, func(n corev1.Node) bool { return n.Name == h.Hostname() }); i >= 0 {
		return nodes[i]
	}
	return corev1.Node{}
}

// unsettled says what is still on its way, or is empty.
func (o Observation) unsettled() string {
	var moving []string
	for _, h := range o.Fleet.Hosts {
		if h.State() != apis.KnownUnbound && h.State() != apis.Joined {
			moving = append(moving, h.Hostname()+" is "+string(h.State()))
		}
	}
	for _, machine := range evidence.StateAt(o.History.Machines, o.History.End) {
		if machine.DeletionTimestamp != nil {
			moving = append(moving, machine.Name+" is being deleted")
		}
	}
	return strings.Join(moving, ", ")
}

// missedInstall names a Machine whose deletion did not reach the provider while its host installed.
func (o Observation) missedInstall() string {
	for _, h := range o.Fleet.Hosts {
		machine, interrupted := o.Interrupted[h.Name]
		asked, joined := o.History.releaseAskedAt(machine),
			o.History.firstSeen(h, func(s apis.HostState) bool { return s == apis.Joined })
		if interrupted && (asked.IsZero() || !joined.IsZero() && joined.Before(asked)) {
			return machine
		}
	}
	return ""
}

func (o Observation) wrongRoles() (found []string) {
	for _, h := range o.Fleet.Hosts {
		if node := o.nodeOf(h); adoptedByPool(node) && node.Labels[agent.RoleLabel] != h.Labels[agent.RoleLabel] {
			found = append(found, fmt.Sprintf("%s should have the role %q, and its Node has %q", h.Hostname(),
				h.Labels[agent.RoleLabel], node.Labels[agent.RoleLabel]))
		}
	}
	return found
}

func (o Observation) broken() []string {
	return slices.Concat(
		o.Fleet.Adopted(), o.wrongRoles(), o.Fleet.Stale(), o.Fleet.Inconsistent(), o.History.torn(), o.passedOver(),
	)
}

func (o Observation) healthy() bool {
	wanted := o.Fleet.Cluster(o.Subject).Replicas()
	return wanted > 0 && o.workers() >= wanted && o.broken() == nil
}

// decided reports that watching longer would show nothing new.
func (o Observation) decided() bool {
	return o.unsettled() == "" && (o.healthy() || o.Idle >= o.Patience)
}

// Judge says whether the subject got its workers, and if not, which invariants broke.
func Judge(o Observation) verdict.Finding {
	wanted := o.Fleet.Cluster(o.Subject).Replicas()
	f := verdict.Finding{
		Verdict:  verdict.Inconclusive,
		Expected: fmt.Sprintf("%d of %d workers", wanted, wanted),
		Actual:   fmt.Sprintf("%d of %d workers", o.workers(), wanted),
		Tables:   []verdict.Table{o.hostTable()},
		Timeline: o.History.timeline(o.Fleet),
	}
	switch {
	case o.History.Gap != nil:
		f.Reason = fmt.Sprintf("changes may have been missed: %v", o.History.Gap)
	case wanted == 0 || len(o.Fleet.Hosts) < wanted:
		f.Reason = fmt.Sprintf("the pool asks for %d workers, and %d hosts have booted", wanted, len(o.Fleet.Hosts))
	case o.missedInstall() != "":
		f.Reason = "the trigger did not take effect: the deletion of " + o.missedInstall() + " did not reach the " +
			"provider while its host installed"
	case !o.decided():
		f.Reason = "the hosts have not settled: " +
			cmp.Or(o.unsettled(), fmt.Sprintf("they changed %s ago", o.Idle.Round(time.Second)))
	case o.healthy():
		f.Verdict, f.Reason = verdict.NotReproduced, "Every host joined the cluster that it was "+
			"meant for, with its role."+o.removals()
	case o.broken() == nil:
		f.Reason = "the pool is short, but no host was taken, kept or unbound wrongly, so something else is amiss"
	default:
		f.Verdict, f.Reason = verdict.Reproduced, strings.Join(o.broken(), "\n")+o.removals()
		if o.Fleet.Adopted() != nil {
			f.Reason += "\nA pool without an agentLabelSelector takes any Agent of its namespace. " +
				"That is the provider's design, so this is a hazard of the configuration."
			if o.removals() == "" {
				f.Reason += ` These steps alone do not give "Removing from cluster": that takes a deleted Machine, ` +
					`as in the case machine-deleted.`
			}
		}
	}
	return f
}

// removals tells of each host that the console would have shown as "Removing from cluster".
func (o Observation) removals() (text string) {
	for _, h := range o.Fleet.Hosts {
		at := o.History.removedAt(h)
		if at.IsZero() {
			continue
		}
		text += "\n" + h.Hostname() + ` was "Removing from cluster"`
		if slices.ContainsFunc(evidence.StateAt(o.History.Nodes, at),
			func(n corev1.Node) bool { return n.Name == h.Hostname() && !adoptedByPool(n) }) {
			text += " while it had a Node, with no provider ID and no role"
		}
	}
	return text
}

func (o Observation) hostTable() verdict.Table {
	table := verdict.Table{
		Title:   "hosts",
		Columns: []string{"HOST", "MEANT FOR", "TAKEN BY", "STATE", "INTENDED ROLE", "NODE'S ROLE"},
	}
	for _, h := range o.Fleet.Hosts {
		table.Rows = append(table.Rows, []string{h.Hostname(), h.MeantFor, cmp.Or(h.TakenBy(),
			"-"), string(h.State()), h.Labels[agent.RoleLabel], cmp.Or(o.nodeOf(h).Labels[agent.RoleLabel], "-")})
	}
	return table
}

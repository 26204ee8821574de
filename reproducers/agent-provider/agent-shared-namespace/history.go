package agents

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/dynamic"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// History is every change since a case's trigger. A poll would miss a host that is unbound and bound again.
type History struct {
	Start, End time.Time
	Agents     []evidence.Change[apis.Agent]
	Claims     []evidence.Change[apis.AgentMachine]
	Machines   []evidence.Change[apis.CAPIMachine]
	// Nodes are those of the hosts' own cluster.
	Nodes []evidence.Change[corev1.Node]
	// Gap says why changes may be missing.
	Gap *evidence.Gap
}

// follow starts a watch whose changes read adds to a History.
func follow[T any](ctx context.Context, d *driver, cluster dynamic.Interface, query evidence.Query, field func(
	*History,
) *[]evidence.Change[T]) error {
	recorder, err := evidence.Record[T](ctx, cluster, query)
	d.watches = append(d.watches, func(h *History) error {
		changes, gap := recorder.Changes()
		*field(h) = append(*field(h), changes...)
		slices.SortStableFunc(*field(h), func(a, b evidence.Change[T]) int { return a.At.Compare(b.At) })
		return gap
	})
	return err
}

// record watches until ctx, the case's, ends.
func (d *driver) record(ctx context.Context) error {
	d.start = time.Now()
	hub := d.site.Env.Hub.Dynamic
	errs := []error{
		follow(ctx, d, hub, evidence.Query{Kind: apis.Agents, Namespace: d.site.Env.Name},
			func(h *History) *[]evidence.Change[apis.Agent] { return &h.Agents }),
		follow(ctx, d, d.site.Own.Guest.Dynamic, evidence.Query{Kind: evidence.Nodes},
			func(h *History) *[]evidence.Change[corev1.Node] { return &h.Nodes }),
	}
	for _, cluster := range d.site.Clusters() {
		namespace := hypershift.ControlPlaneNamespace(cluster.Hosted)
		errs = append(errs, follow(ctx, d, hub, evidence.Query{
			Kind: apis.AgentMachines, Namespace: namespace, Labels: "!" + liveness.Label,
		}, func(h *History) *[]evidence.Change[apis.AgentMachine] { return &h.Claims }),
			follow(ctx, d, hub, evidence.Query{Kind: evidence.CAPIMachines, Namespace: namespace},
				func(h *History) *[]evidence.Change[apis.CAPIMachine] { return &h.Machines }))
	}
	return errors.Join(errs...)
}

func (d *driver) history() History {
	h := History{Start: d.start}
	var gaps []error
	for _, read := range d.watches {
		gaps = append(gaps, read(&h))
	}
	h.End, h.Gap = time.Now(), evidence.GapOf(gaps...)
	return h
}

// everDeleted reports that an AgentMachine or its Machine was seen being deleted. When does not matter: separate
// watches have no common order.
func (h History) everDeleted(claim apis.AgentMachine) bool {
	return slices.ContainsFunc(h.Machines, func(c evidence.Change[apis.CAPIMachine]) bool {
		return c.Object.Spec.InfrastructureRef.Name == claim.Name && (c.Deleted || c.Object.DeletionTimestamp != nil)
	})
}

// firstSeen is when a host was first in such a state, or zero.
func (h History) firstSeen(host Host, state func(apis.HostState) bool) time.Time {
	for _, change := range h.Agents {
		if change.Object.Name == host.Name && state(change.Object.Status.DebugInfo.State) {
			return change.At
		}
	}
	return time.Time{}
}

func (h History) removedAt(host Host) time.Time { return h.firstSeen(host, apis.HostState.Removing) }

// releaseAskedAt is when the provider was first asked to let go of a Machine's host, or zero.
func (h History) releaseAskedAt(machine string) time.Time {
	for _, change := range h.Machines {
		if change.Object.Name == machine && change.Object.Status.Conditions.False(apis.PreTerminateHookCondition) {
			return change.At
		}
	}
	return time.Time{}
}

func (h History) timeline(fleet Fleet) []verdict.Span {
	timeline := verdict.Timeline{Chart: "Agent states of each host", Start: h.Start}
	for _, change := range h.Agents {
		host := Host{change.Object, fleet.meantFor(change.Object)}
		label, astray := string(host.State()), host.TakenBy() != "" && host.TakenBy() != host.MeantFor
		if astray && !host.State().Unbound() {
			label += " in " + host.TakenBy()
		}
		timeline.Mark(change.At, host.Hostname(), label, astray && !host.State().Unbound() || host.State().Removing())
	}
	return timeline.End(h.End)
}

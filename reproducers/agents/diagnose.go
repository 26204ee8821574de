package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

var fleetKinds = []evidence.Kind{evidence.HostedClusters, evidence.NodePools, apis.Agents, apis.AgentMachines}

var _ = diagnosis.Register(record, fleetKinds, diagnose)

func diagnose(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	hub := e.Collect(ctx, evidence.In("", fleetKinds...)...)
	fleet, err := ReadFleet(hub)
	if missing := lacks(err, evidence.HostedClusters); missing != nil {
		return []diagnosis.Finding{diagnosis.LackingSubjects(missing, fleetKinds...)}
	}
	if fleet.Clusters == nil {
		return []diagnosis.Finding{diagnosis.Found(diagnosis.Absent, "No hosted cluster is on the Agent platform.")}
	}
	for _, c := range fleet.Clusters {
		// A dump has the namespaces of one cluster only, and what it lacks must not pass for gone.
		own := e.Collect(ctx, evidence.Query{Kind: evidence.NodePools, Namespace: c.Namespace},
			evidence.Query{Kind: apis.Agents, Namespace: c.AgentNamespace}, evidence.Query{Kind: apis.AgentMachines, Namespace: c.ControlPlane})
		f := newShare(fleet, c, hub.Now.Add(-e.Timers.AgentsIdle)).diagnose(errors.Join(own.Err(), damage(err)))
		f.Subject = "HostedCluster " + c.Namespace + "/" + c.Name
		findings = append(findings, f)
	}
	return findings
}

func (s share) diagnose(missing error) diagnosis.Finding {
	if lacks(missing, evidence.NodePools) != nil {
		return diagnosis.Lacking(missing)
	}
	symptoms, hazards := slices.Concat(s.adopted(), s.removing()), s.hazards()
	if lacks(missing, apis.AgentMachines) == nil {
		symptoms = append(symptoms, s.stale()...)
	}
	size := fmt.Sprintf("It has %d of %d hosts", s.bound, s.wanted)
	// Without the Agents nothing is known of the hosts, and without the AgentMachines, nothing of why a pool is short.
	undecided := lacks(missing, apis.Agents) != nil || missing != nil && s.short()
	var f diagnosis.Finding
	switch {
	case symptoms != nil && lacks(missing, apis.Agents) == nil:
		f = diagnosis.Found(diagnosis.Present, "%s, and hosts of namespace %s are in the wrong cluster or kept from their pool.", size, s.AgentNamespace)
		f.Objects = append(symptoms, hazards...)
	case hazards != nil && (!undecided || damage(missing) == nil):
		f = diagnosis.Found(diagnosis.AtRisk, "It shares the agent namespace %s, and a pool can take another cluster's hosts. The evidence shows none taken.", s.AgentNamespace)
		f.Objects, f.Collect = hazards, diagnosis.CommandsFor(missing)
	case undecided:
		f = diagnosis.Lacking(missing)
	case s.strangers != nil:
		f = diagnosis.Found(diagnosis.Unknown, "It shares the agent namespace %s with %s, whose NodePools the evidence lacks.", s.AgentNamespace, strings.Join(s.strangers, " and "))
		f.Collect = []string{diagnosis.Command(evidence.HostedClusters), diagnosis.Command(evidence.NodePools)}
	case s.neighbours != nil:
		f = diagnosis.Found(diagnosis.Absent, "%s. It shares the agent namespace %s, and every pool selects hosts of its own.", size, s.AgentNamespace)
	default:
		f = diagnosis.Found(diagnosis.Absent, "%s, and no other cluster in the evidence uses the agent namespace %s.", size, s.AgentNamespace)
	}
	return f
}

func lacks(err error, kind evidence.Kind) error {
	return joinMissing(err, func(m *evidence.MissingError) bool { return m.Kind == kind })
}

// damage leaves out the kinds that nobody collected.
func damage(err error) error {
	return joinMissing(err, func(m *evidence.MissingError) bool { return !errors.Is(m, evidence.ErrNotCollected) })
}

func joinMissing(err error, keep func(*evidence.MissingError) bool) (kept error) {
	for _, missing := range diagnosis.Missing(err) {
		if keep(missing) {
			kept = errors.Join(kept, missing)
		}
	}
	return kept
}

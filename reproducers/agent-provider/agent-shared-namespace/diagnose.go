package agents

import (
	"context"
	"errors"
	"fmt"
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
		return []diagnosis.Finding{diagnosis.NoSubjects(evidence.HostedClusters,
			"No hosted cluster is on the Agent platform.")}
	}
	for _, c := range fleet.Clusters {
		// A dump has the namespaces of one cluster only, and what it lacks must not pass for gone.
		own := e.Collect(ctx, evidence.Query{Kind: evidence.NodePools, Namespace: c.Namespace}, evidence.Query{
			Kind:      apis.Agents,
			Namespace: c.AgentNamespace,
		}, evidence.Query{Kind: apis.AgentMachines, Namespace: c.ControlPlane})
		s := newShare(fleet, c, hub.Now.Add(-e.Timers.AgentsIdle))
		allClaims := e.Covers(evidence.Query{Kind: apis.AgentMachines, Namespace: c.ControlPlane})
		f := s.diagnose(errors.Join(own.Err(), damage(err)), allClaims).RestingOn(s.needs()...)
		f.Subject = "HostedCluster " + c.Namespace + "/" + c.Name
		findings = append(findings, f)
	}
	return findings
}

// needs is what must be complete to rule the bug out.
func (s share) needs() []evidence.Query {
	needed := []evidence.Query{{Kind: evidence.HostedClusters}}
	if s.Private {
		needed[0].Namespace = s.Namespace
	}
	for _, c := range append([]Cluster{s.Cluster}, s.neighbours...) {
		needed = append(needed, evidence.Query{Kind: evidence.NodePools, Namespace: c.Namespace})
	}
	if s.short() || s.neighbours != nil {
		needed = append(needed, evidence.Query{Kind: apis.Agents, Namespace: s.AgentNamespace})
	}
	if s.short() {
		needed = append(needed, evidence.Query{Kind: apis.AgentMachines, Namespace: s.ControlPlane})
	}
	return needed
}

// diagnose is told whether the evidence has all of the cluster's AgentMachines.
func (s share) diagnose(missing error, allClaims bool) diagnosis.Finding {
	if lacks(missing, evidence.NodePools) != nil {
		return diagnosis.Lacking(missing)
	}
	symptoms, hazards, removing := s.adopted(), s.hazards(), s.removing()
	var fixes []diagnosis.Fix
	if symptoms != nil || hazards != nil {
		fixes = append(fixes, diagnosis.Fix{Case: "report"})
	}
	if stale := s.stale(); allClaims && stale != nil {
		symptoms = append(symptoms, stale...)
		fixes = append(fixes, diagnosis.Fix{
			Case: "machine-deleted", Caveat: "The fix prevents new stale labels. Remove the present ones by hand.",
		})
	}
	// Any released host waits to be booted again. That is this bug only where a pool can take another's hosts.
	if symptoms != nil || hazards != nil {
		symptoms = append(symptoms, removing...)
	}
	size := fmt.Sprintf("It has %d of %d hosts", s.bound, s.wanted)
	// Without the Agents nothing is known of the hosts, and without the AgentMachines, nothing of why a pool is short.
	undecided := lacks(missing, apis.Agents) != nil || missing != nil && s.short()
	var f diagnosis.Finding
	switch {
	case symptoms != nil && lacks(missing, apis.Agents) == nil:
		f = diagnosis.Found(diagnosis.Present,
			"%s, and hosts of namespace %s are in the wrong cluster or kept from their pool.", size, s.AgentNamespace)
		f.Objects, f.Fixes = append(symptoms, hazards...), fixes
	case hazards != nil && (!undecided || damage(missing) == nil):
		f = diagnosis.Found(diagnosis.AtRisk,
			"It shares the agent namespace %s, and a pool can take another cluster's hosts. "+
				"The evidence shows none taken.", s.AgentNamespace)
		f.Objects, f.Fixes, f.Collect = hazards, fixes, diagnosis.CommandsFor(missing)
	case undecided:
		f = diagnosis.Lacking(missing)
	case s.strangers != nil:
		f = diagnosis.Found(diagnosis.Unknown,
			"It shares the agent namespace %s with %s, whose NodePools the evidence lacks.", s.AgentNamespace,
			strings.Join(s.strangers, " and "))
		f.Collect = []string{diagnosis.Command(evidence.HostedClusters), diagnosis.Command(evidence.NodePools)}
	case s.neighbours != nil:
		f = diagnosis.Found(diagnosis.Absent,
			"%s. It shares the agent namespace %s, and every pool selects hosts of its own.", size, s.AgentNamespace)
	default:
		f = diagnosis.Found(diagnosis.Absent, "%s, and no other cluster uses the agent namespace %s.", size,
			s.AgentNamespace)
	}
	if f.Status == diagnosis.Absent && removing != nil {
		f.Reason += " Released hosts wait to be booted into discovery, which is not this bug."
		f.Objects = removing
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

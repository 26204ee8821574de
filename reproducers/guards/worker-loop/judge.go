package workerloop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Observation is one fault, from when its trigger took effect until the cluster should have recovered.
type Observation struct {
	// Want is the row that the trigger belongs to.
	Want Row
	// Unseen is the conditions and events that never appeared, and Unrecovered what stayed wrong after the fault was
	// lifted.
	Unseen, Unrecovered []string
	// Strays names the instances that outlived their Machines.
	Strays                []string
	AtSymptom, Afterwards Diagnosis

	timeline verdict.Timeline
	lanes    []string
}

// Judge says whether the fault showed, was triaged to its row, ended when it was lifted, and leaked nothing.
func Judge(o Observation) verdict.Finding {
	var faults []string
	note := func(what string, details []string) {
		if len(details) > 0 {
			faults = append(faults, what+": "+strings.Join(details, "; "))
		}
	}
	note("the fault did not show", o.Unseen)
	blind := o.AtSymptom.Row == Unknown || o.Afterwards.Row == Unknown
	if o.AtSymptom.Row != o.Want && o.AtSymptom.Row != Unknown {
		faults = append(faults, fmt.Sprintf("the triage named %q, not %q", o.AtSymptom.Row, o.Want))
	}
	note("the cluster did not recover", o.Unrecovered)
	if row := o.Afterwards.Row; o.Unrecovered == nil && row != Benign && row != Unknown {
		faults = append(faults, fmt.Sprintf("the triage named %q after the recovery", row))
	}
	note("leaked", o.Strays)

	finding := o.describe()
	switch {
	case len(faults) > 0:
		finding.Verdict, finding.Actual, finding.Reason = verdict.Reproduced, faults[0], strings.Join(faults, "\n")
	case blind:
		finding.Verdict, finding.Reason = verdict.Inconclusive,
			"the triage lacked "+strings.Join(slices.Concat(o.AtSymptom.Lacked, o.Afterwards.Lacked), "; ")
	default:
		finding.Verdict = verdict.NotReproduced
		finding.Actual = fmt.Sprintf(
			"the fault showed, the triage named %q, the cluster recovered and no instance leaked", o.AtSymptom.Row)
		finding.Reason = "this is a guard: it provokes the report's symptoms, " +
			"whose cause in that incident was never found"
	}
	return finding
}

// atSymptom is the finding of a run that leaves the fault in place.
func (o Observation) atSymptom() verdict.Finding {
	finding := o.describe()
	finding.Verdict, finding.Reason = verdict.Skipped, "--keep stops at the symptom, before the recovery"
	return finding
}

func (o Observation) describe() verdict.Finding {
	return verdict.Finding{
		Expected: fmt.Sprintf("the fault shows, the triage names %q, the cluster recovers and no instance leaks",
			o.Want),
		Tables:   o.AtSymptom.Tables(),
		Timeline: o.timeline.Spans,
	}
}

// mark adds one look to the timeline.
func (o *Observation) mark(c cluster) {
	now, before := c.hub.now, o.lanes
	_, down := c.outage()
	available := c.condition(hyperv1.HostedClusterAvailable).Status == metav1.ConditionTrue
	switch {
	case down:
		o.timeline.Mark(now, "control plane", "down", true)
	case available:
		o.timeline.Mark(now, "control plane", "available", false)
	default:
		o.timeline.Mark(now, "control plane", "starting", false)
	}
	o.lanes = nil
	for _, w := range c.hub.workers(c.controlPlane).items {
		health := w.condition("NodeHealthy")
		label := cmp.Or(health.Reason, "new")
		if health.Status == metav1.ConditionTrue {
			label = "healthy"
		}
		o.timeline.Mark(now, w.Name, label, label == nodeProvisioning && c.switchedOff(machineApprover))
		o.lanes = append(o.lanes, w.Name)
	}
	for _, lane := range before {
		if !slices.Contains(o.lanes, lane) {
			o.timeline.Close(now, lane)
		}
	}
}

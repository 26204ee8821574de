package autoscaler

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// survey sorts a pool's nodes, a line each.
type survey struct {
	stuck, held, unseen, exempt []string
	// weighed counts the nodes that a further DaemonSet could hold.
	weighed  int
	excuse   string
	patience time.Duration
	// fullest is the held node that DaemonSets fill most, and set its set.
	fullest Node
	set     Set
}

func (p Pool) survey(c cluster) (s survey) {
	for _, set := range p.Sets {
		if set.Min == set.Max {
			continue
		}
		switch {
		case set.Replicas > 0 && set.Nodes == nil:
			s.unseen = append(s.unseen, set.Name+": all of its nodes")
		case set.Unseen > 0 || set.Machines < set.Replicas:
			s.unseen = append(s.unseen, set.Name+": some of its Machines or nodes")
		}
		for _, n := range set.Nodes {
			switch {
			case n.Held():
				s.hold(n, set, p.excuse(c, set, n), p.patience(set))
			case n.Unweighed != "":
				s.unseen = append(s.unseen, "Node "+n.Name+": "+n.Unweighed)
			case n.Exempt != "":
				s.exempt = append(s.exempt, "Node "+n.Name+": "+n.Exempt)
			default:
				s.weighed++
			}
		}
	}
	return s
}

func (s *survey) hold(n Node, set Set, excuse string, patience time.Duration) {
	line := fmt.Sprintf("Node %s of %s: DaemonSets take %.1f%%, and the threshold is %.4g%%",
		n.Name, set.Name, 100*n.Idle, 100*n.Threshold)
	if excuse == "" {
		s.stuck, s.patience = append(s.stuck, line), min(cmp.Or(s.patience, patience), patience)
	} else {
		s.held, s.excuse = append(s.held, line), max(s.excuse, excuse)
	}
	if n.Idle >= s.fullest.Idle {
		s.fullest, s.set = n, set
	}
}

// diagnose is told whether the evidence has the pods of every namespace.
func (p Pool) diagnose(c cluster, allPods bool) diagnosis.Finding {
	if !p.ScaleDown.Enabled {
		return diagnosis.Found(diagnosis.Absent, "Scale-down is not turned on, so nothing is meant to remove nodes.").
			RestingOn()
	}
	const hold = "DaemonSets alone hold %d of its nodes at or over the threshold"
	var f diagnosis.Finding
	s := p.survey(c)
	switch {
	case s.stuck != nil:
		f = diagnosis.Found(diagnosis.Present, "Scale-down is on, but "+hold+
			", in sets that are above their minimum and have gained no node for over %s.", len(s.stuck), s.patience)
		if f.Objects, f.Remedy = s.stuck, s.remedy(); !allPods {
			f.Reason += " Pods in namespaces that were not collected may need these nodes today."
		}
	case s.held != nil:
		f = diagnosis.Found(diagnosis.AtRisk, hold+
			", so the autoscaler could never remove them. That shows no symptom yet, because %s.", len(s.held),
			s.excuse)
		f.Objects, f.Remedy = s.held, s.remedy()
	case s.unseen != nil:
		f = diagnosis.Found(diagnosis.Unknown,
			"The evidence does not show what DaemonSets take of each node. It lacks these.")
		f.Objects = s.unseen
		for _, kind := range []evidence.Kind{evidence.Machines, evidence.Nodes, evidence.Pods} {
			f.Collect = append(f.Collect, diagnosis.Command(kind))
		}
	case s.weighed == 0 && s.exempt != nil:
		f = diagnosis.Found(diagnosis.Absent, "No threshold applies to any of its nodes.")
		f.Objects = s.exempt
	case s.weighed > 0 && !allPods && !p.IgnoresDaemonSets:
		f = diagnosis.Found(diagnosis.Unknown, "The DaemonSets in the evidence hold no node, "+
			"but it may lack pods of some namespaces, as a must-gather does, and their DaemonSets count too.")
		f.Collect = []string{diagnosis.Command(evidence.Pods)}
	default:
		f = diagnosis.Found(diagnosis.Absent, "DaemonSets alone hold no node that could be removed at or over its "+
			"threshold, which is %.4g%% unless the node has a GPU or its set says otherwise.", 100*p.Threshold)
	}
	if s.stuck != nil || s.held != nil {
		f.Fixes = []diagnosis.Fix{{Caveat: s.fixCaveat()}}
	}
	f.Reason = fmt.Sprintf("It has %s, and its minimum is %s. %s", p.Shape(Workers), p.Shape(Minimum), f.Reason)
	return f.RestingOn()
}

// remedy replaces the record's where that threshold would not apply to these nodes, or would be too low for them.
func (s survey) remedy() string {
	const ignore = "Set spec.ignoreDaemonsetsUtilization to true on the ClusterAutoscaler, or "
	option := thresholdOption
	_, own := s.set.fraction(option)
	if slices.Contains(gpuResources, corev1.ResourceName(s.fullest.Resource)) {
		option, own = gpuThresholdOption, true
	}
	switch {
	case own:
		return fmt.Sprintf(ignore+"the annotation %s well above %.2f on MachineSet %s.",
			optionPrefix+option, s.fullest.Idle, s.set.Name)
	case s.fullest.Idle >= workaroundThreshold:
		return fmt.Sprintf(ignore+"its spec.scaleDown.utilizationThreshold well above %.2f.", s.fullest.Idle)
	}
	return ""
}

// fixCaveat keeps anyone from upgrading in vain: the fix only returns workers of 8 GiB from 2 GiB reserved to 1 GiB.
func (s survey) fixCaveat() string {
	const fixedSizeMiB, excessMiB = 8 << 10, 2 << 10
	n, advice := s.fullest, "The fix only lowers the memory that workers of 8 GiB reserve, from 2 GiB to 1 GiB."
	switch sizeMiB := n.Allocatable.Memory>>20 + n.ReservedMiB; {
	case sizeMiB == 0:
		return advice
	case sizeMiB > fixedSizeMiB || n.ReservedMiB < excessMiB:
		return fmt.Sprintf("%s Node %s has %d MiB and reserves %d MiB, so an upgrade will not free it.", advice, n.Name,
			sizeMiB, n.ReservedMiB)
	}
	return fmt.Sprintf("%s Node %s is such a worker.", advice, n.Name)
}

package autoscaler

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const (
	// defaultDelay is the autoscaler's for both delayAfterAdd and unneededTime.
	defaultDelay = 10 * time.Minute
	// workaroundThreshold is the one that the record advises.
	workaroundThreshold = 0.6
)

var poolKinds = []evidence.Kind{evidence.MachineSets, evidence.Machines, evidence.ClusterAutoscalers, evidence.Nodes, evidence.Pods}

var _ = diagnosis.Register(record, slices.Concat(poolKinds, []evidence.Kind{evidence.MachinePools}), diagnose)

func diagnose(ctx context.Context, e diagnosis.Evidence) []diagnosis.Finding {
	sets, err := evidence.List[machinev1.MachineSet](e.Collect(ctx, evidence.In("", evidence.MachineSets)...), evidence.MachineSets)
	if err != nil {
		return append(spokePools(ctx, e), diagnosis.LackingSubjects(err, poolKinds...))
	}
	findings := diagnosePools(ctx, e, sets)
	// A hub knows its spoke by the names of the MachineSets there.
	for _, set := range sets {
		findings[0].Aliases = append(findings[0].Aliases, set.Name)
	}
	return append(findings, spokePools(ctx, e)...)
}

func diagnosePools(ctx context.Context, e diagnosis.Evidence, sets []machinev1.MachineSet) (findings []diagnosis.Finding) {
	if !slices.ContainsFunc(sets, func(set machinev1.MachineSet) bool { return set.Annotations[apis.MaxSizeAnnotation] != "" }) {
		return []diagnosis.Finding{diagnosis.Found(diagnosis.Absent, "No MachineSet is autoscaled.")}
	}
	snapshot := e.Collect(ctx, evidence.In("", poolKinds...)...)
	all, err := ReadPool(snapshot)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Lacking(err)}
	}
	if all.Sets == nil {
		return []diagnosis.Finding{diagnosis.Found(diagnosis.Absent, "No MachineSet has both of the bounds that the autoscaler needs.")}
	}
	bySubject := map[string][]Set{}
	for _, set := range all.Sets {
		subject := "MachineSet " + set.Name
		if set.Pool != "" {
			subject = "pool " + set.Pool
		}
		bySubject[subject] = append(bySubject[subject], set)
	}
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		pool := all
		pool.Sets = bySubject[subject]
		f := pool.diagnose(snapshot.Now)
		if f.Subject = subject; f.Status == diagnosis.Present && !e.Whole(evidence.Pods) {
			f.Reason += " Pods in namespaces that were not collected may need these nodes today."
		}
		findings = append(findings, f)
	}
	return findings
}

// spokePools keeps a Hive hub's own health from passing for that of its spokes.
func spokePools(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	pools, _ := evidence.List[hivev1.MachinePool](e.Collect(ctx, evidence.In("", evidence.MachinePools)...), evidence.MachinePools)
	for _, pool := range pools {
		if pool.Spec.Autoscaling != nil {
			f := diagnosis.Found(diagnosis.Unknown, "The pool autoscales, and only its spoke shows whether it scales down.")
			f.Subject, f.NotCovered = "MachinePool "+pool.Namespace+"/"+pool.Name, true
			f.Collect = []string{"repro diagnose --kubeconfig SPOKE-KUBECONFIG"}
			for _, set := range pool.Status.MachineSets {
				f.Aliases = append(f.Aliases, set.Name)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func (p Pool) diagnose(now time.Time) diagnosis.Finding {
	if !p.ScaleDown.Enabled {
		return diagnosis.Found(diagnosis.Absent, "Scale-down is not turned on by a ClusterAutoscaler, so nothing is meant to remove nodes.")
	}
	patience := p.patience()
	var stuck, held, unseen []string
	var excuse string
	for _, set := range p.Sets {
		if set.Min == set.Max {
			continue
		}
		if set.Replicas > 0 && set.Nodes == nil {
			unseen = append(unseen, "MachineSet "+set.Name+": none of its nodes")
		}
		for _, n := range set.Nodes {
			line := fmt.Sprintf("Node %s of MachineSet %s: DaemonSets take %.1f%%", n.Name, set.Name, 100*n.Idle)
			switch why := p.excuse(set, n, now, patience); {
			case p.Held(n) && why == "":
				stuck = append(stuck, line)
			case p.Held(n):
				held, excuse = append(held, line), max(excuse, why)
			case !n.DaemonsSeen:
				unseen = append(unseen, "Node "+n.Name+": not all of its DaemonSet pods")
			}
		}
	}
	const hold = "DaemonSets alone hold %d of its nodes at or over the threshold of %.4g%%"
	var f diagnosis.Finding
	switch {
	case stuck != nil:
		f = diagnosis.Found(diagnosis.Present, "Scale-down is on, but "+hold+", in MachineSets that are above their minimum and have gained no node for over %s.", len(stuck), 100*p.Threshold, patience)
		f.Objects, f.Remedy = stuck, p.remedy()
	case held != nil:
		f = diagnosis.Found(diagnosis.AtRisk, hold+", so the autoscaler could never remove them. That shows no symptom yet, because %s.", len(held), 100*p.Threshold, excuse)
		f.Objects, f.Remedy = held, p.remedy()
	case unseen != nil:
		f = diagnosis.Found(diagnosis.Unknown, "The evidence does not show what DaemonSets take of each node.")
		f.Objects, f.Collect = unseen, []string{diagnosis.Command(evidence.Machines), diagnosis.Command(evidence.Nodes), diagnosis.Command(evidence.Pods)}
	default:
		f = diagnosis.Found(diagnosis.Absent, "DaemonSets alone hold no node that could be removed at or over the threshold of %.4g%%.", 100*p.Threshold)
	}
	f.Reason = fmt.Sprintf("It has %s, and its minimum is %s. %s", p.Shape(Workers), p.Shape(Minimum), f.Reason)
	return f
}

// patience is half as long again as the autoscaler takes to remove a node that was never needed.
func (p Pool) patience() (total time.Duration) {
	for _, text := range []string{p.ScaleDown.DelayAfterAdd, p.ScaleDown.UnneededTime} {
		delay, err := time.ParseDuration(text)
		if err != nil {
			delay = defaultDelay
		}
		total += delay
	}
	return total * 3 / 2
}

// excuse says why a node would be there even if the threshold allowed its removal, or is empty.
func (p Pool) excuse(set Set, n Node, now time.Time, patience time.Duration) string {
	switch {
	case set.Replicas <= set.Min:
		return "it is at its minimum"
	case set.Machines != set.Replicas || set.Leaving:
		return "nodes are joining or leaving"
	case now.Sub(set.Grown) < patience || slices.ContainsFunc(set.Nodes, func(n Node) bool { return now.Sub(n.Created) < patience }):
		return "it has just scaled up"
	case len(set.Nodes) <= set.Min:
		return "its Machines above the minimum have no node"
	case !p.hasRoomFor(n):
		return "its workloads need the nodes"
	}
	return ""
}

// hasRoomFor reports whether a node's workloads would fit on the pool's other nodes.
func (p Pool) hasRoomFor(leaving Node) bool {
	others := slices.DeleteFunc(p.Nodes(), func(n Node) bool { return n.Name == leaving.Name || !n.Ready })
	// Sorted by size, the answer does not depend on names.
	larger := func(a, b kube.Resources) int {
		return cmp.Or(cmp.Compare(b.Memory, a.Memory), cmp.Compare(b.MilliCPU, a.MilliCPU))
	}
	slices.SortFunc(others, func(a, b Node) int { return larger(b.Free, a.Free) })
	for _, pod := range slices.SortedFunc(slices.Values(leaving.Workloads), larger) {
		i := slices.IndexFunc(others, func(n Node) bool { return pod.Fits(n.Free) })
		if i < 0 {
			return false
		}
		others[i].Free = others[i].Free.Minus(pod)
	}
	return true
}

// remedy replaces the record's where that threshold would be too low for these nodes.
func (p Pool) remedy() string {
	fullest := slices.MaxFunc(p.Nodes(), func(a, b Node) int { return cmp.Compare(a.Idle, b.Idle) })
	if fullest.Idle < workaroundThreshold {
		return ""
	}
	return fmt.Sprintf("Set spec.ignoreDaemonsetsUtilization to true, or spec.scaleDown.utilizationThreshold well above %.2f, on the ClusterAutoscaler.", fullest.Idle)
}

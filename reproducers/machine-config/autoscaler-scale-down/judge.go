package autoscaler

import (
	"fmt"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// minLoops is how often the autoscaler must have looked at an unchanged pool. It needs two: one to mark a node, one to
// remove it.
const minLoops = 4

// Observation is a pool after its workload was deleted.
type Observation struct {
	Pool Pool
	// Peaked is set if the pool was seen at its maximum first.
	Peaked       bool
	WorkloadPods int
	// Loops counts the autoscaler's loops since the pool last changed, and Active is the time that they vouch for.
	Loops  int
	Active time.Duration
	// Patience is how long Active must be before the pool counts as stuck.
	Patience time.Duration
	Timeline []verdict.Span
}

func (o Observation) hadTime() bool { return o.Loops >= minLoops && o.Active >= o.Patience }

// decided reports that watching longer would show nothing new.
func (o Observation) decided() bool {
	return o.Pool.At(Minimum) || o.Pool.Settled() && o.hadTime() && !slices.ContainsFunc(o.Pool.Spare(), Node.free)
}

// Judge says whether the pool returned to its minimum, and if not, why.
func Judge(o Observation) verdict.Finding {
	pool, spare := o.Pool, o.Pool.Spare()
	f := verdict.Finding{
		Verdict:  verdict.Inconclusive,
		Expected: pool.Shape(Minimum),
		Actual:   pool.Shape(Workers),
		Timeline: o.Timeline,
	}
	for _, n := range pool.Nodes() {
		f.Gauges = append(f.Gauges, verdict.Gauge{Name: n.Name, Value: n.Utilization, Limit: n.Threshold})
	}
	stuck := fmt.Sprintf("The workload is gone, and the autoscaler left the pool alone for %d loops over %s.", o.Loops,
		o.Active.Round(time.Second))
	switch {
	case len(pool.Sets) == 0:
		f.Reason = "the spoke has no autoscaled MachineSet of the pool"
	case !o.Peaked:
		f.Reason = "the pool was never seen at its maximum, so there was nothing to scale down"
	case o.WorkloadPods > 0:
		f.Reason = fmt.Sprintf("%d pods of the workload are still there", o.WorkloadPods)
	case pool.At(Minimum):
		f.Verdict = verdict.NotReproduced
		f.Reason = "The pool returned to its minimum. " + pool.against(pool.Nodes())
	case !pool.Settled() || spare == nil:
		f.Reason = "the pool has not settled within its bounds: its MachineSets ask for " +
			pool.Shape(func(s Set) int { return s.Replicas })
	case !pool.ScaleDown.Enabled:
		f.Reason = "scale-down is off on the ClusterAutoscaler"
	case !o.hadTime():
		f.Reason = fmt.Sprintf(
			"the autoscaler is not running: its status showed %d loops over %s since the pool last changed, "+
				"and it takes %d over %s to call a pool stuck", o.Loops, o.Active.Round(time.Second), minLoops,
			o.Patience)
	case !slices.ContainsFunc(spare, func(n Node) bool { return n.Exempt == "" }):
		f.Reason = fmt.Sprintf("no threshold applies to any spare node. Of %s, %s", spare[0].Name, spare[0].Exempt)
	case !slices.ContainsFunc(spare, func(n Node) bool { return n.Exempt == "" && n.Blocker == "" }):
		blocked := spare[slices.IndexFunc(spare, func(n Node) bool { return n.Exempt == "" })]
		f.Reason = "the pool is not idle: every spare node has a pod that may not be evicted, such as " +
			blocked.Blocker
	case slices.ContainsFunc(spare, Node.free):
		f.Verdict = verdict.Reproduced
		f.Reason = stuck + " Utilization does not explain it, so this is not the known cause. " + pool.against(spare)
	case slices.ContainsFunc(spare, Node.Held):
		f.Verdict = verdict.Reproduced
		held := spare[slices.IndexFunc(spare, Node.Held)]
		f.Reason = fmt.Sprintf(
			"%s DaemonSets alone fill an idle node, which can allocate only %d MiB once its system reservation is "+
				"taken, and the autoscaler removes only nodes under its threshold. %s", stuck,
			held.Allocatable.Memory>>20, pool.against(spare))
	default:
		f.Reason = "the pool is not idle: other workloads hold every spare node. " + pool.against(spare)
	}
	return f
}

// free reports a node that nothing known keeps.
func (n Node) free() bool { return n.Removable() && n.Blocker == "" }

// example names the first node, and counts the rest.
func example(nodes []string) string {
	if len(nodes) == 1 {
		return nodes[0]
	}
	return fmt.Sprintf("%d nodes, such as %s", len(nodes), nodes[0])
}

const mostLevels = 4

// against gives the nodes' utilization beside the threshold, with equal nodes on one line.
func (p Pool) against(nodes []Node) string {
	var levels []string
	names := map[string][]string{}
	for _, n := range nodes {
		level := fmt.Sprintf("%.1f%% of %s", 100*n.Utilization, n.Resource)
		if n.Threshold != p.Threshold {
			level += fmt.Sprintf(", with a threshold of its own of %.4g%%,", 100*n.Threshold)
		}
		if names[level] = append(names[level], n.Name); len(names[level]) == 1 {
			levels = append(levels, level)
		}
	}
	text := fmt.Sprintf("Against the threshold of %.4g%%:", 100*p.Threshold)
	for i, level := range levels {
		if i == mostLevels {
			return text + fmt.Sprintf("\nand %d further levels", len(levels)-i)
		}
		text += "\n" + level + " on " + example(names[level])
	}
	return text
}

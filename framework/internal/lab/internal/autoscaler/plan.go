package autoscaler

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// scaleUp returns how many nodes each group needs for the pods that fit neither a node nor one on its way.
func (a *autoscaler) scaleUp(s *state) map[*group]int {
	room, grown := slices.Clone(s.nodes), map[*group]int{}
	for _, g := range s.groups {
		for range g.size - len(g.nodes) {
			room = append(room, g.template())
		}
	}
	for _, pod := range s.pending {
		if place(pod, room) {
			continue
		}
		var chosen *group
		for _, g := range s.groups {
			if g.size < g.max && g.template().fits(pod) && (chosen == nil || a.balance && g.size < chosen.size) {
				chosen = g
			}
		}
		if chosen != nil {
			chosen.size++
			grown[chosen]++
			room = append(room, chosen.template())
			place(pod, room)
		}
	}
	return grown
}

// utilization is the larger share of CPU or memory that pods request.
func (a *autoscaler) utilization(n *node) float64 {
	requested, allocatable := n.workload().Plus(n.daemons), n.allocatable
	if a.ignoreDaemonSets {
		requested, allocatable = requested.Minus(n.daemons), allocatable.Minus(n.daemons)
	}
	cpu, memory := requested.Share(allocatable)
	return max(cpu, memory)
}

// scaleDownCandidates returns the nodes that have been unneeded for long enough, as far as their groups' minimums
// allow.
func (a *autoscaler) scaleDownCandidates(s *state, now time.Time) (remove []*node) {
	earlier := a.unneededSince
	a.unneededSince = map[string]time.Time{}
	coolingDown := now.Sub(a.lastAdd) < a.delayAfterAdd || now.Sub(a.lastDelete) < a.delayAfterDelete
	for _, n := range s.nodes {
		if !a.scaleDown || n.group == nil || n.group.size <= n.group.min || a.utilization(n) >= a.threshold {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(s.nodes),
			func(o *node) bool { return o == n || slices.Contains(remove, o) })
		if !drainable(n, others) {
			continue
		}
		since, seen := earlier[n.name]
		if !seen {
			since = now
		}
		if a.unneededSince[n.name] = since; !coolingDown && now.Sub(since) >= a.unneededTime {
			n.group.size--
			remove = append(remove, n)
		}
	}
	return remove
}

// drainable reports that every pod has a controller to recreate it, and room elsewhere.
func drainable(n *node, others []*node) bool {
	for _, pod := range n.pods {
		if metav1.GetControllerOfNoCopy(&pod) == nil || !place(pod, others) {
			return false
		}
	}
	return true
}

package autoscaler

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// watched is the report's pool after a running autoscaler has had its time, with nodes that DaemonSets alone fill to
// idle.
func watched(idle float64, sizes ...int) Observation {
	o := Observation{
		Peaked:   true,
		Loops:    10,
		Active:   time.Minute,
		Patience: time.Minute,
		Pool:     Pool{Threshold: 0.5, ScaleDown: apis.ScaleDown{Enabled: true}},
	}
	for zone, size := range sizes {
		set := Set{Min: []int{4, 3, 3}[zone], Max: 4, Replicas: size, Machines: size}
		for i := range size {
			set.Nodes = append(set.Nodes, Node{Name: fmt.Sprintf("node-%d-%d", zone, i), Ready: true, Threshold: 0.5,
				Utilization: idle, Idle: idle, Resource: "memory"})
		}
		o.Pool.Sets = append(o.Pool.Sets, set)
	}
	return o
}

func TestJudge(t *testing.T) {
	stuck := func(change func(*Observation)) Observation {
		o := watched(0.528, 4, 4, 4)
		change(&o)
		return o
	}
	everyNode := func(change func(*Node)) Observation {
		return stuck(func(o *Observation) {
			for _, set := range o.Pool.Sets {
				for i := range set.Nodes {
					change(&set.Nodes[i])
				}
			}
		})
	}
	for _, c := range []struct {
		observation Observation
		want        verdict.Verdict
		reason      string
	}{
		{watched(0.528, 4, 4, 4), verdict.Reproduced, "DaemonSets alone fill an idle node"},
		{watched(0.5, 4, 3, 4), verdict.Reproduced, "50.0% of memory on 4 nodes, such as node-2-0"},
		{watched(0.446, 4, 4, 4), verdict.Reproduced, "not the known cause"},
		{watched(0.446, 4, 3, 3), verdict.NotReproduced, "returned to its minimum"},
		{watched(0.446), verdict.Inconclusive, "no autoscaled MachineSet"},
		{stuck(func(o *Observation) { o.Peaked = false }), verdict.Inconclusive, "never seen at its maximum"},
		{stuck(func(o *Observation) { o.WorkloadPods = 2 }), verdict.Inconclusive, "2 pods of the workload"},
		{stuck(func(o *Observation) { o.Loops = 1 }), verdict.Inconclusive, "not running"},
		{stuck(func(o *Observation) { o.Active = time.Second }), verdict.Inconclusive, "not running"},
		{stuck(func(o *Observation) { o.Pool.ScaleDown.Enabled = false }), verdict.Inconclusive, "scale-down is off"},
		{stuck(func(o *Observation) { o.Pool.Sets[1].Replicas = 3 }), verdict.Inconclusive, "not settled"},
		{everyNode(func(n *Node) { n.Idle = 0.3 }), verdict.Inconclusive, "other workloads"},
		{everyNode(func(n *Node) { n.Exempt = "it is marked" }), verdict.Inconclusive, "no threshold applies"},
		{everyNode(func(n *Node) { n.Blocker = "shop/db" }), verdict.Inconclusive, "such as shop/db"},
		{everyNode(func(n *Node) { n.Threshold = 0.6 }), verdict.Reproduced, "threshold of its own of 60%"},
		{everyNode(func(n *Node) { n.Threshold, n.AtThreshold = 0.528, true }), verdict.Reproduced,
			"not the known cause"},
	} {
		if got := Judge(c.observation); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("got %s because %q, want %s because of %q", got.Verdict, got.Reason, c.want, c.reason)
		}
	}
}

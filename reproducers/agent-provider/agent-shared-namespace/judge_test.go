package agents

import (
	"fmt"
	"strings"
	"testing"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func second(n int) time.Time { return time.Date(2026, 1, 1, 0, 0, n, 0, time.UTC) }

// settled has one host, meant for the cluster a, in each of the named clusters; an empty name leaves the host free.
func settled(takenBy ...string) Observation {
	o := Observation{
		Subject:  "a",
		Nodes:    map[string][]corev1.Node{},
		Idle:     time.Hour,
		Patience: time.Minute,
		History:  History{Start: second(0), End: second(50)},
	}
	o.Fleet.Clusters = []Cluster{
		{
			Name:         "a",
			ControlPlane: "cp-a",
			Pools:        []hyperv1.NodePool{{Spec: hyperv1.NodePoolSpec{Replicas: new(int32(4))}}},
		},
	}
	for i, cluster := range takenBy {
		host := Host{MeantFor: "a"}
		host.Name, host.Labels, host.Spec.Approved = fmt.Sprint("host-", i),
			map[string]string{agent.RoleLabel: "a-worker"}, true
		host.Status.DebugInfo.State = apis.KnownUnbound
		for _, condition := range []string{"Connected", "Validated", "Bound"} {
			host.Status.Conditions.Set(condition, condition != "Bound" || cluster != "", "", "")
		}
		// Ready throughout, as the provider leaves it whatever happens.
		claim := apis.AgentMachine{
			ObjectMeta: metav1.ObjectMeta{Namespace: "cp-" + cluster, Name: fmt.Sprint("claim-", i)},
			Status:     apis.AgentMachineStatus{Ready: true},
		}
		if cluster != "" {
			claim.Status.AgentRef = &apis.Reference{Name: host.Name}
			host.Labels[apis.ClaimLabel], host.Annotations = claim.Name, map[string]string{
				apis.ClaimNamespaceAnnotation: claim.Namespace,
			}
			host.Spec.ClusterDeploymentName, host.Status.DebugInfo.State = &apis.Reference{
				Namespace: claim.Namespace,
				Name:      cluster,
			}, apis.Joined
			node := corev1.Node{
				ObjectMeta: metav1.ObjectMeta{
					Name:   host.Name,
					Labels: map[string]string{hyperv1.NodePoolLabel: cluster, agent.RoleLabel: cluster + "-worker"},
				},
			}
			node.Spec.ProviderID, node.Status.Conditions = "agent://"+host.Name, []corev1.NodeCondition{
				{Type: corev1.NodeReady, Status: corev1.ConditionTrue},
			}
			o.Nodes[cluster] = append(o.Nodes[cluster], node)
		}
		o.Fleet.Hosts, o.Fleet.Claims = append(o.Fleet.Hosts, host), append(o.Fleet.Claims, claim)
	}
	return o
}

// removed has the first host join at 10 s and leave at 20 s, while an AgentMachine called old holds it.
func removed(o *Observation) {
	for _, step := range []struct {
		at    int
		state apis.HostState
	}{{1, apis.Installing}, {10, apis.Joined}, {20, apis.AwaitingReboot}} {
		host := o.Fleet.Hosts[0].Agent
		host.Status.DebugInfo.State = step.state
		o.History.Agents = append(o.History.Agents, evidence.Change[apis.Agent]{At: second(step.at), Object: host})
	}
	o.History.Nodes = []evidence.Change[corev1.Node]{
		{At: second(9), Object: corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "host-0"}}},
	}
	old := apis.AgentMachine{
		ObjectMeta: metav1.ObjectMeta{Name: "old"},
		Status:     apis.AgentMachineStatus{AgentRef: &apis.Reference{Name: "host-0"}},
	}
	o.History.Claims = []evidence.Change[apis.AgentMachine]{{At: second(0), Object: old}}
}

// deletedAt is removed, because the host's Machine was deleted at that second.
func deletedAt(at int) func(*Observation) {
	return func(o *Observation) {
		removed(o)
		machine := apis.CAPIMachine{
			ObjectMeta: metav1.ObjectMeta{Name: "old", DeletionTimestamp: &metav1.Time{Time: second(at)}},
		}
		machine.Spec.InfrastructureRef.Name = "old"
		machine.Status.Conditions.Set(apis.PreTerminateHookCondition, false, "", "")
		o.Interrupted = map[string]string{"host-0": "old"}
		o.History.Machines = []evidence.Change[apis.CAPIMachine]{
			{At: second(at), Object: machine},
			{At: second(30), Object: machine, Deleted: true},
		}
	}
}

func TestJudge(t *testing.T) {
	full, short := []string{"a", "a", "a", "a"}, []string{"", "a", "a", "a"}
	stale := func(o *Observation) { deletedAt(5)(o); o.Fleet.Hosts[0].Labels[apis.ClaimLabel] = "old" }
	for _, c := range []struct {
		takenBy []string
		change  func(*Observation)
		want    verdict.Verdict
		reason  string
	}{
		{full, nil, verdict.NotReproduced, "Every host joined"},
		{full, deletedAt(5), verdict.NotReproduced, `host-0 was "Removing from cluster" while it had a Node`},
		{[]string{"b", "b", "a", "a"}, nil, verdict.Reproduced, "host-1 was meant for a, and b took it"},
		{
			full, func(o *Observation) { o.Nodes["a"][0].Labels[agent.RoleLabel] = "other" }, verdict.Reproduced,
			`its Node has "other"`,
		},
		{short, stale, verdict.Reproduced, "stale agentMachineRef label names old"},
		{short, deletedAt(5), verdict.Reproduced, "does not take it"},
		{full, removed, verdict.Reproduced, "while old, which nobody deleted, held it"},
		{
			full, func(o *Observation) { o.Fleet.Claims[1].Status.AgentRef.Name = "host-0" }, verdict.Reproduced,
			"held by both",
		},
		{full, func(o *Observation) { o.Fleet.Hosts[0].Annotations = nil }, verdict.Reproduced, "do not all say so"},
		{
			full, func(o *Observation) { o.Nodes["a"][0].Spec.ProviderID = "" }, verdict.Inconclusive,
			"something else is amiss",
		},
		{short, nil, verdict.Inconclusive, "something else is amiss"},
		{full, deletedAt(15), verdict.Inconclusive, "the trigger did not take effect"},
		{
			short, func(o *Observation) { stale(o); o.Fleet.Hosts[0].Status.DebugInfo.State = apis.AwaitingReboot },
			verdict.Inconclusive, "host-0 is unbinding-pending-user-action",
		},
		{short, func(o *Observation) { stale(o); o.Idle = time.Second }, verdict.Inconclusive, "have not settled"},
		{nil, nil, verdict.Inconclusive, "0 hosts have booted"},
		{
			full, func(o *Observation) { o.History.Gap = evidence.GapOf(evidence.ErrWatchLost) }, verdict.Inconclusive,
			"cannot be resumed",
		},
	} {
		o := settled(c.takenBy...)
		if c.change != nil {
			c.change(&o)
		}
		if got := Judge(o); got.Verdict != c.want || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("got %s because %q, want %s because of %q", got.Verdict, got.Reason, c.want, c.reason)
		}
	}
}

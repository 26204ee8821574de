package workerloop

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

func TestEveryRowOfTheDecisionTable(t *testing.T) {
	const lost = "ip-10-0-1-1"
	hub := func() *scene { return healthyHub("a", "b", "c") }
	reached := map[Row]bool{}
	for _, c := range []struct {
		name  string
		scene *scene
		want  Row
		says  string
	}{
		{"API servers Pending after nodes vanished",
			hub().apiServerDown("a", "", "").apiServerDown("b", "", "").nodeEvents(lost, deletingNode, removingNode).
				ended("hub", "Server.SpotInstanceTermination"),
			MCNodeFault, "AWS took back a spot instance"},
		{
			"an API server on a node that is gone", hub().apiServerDown("a", lost, "ContainerCreating"), MCNodeFault,
			"which is gone",
		},
		{"stuck workers under a dead API server",
			hub().stuckWorker("a", time.Hour).apiServerDown("a", "", "").nodeEvents(lost, deletingNode),
			MCNodeFault, "says nothing about the data plane"},
		{"the same, with a worker that is still launching",
			hub().stuckWorker("a", time.Hour).apiServerDown("a", "", "").nodeEvents(lost, deletingNode).
				pool("a", fails("AllNodesHealthy", nodeProvisioning+",WaitingForNodeRef", "")),
			MCNodeFault, "says nothing about the data plane"},
		{"an API server Pending among steady nodes", hub().apiServerDown("a", "", ""), MCNotNodes, "has lost no node"},
		{
			"the same after a scale-down",
			hub().apiServerDown("a", "", "").nodeEvents(lost, "ScaleDown", deletingNode, removingNode), MCNotNodes,
			"Add capacity",
		},
		{
			"an API server without its image", hub().apiServerDown("a", "hub-0", "ImagePullBackOff"), MCNotNodes,
			"cannot get its image",
		},
		{
			"one API server that crashes", hub().apiServerDown("a", "hub-0", crashLoopBackOff), OneControlPlane,
			"needs no replacing",
		},
		{
			"an approver that is down", hub().stuckWorker("a", time.Hour).deployment("a", machineApprover, 1, 0),
			OneControlPlane, "machine-approver has no available replica",
		},
		{"instances that do not stay",
			hub().worker("a", time.Minute, fails("Ready", "InstanceTerminated", "")).
				ended("a", "Client.InvalidKMSKey.InvalidState"),
			DataPlaneLaunch, "KMS key of its EBS volume"},
		{"no host to take", hub().worker("a", time.Hour, fails("Ready", "NoSuitableAgents", "")), DataPlaneHosts,
			"Boot a host"},
		{
			"ignition never reached",
			hub().stuckWorker("a", time.Hour).pool("a", fails("ReachedIgnitionEndpoint", "IgnitionNotReached", "")),
			DataPlaneIgnition, "console log",
		},
		{
			"a worker that never joins", hub().stuckWorker("a", time.Hour).ended("a", "Client.UserInitiatedShutdown"),
			DataPlaneJoin, "only CloudTrail says who",
		},
		{
			"lost nodes, and workers that fail to launch",
			hub().apiServerDown("a", lost, "").ended("a", "Client.VolumeLimitExceeded"), Both,
			"which no outage of an API server causes",
		},
		{
			"lost nodes, and a healthy cluster's worker stuck",
			hub().apiServerDown("a", lost, "").stuckWorker("b", time.Hour), Both, `ocm/b is the row "Data plane: join"`,
		},
		{"a healthy hub", hub(), Benign, "They do not."},
		{
			"a scale-down, and a young Machine",
			hub().stuckWorker("a", 4*time.Minute).nodeEvents(lost, "ScaleDown", deletingNode, removingNode), Benign,
			"nowhere",
		},
		{
			"forbidden clusters", hub().forbidden(evidence.HostedClusters), Unknown,
			"hostedclusters.hypershift.openshift.io: forbidden",
		},
		{"forbidden pods", hub().apiServerDown("a", "", "").forbidden(evidence.Pods), Unknown, "pods: forbidden"},
		{"forbidden events", hub().apiServerDown("a", "", "").forbidden(evidence.Events), Unknown, "events: forbidden"},
		{
			"most API servers crash alike",
			hub().apiServerDown("a", "hub-0", crashLoopBackOff).apiServerDown("b", "hub-0", crashLoopBackOff), Unknown,
			"what they share",
		},
	} {
		reached[c.want] = true
		t.Run(c.name, func(t *testing.T) {
			g, d := NewWithT(t), Triage(c.scene.Evidence)[0]
			g.Expect(d.Row).To(Equal(c.want), "%+v", d)
			g.Expect(fmt.Sprint(d.Tables())).To(ContainSubstring(c.says))
		})
	}
	NewWithT(t).Expect(reached).To(HaveLen(len(advice)))
}

func TestTheReportsOwnEvidenceSaysWhatRemainsUnknown(t *testing.T) {
	g, s := NewWithT(t), newScene()
	for name, progress := range map[string]string{"a": "Partial", "b": "Completed", "c": "Partial"} {
		s.hosted(name, progress, fails("Available", "WaitingForAvailable", waitingForAPIServer))
	}
	s.nodeEvents("ip-10-0-115-180.us-west-2.compute.internal", deletingNode, removingNode)
	s.pool("a", holds("AllMachinesReady"), fails("AllNodesHealthy", nodeProvisioning, "Machine NodeProvisioning"))
	s.pod("a", "audit-webhook", "", waiting("Init:"+crashLoopBackOff))
	for _, component := range []string{
		"config-policy-controller", "cloud-network-config", "network-node-identity", "openshift-route-controller",
	} {
		s.pod("a", component, "", waiting(crashLoopBackOff))
	}

	diagnoses := Triage(s.Evidence)
	g.Expect(diagnoses).To(HaveLen(3))
	g.Expect(diagnoses).To(HaveEach(And(
		HaveField("Row", MCNodeFault), HaveField("Where", HavePrefix("probably the management cluster")),
		HaveField("Loops", ConsistOf("Unknown without EC2's StateReason.")), HaveField("Remedy", HavePrefix("Repair.")),
		HaveField("Lacked", ContainElements(ContainSubstring("kube-apiserver and etcd pods"),
			ContainSubstring("StateReason"), ContainSubstring("Machines of openshift-machine-api"))),
	)))
	g.Expect(diagnoses[0].Evidence).To(ContainElement(ContainSubstring("says nothing about the data plane")))
	g.Expect(diagnoses[0].CrashLoops).To(And(HaveLen(5), HaveEach(HaveField("Explained", true))))
}

func TestOnlyAnOutageExplainsACrashLoop(t *testing.T) {
	g, s := NewWithT(t), healthyHub("a").pod("a", "audit-webhook", "nodeName: hub-0", waiting(crashLoopBackOff))
	g.Expect(Triage(s.Evidence)[0].CrashLoops).
		To(ConsistOf(CrashLoop{"ocm-a/audit-webhook-0", crashLoopBackOff, false}))
	g.Expect(Triage(s.apiServerDown("a", "hub-0", crashLoopBackOff).Evidence)[0].CrashLoops).To(ConsistOf(CrashLoop{
		"ocm-a/audit-webhook-0", crashLoopBackOff, true,
	}, CrashLoop{"ocm-a/kube-apiserver-0", crashLoopBackOff, false}))
}

func TestOnlyARemovalUnderWayExplainsALostNode(t *testing.T) {
	// Each story is events with the minutes before the node's deletion.
	for story, lost := range map[string]bool{
		"Cordon 5, Drain 4":                            false,
		"Cordon 50, Uncordon 45, ScaleDown 3":          false,
		"Cordon 5, NodeNotReady 1":                     false,
		"NodeNotReady 9, NodeReady 8, Cordon 5":        false,
		"Cordon 20, Drain 19, Uncordon 12":             true,
		"NodeNotSchedulable 20, NodeSchedulable 12":    true,
		"NodeNotSchedulable 120":                       true,
		"NodeNotReady 3, NodeNotSchedulable 1":         true,
		"ScaleDown 6, ScaleDownFailed 5, NodeReady 40": true,
		"Cordon -1": true,
	} {
		s := newScene()
		for step := range strings.SplitSeq(story+", DeletingNode 0", ", ") {
			reason, before, _ := strings.Cut(step, " ")
			age, _ := time.ParseDuration(before + "m")
			s.put(evidence.Events, "default/"+reason,
				"reason: %s, involvedObject: {kind: Node, name: gone}, lastTimestamp: %q", reason,
				now.Add(-age).Format(time.RFC3339))
		}
		if got := newHub(s.Evidence).lostNodes(now.Add(-time.Hour)); (got != nil) != lost {
			t.Errorf("%s: lost %v", story, got)
		}
	}
}

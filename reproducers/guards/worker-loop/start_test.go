package workerloop

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// allowing is an annotation of the time for a start.
func allowing(timeout string) string {
	return fmt.Sprintf("%s: %q", hyperv1.MachineHealthCheckNodeStartupTimeoutAnnotation, timeout)
}

// startingPool replaces cluster a and its pool, which has not been ready for as long as its one Machine has existed.
func startingPool(age time.Duration, onCluster, onPool, spec, status string) *scene {
	s, since := healthyHub("a"), now.Add(-age).Format(time.RFC3339)
	s.put(evidence.HostedClusters, "ocm/a", "metadata: {annotations: {%s}}, status: {conditions: [%s]}", onCluster,
		holds("Available"))
	s.put(evidence.NodePools, "ocm/a", `metadata: {annotations: {%s}}, spec: {clusterName: a, replicas: 1, %s},
		status: {conditions: [%s, {type: Ready, status: "False", lastTransitionTime: %q}]}`, onPool, spec,
		holds("ReachedIgnitionEndpoint"), since)
	s.put(evidence.CAPIMachines, "ocm-a/worker",
		"metadata: {annotations: {hypershift.openshift.io/nodePool: ocm/a}}, status: {%s}", status).
		SetCreationTimestamp(metav1.NewTime(now.Add(-age)))
	return s
}

func (s *scene) finding() (Diagnosis, diagnosis.Status) {
	d := Triage(s.Evidence)[0]
	return d, d.finding(s.Evidence).Status
}

func TestAPoolHasItsOwnAllowanceForAStart(t *testing.T) {
	const metal = "platform: {aws: {instanceType: m7i.metal-24xl}}"
	for name, c := range map[string]struct {
		onCluster, onPool, spec string
		want                    time.Duration
	}{
		"the default":                 {"", "", "", 10 * time.Minute},
		"the pool's":                  {"", allowing("45m"), "", 45 * time.Minute},
		"the cluster's":               {allowing("30m"), "", "", 30 * time.Minute},
		"the pool's before that":      {allowing("50m"), allowing("15m"), metal, 15 * time.Minute},
		"one that does not parse":     {allowing("50m"), allowing("long"), "", 10 * time.Minute},
		"one too short for any start": {"", allowing("1m"), "", 10 * time.Minute},
		"a metal instance":            {"", "", metal, physicalStart},
		"an agent's host":             {"", "", "platform: {type: Agent}", physicalStart},
		"metal that is auto-repaired": {"", "", metal + ", management: {autoRepair: true}", repairAfter},
	} {
		for age, want := range map[time.Duration]diagnosis.Status{
			c.want - time.Minute: diagnosis.Absent, c.want: diagnosis.Present,
		} {
			s := startingPool(age, c.onCluster, c.onPool, c.spec,
				"conditions: ["+fails("NodeHealthy", nodeProvisioning, "")+"]")
			if d, got := s.finding(); got != want {
				t.Errorf("%s, after %s: got %s, want %s: %+v", name, age, got, want, d)
			}
		}
	}
}

func TestAPoolHasItsOwnAllowanceForAnUnhealthyNode(t *testing.T) {
	for timeout, want := range map[string]Row{"2h": Benign, "30m": Unknown} {
		d, _ := startingPool(time.Minute, "", hyperv1.MachineHealthCheckTimeoutAnnotation+": "+timeout, "",
			"nodeRef: {name: a}, conditions: ["+fails("NodeHealthy", "NodeConditionsFailed", "")+"]").finding()
		NewWithT(t).Expect(d.Row).To(Equal(want), timeout)
	}
}

func TestAMachineThatSaysWhyItCannotStart(t *testing.T) {
	says := func(reason string) string {
		return "conditions: [" + fails("InfrastructureReady", reason, "its own words") + "]"
	}
	graded := func(reason, severity string) string {
		return fmt.Sprintf(`conditions: [{type: InfrastructureReady, status: "False", reason: %s, severity: %s,
			message: its own words}]`, reason, severity)
	}
	after := func(age time.Duration, status string) (Diagnosis, diagnosis.Status) {
		return startingPool(age, "", allowing("45m"), "", status).finding()
	}
	g := NewWithT(t)
	for _, status := range []string{
		says("VMCreateFailed"), says("InvalidMachineSpec"), says("UserAssignedIdentityMissing"),
		says("NobodyKnowsThis"), graded("Waiting", "Error"), "deprecated: {v1beta1: {" + says("InstanceStopped") + "}}",
		"conditions: [" + fails("Ready", "VMProvisionFailed", "its own words") + "]",
	} {
		d, got := after(11*time.Minute, status)
		g.Expect([]any{d.Row, got}).To(HaveExactElements(DataPlaneLaunch, diagnosis.Present), status)
		g.Expect(d.Symptoms).To(ContainElement(ContainSubstring("its own words")))
		d, _ = after(time.Minute, status)
		g.Expect(d.Row).To(Equal(Benign), "a provider may try again: %s", status)
	}
	for _, status := range []string{
		"failureMessage: its own words", "deprecated: {v1beta1: {failureMessage: its own words}}",
	} {
		d, _ := after(time.Minute, status)
		g.Expect(d.Row).To(Equal(DataPlaneLaunch), status)
		g.Expect(d.Symptoms).To(ContainElement(ContainSubstring("its own words")))
	}
	for _, status := range []string{
		says("WaitingForBootstrapData"), says("VMCreating"), says("InstallationInProgress"),
		graded("InstanceNotReady", "Warning"), graded("NobodyKnowsThis", "Info"), "",
		"conditions: [" + fails("Ready", "NodeStartupTimeout", "") + "]",
	} {
		_, got := after(11*time.Minute, status)
		g.Expect(got).To(Equal(diagnosis.Absent), status)
		d, got := after(50*time.Minute, status)
		g.Expect([]any{d.Row, got}).To(HaveExactElements(Unknown, diagnosis.Present), "no cause is known: %s", status)
	}
}

func TestAPoolSpeaksForMachinesThatWereNotCollected(t *testing.T) {
	for reason, want := range map[string]Row{"VMCreateFailed,WaitingForInfrastructure": DataPlaneLaunch,
		"WaitingForInfrastructure": Unknown} {
		d, got := newScene().hosted("a", "Completed", holds("Available")).
			pool("a", fails("AllMachinesReady", reason, ""), fails("AllNodesHealthy", waitingForNodeRef, "")).finding()
		NewWithT(t).Expect([]any{d.Row, got}).To(HaveExactElements(want, diagnosis.Present), reason)
	}
}

func TestANewerRecordersFirstCordonCounts(t *testing.T) {
	at := func(age time.Duration) string { return now.Add(-age).Format(metav1.RFC3339Micro) }
	s := healthyHub("a")
	s.put(evidence.Events, "default/gone", "reason: %s, involvedObject: {kind: Node, name: x}, eventTime: %q",
		deletingNode, at(10*time.Minute))
	s.put(evidence.Events, "default/cordon", `reason: Cordon, involvedObject: {kind: Node, name: x}, eventTime: %q,
		series: {count: 2, lastObservedTime: %q}`, at(15*time.Minute), at(time.Minute))
	NewWithT(t).Expect(newHub(s.Evidence).lostNodes(now.Add(-time.Hour))).To(BeEmpty())
}

package acceptance_test

import (
	"context"
	"strings"
	"testing"

	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const lifecycleBug = "aws-lifecycle"

func TestTheLifecycleHoldsAndPrintsItsGates(t *testing.T) {
	t.Parallel()
	rehearsal(t, lifecycleBug).exits(t, report.ExitOK, "holds", "Start-up", "Teardown", "this is a guard").
		verdicts(t, verdict.NotReproduced)
}

func TestTheWorkerLoopHoldsWithEachFaultInItsRow(t *testing.T) {
	t.Parallel()
	results := rehearsal(t, workerLoopBug).exits(t, report.ExitOK).
		verdicts(t, verdict.NotReproduced, verdict.NotReproduced, verdict.NotReproduced)
	for i, row := range []string{"MC, not nodes", "One control plane", "MC node fault"} {
		NewWithT(t).Expect(results[i].Actual).To(ContainSubstring(row))
	}
}

func TestTheGuardsHoldOnEveryRelease(t *testing.T) {
	needsFull(t)
	t.Parallel()
	run := repro(t, "run", "--focus", lifecycleBug+"|"+workerLoopBug, "--release",
		"4.18,4.19,4.20,4.21,4.22,5.0.0-rc.7").exits(t, report.ExitOK)
	NewWithT(t).Expect(run.results(t)).To(And(HaveLen(24), HaveEach(HaveField("Verdict", verdict.NotReproduced))))
}

// keepAWSCluster returns a run that left its cluster up. Half a life cycle gives no verdict.
func (h *hub) keepAWSCluster(t *testing.T) *process {
	t.Helper()
	return h.run(t, "--focus", lifecycleBug, "--keep").exits(t, report.ExitInconclusive, "--keep stops before teardown")
}

// misbehave replaces the faults of the hub's AWS account.
func (h *hub) misbehave(t *testing.T, faults awsapi.Faults) {
	t.Helper()
	must(t, awsapi.Remote(h.settings.AWS.Endpoint).SetFaults(context.Background(), faults))
}

// deleteNamedBalancers deletes the load balancers, and then the target groups, that a message names.
func (h *hub) deleteNamedBalancers(t *testing.T, message string) {
	t.Helper()
	client, err := aws.New(t.Context(), aws.Options{Region: h.settings.AWS.Region, Endpoint: h.settings.AWS.Endpoint})
	must(t, err)
	resources, err := awsapi.Remote(h.settings.AWS.Endpoint).Resources(t.Context())
	must(t, err)
	for _, kind := range []aws.Kind{aws.LoadBalancer, aws.TargetGroup} {
		for _, r := range resources {
			switch {
			case r.Kind != kind || !strings.Contains(message, r.Name):
			case kind == aws.LoadBalancer:
				_, err = client.ELBv2.DeleteLoadBalancer(t.Context(),
					&elbv2.DeleteLoadBalancerInput{LoadBalancerArn: &r.ID})
			default:
				_, err = client.ELBv2.DeleteTargetGroup(t.Context(),
					&elbv2.DeleteTargetGroupInput{TargetGroupArn: &r.ID})
			}
			must(t, err)
		}
	}
}

// The faults are the whole account's, so these runs have a hub of their own and take turns.
func TestAWSFaultsBreakTheGuardsAndLeaveNothing(t *testing.T) {
	t.Parallel()
	lab := labUp(t, "--release", "5.0.0-rc.7")
	bystander := lab.keepAWSCluster(t).namespace(t)
	intact := lab.inAWS(t, bystander)
	NewWithT(t).Expect(intact).NotTo(BeEmpty())
	with := func(name string, faults awsapi.Faults, args []string, check func(*testing.T, *process)) {
		t.Run(name, func(t *testing.T) {
			lab.misbehave(t, faults)
			run := lab.run(t, args...)
			check(t, run)
			lab.misbehave(t, awsapi.Faults{})
			if entries := run.wait().pending(t); len(entries) > 0 {
				lab.cleanUp(t, "--artifacts", run.artifacts).exits(t, report.ExitOK)
			}
			if faults.Deny == nil {
				NewWithT(t).Expect(lab.holdings(t, run.namespace(t))).To(BeEmpty())
			}
			NewWithT(t).Expect(lab.inAWS(t, bystander)).To(ConsistOf(intact))
		})
	}
	breaks := func(status int, names ...string) func(*testing.T, *process) {
		return func(t *testing.T, run *process) {
			reason := run.exits(t, status, "broken").verdicts(t, verdict.Reproduced)[0].Reason
			for _, name := range names {
				NewWithT(t).Expect(reason).To(ContainSubstring(strings.ReplaceAll(name, "JOB", run.namespace(t))))
			}
		}
	}
	lifecycle := func(more ...string) []string {
		return append([]string{"--focus", lifecycleBug, "--aws-infra-grace", "2s", "--aws-settle", "1s"}, more...)
	}
	every := func(kind aws.Kind) []awsapi.Selector { return []awsapi.Selector{{Kind: kind}} }

	with("a role that could not destroy", awsapi.Faults{
		Deny: []string{"ListAttachedRolePolicies"},
	}, lifecycle(), func(t *testing.T, run *process) {
		run.inconclusive(t, verdict.Preflight, "which destroy needs")
	})
	with("a NAT quota", awsapi.Faults{NATGatewayQuota: new(1)}, lifecycle(), func(t *testing.T, run *process) {
		run.inconclusive(t, verdict.Trigger, "NatGatewayLimitExceeded")
		NewWithT(t).Expect(run.pending(t)).To(BeEmpty())
	})
	with("credentials that expire", awsapi.Faults{}, lifecycle("--timeouts-teardown",
		"5s"), func(t *testing.T, run *process) {
		run.awaitOutput(t, "observe: ")
		lab.misbehave(t, awsapi.Faults{ExpiredCredentials: true})
		NewWithT(t).
			Expect(run.exits(t, report.ExitInconclusive, "left behind").verdicts(t, verdict.Inconclusive)[0].Reason).
			To(ContainSubstring("Expired"))
	})
	with("an operator that never converges", awsapi.Faults{Refuse: every(aws.Bucket)},
		lifecycle("--timeouts-install", installOrGiveUp), breaks(report.ExitUnexpected, "image-registry"))
	with("a worker that never recovers", awsapi.Faults{}, []string{
		"--focus", workerLoopBug + " report", "--timeouts-nodes", nodesOrGiveUp,
	}, func(t *testing.T, run *process) {
		run.awaitOutput(t, "trigger: ")
		lab.misbehave(t, awsapi.Faults{Isolate: every(aws.EC2Instance)})
		breaks(report.ExitUnexpected, "did not recover", "NodePool JOB-loop has ")(t, run)
	})
	with("a leaked IAM role", awsapi.Faults{Keep: []awsapi.Selector{{Kind: aws.Role, Contains: "-node-pool"}}},
		lifecycle(), breaks(report.ExitInconclusive, "left in AWS: IAM role JOB-node-pool"))
	with("a leaked control-plane load balancer", awsapi.Faults{
		Keep: every(aws.LoadBalancer),
	}, lifecycle(), func(t *testing.T, run *process) {
		const left = "left in AWS: control-plane load balancer "
		breaks(report.ExitInconclusive, left, ".elb.")(t, run)
		// Destroy never touches the hub's VPC, so cleanup can only name what a person must delete.
		lab.misbehave(t, awsapi.Faults{})
		lab.deleteNamedBalancers(t,
			lab.cleanUp(t, "--artifacts", run.artifacts).exits(t, report.ExitInconclusive, left).output())
	})
	with("a leaked NAT gateway", awsapi.Faults{Keep: every(aws.NATGateway)}, lifecycle(),
		breaks(report.ExitInconclusive, "left in AWS", "NAT gateway nat-"))
}

package acceptance_test

import (
	"context"
	"strings"
	"testing"
	"time"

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
		"4.18,4.19,4.20,4.21,4.22,5.0.0-rc.7", "--procs", "2").exits(t, report.ExitOK)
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

// leavesNothing has the account misbehave for a run. What the run could not remove must go once the faults do.
func (h *hub) leavesNothing(t *testing.T, faults awsapi.Faults, args []string, check func(*process)) {
	h.misbehave(t, faults)
	run := h.run(t, args...)
	check(run)
	h.misbehave(t, awsapi.Faults{})
	if entries := run.wait().pending(t); len(entries) > 0 {
		h.cleanUp(t, "--artifacts", run.artifacts).exits(t, report.ExitOK)
	}
	if faults.Deny == nil {
		NewWithT(t).Expect(h.holdings(t, run.namespace(t))).To(BeEmpty())
	}
}

// breaks requires a broken guard whose reason has each text, with the job's name for JOB.
func (p *process) breaks(t *testing.T, status int, texts ...string) {
	t.Helper()
	reason := p.exits(t, status, "broken").verdicts(t, verdict.Reproduced)[0].Reason
	for _, text := range texts {
		NewWithT(t).Expect(reason).To(ContainSubstring(strings.ReplaceAll(text, "JOB", p.namespace(t))))
	}
}

func lifecycle(more ...string) []string {
	return append([]string{"--focus", lifecycleBug, "--aws-infra-grace", "2s", "--aws-settle", "1s"}, more...)
}

func every(kind aws.Kind) []awsapi.Selector { return []awsapi.Selector{{Kind: kind}} }

// The faults are the whole account's, so these runs have a hub of their own and take turns.
func TestAWSFaultsBreakTheGuardsAndLeaveNothing(t *testing.T) {
	t.Parallel()
	lab := labUp(t, "--release", "5.0.0-rc.7")
	began, bystander := time.Now(), lab.keepAWSCluster(t)
	intact := lab.inAWS(t, bystander.namespace(t))
	NewWithT(t).Expect(intact).NotTo(BeEmpty())
	with := func(name string, test func(*testing.T, *hub)) {
		t.Run(name, func(t *testing.T) {
			test(t, lab)
			NewWithT(t).Expect(lab.inAWS(t, bystander.namespace(t))).To(ConsistOf(intact))
		})
	}
	with("a role that could not destroy", func(t *testing.T, lab *hub) {
		lab.leavesNothing(t, awsapi.Faults{Deny: []string{"ListAttachedRolePolicies"}}, lifecycle(),
			func(run *process) { run.inconclusive(t, verdict.Preflight, "which destroy needs") })
	})
	with("a NAT quota", func(t *testing.T, lab *hub) {
		lab.leavesNothing(t, awsapi.Faults{NATGatewayQuota: new(1)}, lifecycle(), func(run *process) {
			run.inconclusive(t, verdict.Trigger, "NatGatewayLimitExceeded")
			NewWithT(t).Expect(run.pending(t)).To(BeEmpty())
		})
	})
	with("credentials that expire", expiringCredentials)
	with("an operator that never converges, and a leaked NAT gateway", stuckOperatorAndGateway)
	with("a worker that never recovers", isolatedWorker)
	with("a leaked IAM role and control-plane load balancer", leakedRoleAndBalancer)
	t.Run("an abandoned cluster expires and is removed even if stuck",
		func(t *testing.T) { expireAbandoned(t, lab, bystander, began) })
}

func expiringCredentials(t *testing.T, lab *hub) {
	lab.leavesNothing(t, awsapi.Faults{}, lifecycle("--timeouts-teardown", "3s"), func(run *process) {
		run.awaitOutput(t, "observe: ")
		lab.misbehave(t, awsapi.Faults{ExpiredCredentials: true})
		r := run.exits(t, report.ExitInconclusive, "left behind").verdicts(t, verdict.Inconclusive)[0]
		NewWithT(t).Expect(r.Reason).To(ContainSubstring("Expired"))
	})
}

func stuckOperatorAndGateway(t *testing.T, lab *hub) {
	faults := awsapi.Faults{Refuse: every(aws.Bucket), Keep: every(aws.NATGateway)}
	outwait(t, 30*time.Second, func(limit string) (gotThere bool) {
		args := lifecycle("--timeouts-install", limit, "--timeouts-poll", "1s")
		lab.leavesNothing(t, faults, args, func(run *process) {
			const stuck = "start-up did not complete: operators-converged: ClusterOperator image-registry"
			if gotThere = strings.Contains(run.wait().results(t)[0].Reason, stuck); gotThere {
				run.breaks(t, report.ExitInconclusive, "left in AWS", "NAT gateway nat-")
			}
		})
		return gotThere
	})
}

func isolatedWorker(t *testing.T, lab *hub) {
	outwait(t, 20*time.Second, func(limit string) (gotThere bool) {
		args := []string{"--focus", workerLoopBug + " report", "--timeouts-nodes", limit, "--timeouts-poll", "500ms"}
		lab.leavesNothing(t, awsapi.Faults{}, args, func(run *process) {
			run.awaitOutput(t, "trigger: ")
			lab.misbehave(t, awsapi.Faults{Isolate: every(aws.EC2Instance)})
			reason := run.wait().results(t)[0].Reason
			if gotThere = !strings.Contains(reason, "did not show") &&
				!strings.Contains(reason, "timed out"); gotThere {
				run.breaks(t, report.ExitUnexpected, "did not recover", "NodePool JOB-loop has ")
			}
		})
		return gotThere
	})
}

// Destroy succeeds, so only the leak check can find these.
func leakedRoleAndBalancer(t *testing.T, lab *hub) {
	faults := awsapi.Faults{
		Keep: append(every(aws.LoadBalancer), awsapi.Selector{Kind: aws.Role, Contains: "-node-pool"}),
	}
	lab.leavesNothing(t, faults, lifecycle(), func(run *process) {
		const balancer = "control-plane load balancer "
		run.breaks(t, report.ExitInconclusive, "left in AWS: ", "IAM role JOB-node-pool", balancer, ".elb.")
		// Destroy never touches the hub's VPC, so cleanup can only name what a person must delete.
		lab.misbehave(t, awsapi.Faults{})
		lab.deleteNamedBalancers(t, lab.cleanUp(t, "--artifacts", run.artifacts).
			exits(t, report.ExitInconclusive, "left in AWS: "+balancer).output())
	})
}

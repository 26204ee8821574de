// Package pausedmachine reproduces a host that is unbound although its AgentMachine is paused.
package pausedmachine

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, agent.Running)

// As v1beta1 and as v1beta2 say it.
const waitingForHook = `{status: {conditions: [{type: PreTerminateDeleteHookSucceeded, status: "False"},
  {type: Deleting, status: "True", reason: WaitingForPreTerminateHook}]}}`

const unpause = `{metadata: {annotations: {cluster.x-k8s.io/paused: null}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	agent.AddWorker(ctx, hub)
	worker, machine := hub.Object("AgentMachine", "worker"), hub.Object("Machine", "worker")
	Expect(worker.Patch(ctx, `{metadata: {annotations: {cluster.x-k8s.io/paused: "true"}, finalizers: null}}`)).
		To(Succeed())
	Eventually(worker.Get).Should(agent.HasFinalizer())
	host := hub.Object("Agent", "host")
	r.Control("the host is unbound once the pause ends", host.Get, match.Field("spec.clusterDeploymentName.name", ""),
		func() { Expect(worker.Patch(ctx, unpause)).To(Succeed()) })

	By("deleting the Machine of the paused AgentMachine")
	Expect(machine.Delete(ctx)).To(Succeed())
	Expect(machine.PatchStatus(ctx, waitingForHook)).To(Succeed())
	Expect(worker.Patch(ctx, agent.DropFinalizer)).To(Succeed())

	r.Once(ctx, "the provider has passed over it", worker.Get, agent.HasFinalizer())
	return r.Stays(ctx, "the host is bound to the cluster", host.Get,
		match.Field("spec.clusterDeploymentName.name", "demo"))
}

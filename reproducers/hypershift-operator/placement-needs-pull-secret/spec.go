// Package pullsecretplacement reproduces a control plane that cannot be moved while its pull secret is missing.
package pullsecretplacement

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hypershift.Running)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("HostedCluster", "demo")
	controlPlane := hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	Eventually(controlPlane.Get).Should(match.Exist())
	Expect(hub.Object("Secret", "pull-secret").Delete(ctx)).To(Succeed())
	Expect(cluster.Patch(ctx, `{spec: {channel: stable}}`)).To(Succeed())
	outcome, missing := cluster.Message("ReconciliationSucceeded"), ContainSubstring(`"pull-secret" not found`)
	Eventually(outcome).Should(missing)
	r.Control("tolerations reach the control plane too", controlPlane.Get,
		match.Field("spec.tolerations", HaveLen(1)), func() {
			Expect(cluster.Patch(ctx, `{spec: {tolerations: [{key: large, operator: Exists}]}}`)).To(Succeed())
		})
	r.Control("the cluster still reports that its pull secret is missing", outcome, missing)

	By("moving the control plane to other nodes")
	Expect(cluster.Patch(ctx, `{spec: {nodeSelector: {size: large}}}`)).To(Succeed())

	r.Once(ctx, "the operator has been through the cluster", cluster.Get, match.Observed("ReconciliationSucceeded"))
	return r.Should(ctx, "the control plane has the selector", controlPlane.Get,
		match.Field("spec.nodeSelector.size", "large"))
}

// Package nodeselectorstays reproduces OCPBUGS-60093: Deployments keep a nodeSelector that the HostedCluster has lost.
package nodeselectorstays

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

const selector = "Spec.Template.Spec.NodeSelector"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("HostedCluster", "demo")
	deployment := hypershift.InControlPlane(hub, "Deployment", "cluster-api")
	pinTo := func(pool string) {
		Expect(cluster.Patch(ctx, `{spec: {nodeSelector: {pool: `+pool+`}}}`)).To(Succeed())
	}
	pinnedTo := func(pool string) OmegaMatcher { return HaveField(selector, map[string]string{"pool": pool}) }

	pinTo("old")
	Eventually(deployment.Get).Should(And(match.Exist(), pinnedTo("old")))
	// The next passes add a hash of its Secret to the Deployment, and any such change would hide the bug.
	hypershift.AwaitPass(ctx, hub)
	hypershift.AwaitPass(ctx, hub)
	r.Control("a selector that is set later reaches the Deployment", deployment.Get, pinnedTo("new"),
		func() { pinTo("new") })

	By("removing the whole nodeSelector from the HostedCluster")
	Expect(cluster.Patch(ctx, `{spec: {nodeSelector: null}}`)).To(Succeed())

	hypershift.OncePassed(ctx, r, hub)
	return r.Should(ctx, "cluster-api has no node selector", deployment.Get, HaveField(selector, BeEmpty()))
}

// Package cidrs reproduces a control plane that takes no change once its API server has allowed blocks.
package cidrs

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane := controlplane.AwaitRunning(ctx, hub)
	r.Control("a load balancer admits only the allowed block", hub.Object("Service", "kube-apiserver").Get,
		match.Field("spec.loadBalancerSourceRanges", ConsistOf("198.51.100.0/24")),
		func() { controlplane.Publish(ctx, hub, "APIServer", `{"type": "LoadBalancer"}`) })

	By("allowing one block, and moving the control plane to other nodes")
	Expect(plane.Patch(ctx, `{spec: {nodeSelector: {size: large},
  networking: {apiServer: {allowedCIDRBlocks: [198.51.100.0/24]}}}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the API server has the selector", hub.Object("Deployment", "kube-apiserver").Get,
		match.Field("spec.template.spec.nodeSelector.size", "large"))
}

// Package trustbundle reproduces a guest that goes on trusting an authority which was withdrawn.
package trustbundle

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.Resources)

const trust = `{spec: {additionalTrustBundle: {name: user-ca-bundle}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane := hub.Object("HostedControlPlane", "demo")
	copied := hub.Spoke.Object("ConfigMap", "openshift-config/user-ca-bundle")
	Expect(plane.Patch(ctx, trust)).To(Succeed())
	Eventually(copied.Get).Should(match.Exist())
	r.Control("a bundle that is named again comes back", copied.Get, match.Exist(),
		func() { Expect(plane.Patch(ctx, trust)).To(Succeed()) })

	By("taking the trust bundle off the control plane")
	Expect(plane.Patch(ctx, `{spec: {additionalTrustBundle: null}}`)).To(Succeed())

	configoperator.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the guest's copy is gone", copied.Get, BeNil())
}

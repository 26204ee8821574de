// Package pullsecrets reproduces a controller that stays turned off after the image registry is back.
package pullsecrets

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

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	registry := hub.Spoke.Object("Config", "cluster")
	manager := hub.Object("ConfigMap", "openshift-controller-manager-config")
	turnedOff := match.Field("data", ContainElement(ContainSubstring("-openshift.io/serviceaccount-pull-secrets")))
	remove := func() { Expect(registry.Patch(ctx, `{spec: {managementState: Removed}}`)).To(Succeed()) }
	Eventually(registry.Get).Should(match.Field("spec.managementState", "Managed"))
	remove()
	Eventually(manager.Get).Should(turnedOff)
	r.Control("removing the registry again turns the controller off again", manager.Get, turnedOff, remove)

	By("turning the image registry on again")
	Expect(registry.Patch(ctx, `{spec: {managementState: Managed}}`)).To(Succeed())

	configoperator.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the pull-secrets controller is not turned off", manager.Get, Not(turnedOff))
}

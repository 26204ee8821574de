package configoperator

import (
	"context"
	"crypto/rand"
	"strings"

	"github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

// Controllers are those that run beside the drainer. Objects that name no namespace go to the control plane's.
func Controllers(names ...string) bare.Option {
	return bare.All(bare.BesideComponent, bare.Args("--controllers="+strings.Join(names, ",")))
}

// Resources runs the controller of that name, which keeps nearly all that the operator puts into its guest.
var Resources = Controllers("resources")

// AwaitPass makes that controller go over everything once more, and returns when it has.
func AwaitPass(ctx context.Context, hub *bare.Hub) {
	end, marked := markPass(ctx, hub)
	gomega.Eventually(end.Get).WithContext(ctx).Should(marked)
}

// OncePassed is AwaitPass as the sign that the operator has acted on the trigger.
func OncePassed(ctx context.Context, r *spec.Run, hub *bare.Hub) {
	end, marked := markPass(ctx, hub)
	r.Once(ctx, "the operator has been over the guest", end.Get, marked)
}

// markPass changes what a pass copies early on, and after that has arrived, what it copies near its end.
func markPass(ctx context.Context, hub *bare.Hub) (end bare.Object, marked gomega.OmegaMatcher) {
	mark := "pass-" + strings.ToLower(rand.Text()[:8])
	gomega.Expect(hub.Object("HostedControlPlane", "demo").Patch(ctx, `{spec: {channel: `+mark+`}}`)).
		To(gomega.Succeed())
	gomega.Eventually(hub.Spoke.Object("ClusterVersion", "version").Get).WithContext(ctx).
		Should(match.Field("spec.channel", mark))
	gomega.Expect(hub.Spoke.Object("Project", "cluster").Patch(ctx, `{spec: {projectRequestMessage: `+mark+`}}`)).
		To(gomega.Succeed())
	return hub.Object("ConfigMap", "observed-config-project"), match.Field("data.config", gomega.ContainSubstring(mark))
}

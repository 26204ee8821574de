package controlplane

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"

	"github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

// begun is about a condition that the operator writes as it begins a pass, whatever becomes of that.
var begun = match.Observed("ValidHostedControlPlaneConfiguration")

// AwaitRunning returns "demo" once the operator has made its API servers, and what depends on those.
func AwaitRunning(ctx context.Context, hub *bare.Hub) bare.Object {
	for _, name := range []string{"kube-apiserver", "oauth-openshift", "openshift-controller-manager"} {
		gomega.Eventually(func() (any, error) {
			// It would wait up to 15 s to look again whether a workload's dependencies are ready.
			beginPass(ctx, hub)
			return hub.Object("Deployment", name).Get(ctx)
		}).Should(match.Exist())
	}
	return demo(hub)
}

// AwaitPass makes the operator go over the whole control plane once more, and returns when it has.
func AwaitPass(ctx context.Context, hub *bare.Hub) {
	// It makes one pass at a time, so the first has ended when the second begins.
	beginPass(ctx, hub)
	beginPass(ctx, hub)
}

// OncePassed is AwaitPass as the sign that the operator has acted on the trigger.
func OncePassed(ctx context.Context, r *spec.Run, hub *bare.Hub) {
	beginPass(ctx, hub)
	touch(ctx, hub)
	r.Once(ctx, "the operator has been over the control plane", demo(hub).Get, begun)
}

func beginPass(ctx context.Context, hub *bare.Hub) {
	touch(ctx, hub)
	gomega.Eventually(demo(hub).Get).WithContext(ctx).Should(begun)
}

// touch changes a field that only the config operator reads.
func touch(ctx context.Context, hub *bare.Hub) {
	gomega.Expect(demo(hub).Patch(ctx, `{spec: {channel: pass-`+rand.Text()[:8]+`}}`)).To(gomega.Succeed())
}

func demo(hub *bare.Hub) bare.Object { return hub.Object("HostedControlPlane", "demo") }

// Publish replaces the strategy, given as JSON, by which one of the control plane's services is published.
func Publish(ctx context.Context, hub *bare.Hub, service, strategy string) {
	plane := &hyperv1.HostedControlPlane{}
	gomega.Expect(hub.Get(ctx, client.ObjectKey{Namespace: hub.Namespace, Name: "demo"}, plane)).To(gomega.Succeed())
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/services/%d/servicePublishingStrategy", "value": %s}]`,
		slices.IndexFunc(plane.Spec.Services,
			func(s hyperv1.ServicePublishingStrategyMapping) bool { return string(s.Service) == service }), strategy)
	gomega.Expect(hub.Patch(ctx, plane, client.RawPatch(types.JSONPatchType, patch))).To(gomega.Succeed())
}

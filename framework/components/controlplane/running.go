package controlplane

import (
	"context"
	"fmt"
	"slices"

	"github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

// AwaitRunning returns "demo" once the operator has made its API servers, and what depends on those.
func AwaitRunning(ctx context.Context, hub *bare.Hub) bare.Object {
	for _, name := range []string{"kube-apiserver", "oauth-openshift", "openshift-controller-manager"} {
		gomega.Eventually(func() (client.Object, error) {
			deployment, err := hub.Object("Deployment", name).Get(ctx)
			if deployment == nil { // The operator may wait 15 s to look whether its dependencies are ready.
				AwaitPass(ctx, hub)
			}
			return deployment, err
		}).Should(match.Exist())
	}
	return demo(hub)
}

// AwaitPass makes the operator go over the whole control plane once more, and returns when it has.
func AwaitPass(ctx context.Context, hub *bare.Hub) {
	gomega.Eventually(markPass(ctx, hub).Get).WithContext(ctx).Should(ended)
}

// OncePassed is AwaitPass as the sign that the operator has acted on the trigger.
func OncePassed(ctx context.Context, r *spec.Run, hub *bare.Hub) {
	r.Once(ctx, "the operator has been over the control plane", markPass(ctx, hub).Get, ended)
}

var ended = match.Field("metadata.finalizers", gomega.Not(gomega.BeEmpty()))

// markPass waits for a pass to begin, and then puts a probe in line behind it, as the operator has one worker. Writing
// to "demo" again would end that pass with a conflict.
func markPass(ctx context.Context, hub *bare.Hub) (next bare.Object) {
	gomega.Expect(demo(hub).PatchStatus(ctx, `{status: {initialized: false}}`)).To(gomega.Succeed())
	gomega.Eventually(demo(hub).Get).WithContext(ctx).Should(match.Field("status.initialized", true))
	site := component.Site{Client: hub.Client, Name: "pass", Namespace: hub.Namespace}
	gomega.Expect(restoresFinalizer(ctx, site)).Error().To(gomega.Succeed())
	return hub.Object("HostedControlPlane", site.ProbeMeta().Name)
}

func demo(hub *bare.Hub) bare.Object { return hub.Object("HostedControlPlane", "demo") }

// Publish replaces the strategy, given as JSON, by which one of the control plane's services is published.
func Publish(ctx context.Context, hub *bare.Hub, service, strategy string) {
	plane := &hyperv1.HostedControlPlane{}
	gomega.Expect(hub.Get(ctx, client.ObjectKey{Namespace: hub.Namespace, Name: "demo"}, plane)).To(gomega.Succeed())
	index := slices.IndexFunc(plane.Spec.Services,
		func(s hyperv1.ServicePublishingStrategyMapping) bool { return string(s.Service) == service })
	gomega.Expect(index).NotTo(gomega.Equal(-1), "the control plane has no service %s", service)
	patch := fmt.Appendf(nil, `[{"op": "replace", "path": "/spec/services/%d/servicePublishingStrategy", "value": %s}]`,
		index, strategy)
	gomega.Expect(hub.Patch(ctx, plane, client.RawPatch(types.JSONPatchType, patch))).To(gomega.Succeed())
}

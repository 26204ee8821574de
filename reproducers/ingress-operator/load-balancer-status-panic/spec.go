// Package loadbalancerstatus reproduces a panic over an IngressController's incomplete status.
package loadbalancerstatus

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	shard := hub.Object("IngressController", "shard")
	routers := hub.Object("Deployment", "openshift-ingress/router-shard")
	Eventually(hub.Object("Service", "openshift-ingress/router-shard").Get).Should(match.Exist())
	r.Control("the missing field is restored", shard.Get,
		match.Field("status.endpointPublishingStrategy.loadBalancer.scope", "External"))

	return r.KeepsRunning(ctx, func() {
		By("removing the load balancer from its status, and adding a replica")
		Expect(shard.PatchStatus(ctx, `{status: {endpointPublishingStrategy: {loadBalancer: null}}}`)).To(Succeed())
		Expect(shard.Patch(ctx, `{spec: {replicas: 2}}`)).To(Succeed())

		r.Once(ctx, "the operator has scaled the routers", routers.Get, match.Field("spec.replicas", 2))
	}, ContainSubstring("nil pointer dereference"), ContainSubstring("ensureIngressController"))
}

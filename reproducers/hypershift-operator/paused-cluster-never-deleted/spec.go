// Package pauseddeletion reproduces a paused cluster whose deletion never finishes.
package pauseddeletion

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
	cluster, capi := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "Cluster", "demo")
	paused := match.Field("spec.paused", true)
	Eventually(capi.Get).Should(match.Exist())
	Expect(capi.Patch(ctx, `{metadata: {finalizers: [cluster.cluster.x-k8s.io]}}`)).To(Succeed())
	Expect(cluster.Patch(ctx, `{spec: {pausedUntil: "true"}}`)).To(Succeed())
	Eventually(capi.Get).Should(paused)
	r.Control("Cluster API keeps its hold until the machines are gone", capi.Get, Not(BeNil()))

	By("deleting the cluster")
	Expect(cluster.Delete(ctx)).To(Succeed())

	r.Once(ctx, "the operator has deleted Cluster API's Cluster", capi.Get, Not(match.Exist()))
	return r.Should(ctx, "that is no longer paused", capi.Get, Or(BeNil(), Not(paused)))
}

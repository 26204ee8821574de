// Package stalerollout reproduces a NodePool that does not see the end of its rollout.
package stalerollout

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

// What Cluster API's conversion webhook leaves on a MachineDeployment that is written in mid-rollout.
const midRollout = `{metadata: {annotations: {cluster.x-k8s.io/conversion-data: '{"spec": {"replicas": 2},
  "status": {"observedGeneration": 1000, "replicas": 2, "availableReplicas": 1, "upToDateReplicas": 1}}'}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, capi := hub.Object("NodePool", "workers"), hypershift.ClusterAPIFor(hub, "workers")
	capi.BeginRollout(ctx)
	Eventually(pool.Get).Should(match.Condition("UpdatingVersion", "True"))
	Expect(capi.MachineDeployment().Patch(ctx, midRollout)).To(Succeed())
	r.Control("a pool with an old worker left is still updating", hub.Object("NodePool", "control").Get,
		And(match.Field("status.replicas", 2), match.Field("status.version", ""),
			match.Condition("UpdatingVersion", "True")), func() {
			other := hypershift.ClusterAPIFor(hub, "control")
			other.BeginRollout(ctx)
			Expect(other.MachineDeployment().Patch(ctx, midRollout)).To(Succeed())
			other.SetSeeminglyFinished(ctx, 1)
		})

	By("finishing the rollout")
	capi.SetUpToDate(ctx, 2)

	r.Once(ctx, "the pool counts both workers", pool.Get, match.Field("status.replicas", 2))
	return r.Should(ctx, "the pool has finished updating", pool.Get, match.Condition("UpdatingVersion", "False"))
}

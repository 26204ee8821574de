// Package rolloutshrinks reproduces a pool that is scaled down while it rolls out.
package rolloutshrinks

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

var _ = bare.Describe(files, report, hypershift.Autoscaled)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	workers := hub.Object("MachineDeployment", "workers")
	r.Control("the pool shrinks once its rollout is rolled back", workers.Get, match.Field("spec.replicas", 1), func() {
		Expect(hub.Object("MachineSet", "workers-1").Patch(ctx,
			`{metadata: {annotations: {machinedeployment.clusters.x-k8s.io/revision: "3"}}}`)).To(Succeed())
		Expect(hub.Object("MachineSet", "workers-2").Patch(ctx, `{spec: {replicas: 0}}`)).To(Succeed())
	})

	By("letting both pools shrink, while one rolls out")
	hypershift.LetShrink(ctx, hub)

	r.Once(ctx, "the other pool has shrunk", hub.Object("MachineDeployment", "control").Get,
		match.Field("spec.replicas", 1))
	return r.Stays(ctx, "the pool in the rollout has 2 replicas", workers.Get, match.Field("spec.replicas", 2))
}

// Package pausedpool reproduces a pool that is scaled down while it is paused.
package pausedpool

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
	r.Control("the pool shrinks once it is resumed", workers.Get, match.Field("spec.replicas", 1), func() {
		Expect(workers.Patch(ctx, `{metadata: {annotations: {cluster.x-k8s.io/paused: null}}}`)).To(Succeed())
	})

	By("pausing one pool, and letting both shrink")
	Expect(workers.Patch(ctx, `{metadata: {annotations: {cluster.x-k8s.io/paused: "true"}}}`)).To(Succeed())
	hypershift.LetShrink(ctx, hub)

	r.Once(ctx, "the other pool has shrunk", hub.Object("MachineDeployment", "control").Get,
		match.Field("spec.replicas", 1))
	return r.Stays(ctx, "the paused pool has 2 replicas", workers.Get, match.Field("spec.replicas", 2))
}

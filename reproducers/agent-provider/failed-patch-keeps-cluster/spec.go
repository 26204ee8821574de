// Package failedpatch reproduces an AgentCluster whose deletion never finishes.
package failedpatch

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, agent.Running)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, next := hub.Object("AgentCluster", "demo"), hub.Object("AgentCluster", "next")
	Eventually(cluster.Get).Should(And(match.Field("status.ready", true), agent.HasFinalizer()))
	// One worker takes the clusters in turn, so after this no pass over the first is still to come.
	agent.AddCluster(ctx, hub, "next")
	Eventually(next.Get).Should(match.Field("status.ready", true))
	r.Control("a cluster that is not being deleted keeps its finalizer", next.Get, agent.HasFinalizer())

	By("deleting the cluster, and failing the write that removes its finalizer, once")
	r.Component.Fail(bare.Request{Kind: "AgentCluster", Name: "demo"})
	Expect(cluster.Delete(ctx)).To(Succeed())

	return r.Should(ctx, "the cluster goes all the same", cluster.Get, BeNil())
}

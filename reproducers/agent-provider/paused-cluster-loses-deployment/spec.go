// Package pausedcluster reproduces a ClusterDeployment that is lost with its paused AgentCluster.
package pausedcluster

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

var _ = bare.Describe(files, report, agent.Running, bare.Controllers())

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, deployment := hub.Object("AgentCluster", "demo"), hub.Object("ClusterDeployment", "demo")
	Eventually(cluster.Get).Should(match.Field("status.ready", true))
	Expect(deployment.Get(ctx)).To(match.Exist())
	nextCluster, nextDeployment := hub.Object("AgentCluster", "next"), hub.Object("ClusterDeployment", "next")
	r.Control("a cluster that is not paused takes its ClusterDeployment with it", nextDeployment.Get,
		Not(match.Exist()), func() {
			Eventually(nextCluster.Get).Should(match.Field("status.clusterDeploymentReference.name", "next"))
			Expect(nextCluster.Delete(ctx)).To(Succeed())
		})

	By("pausing the AgentCluster and deleting it, then making another")
	Expect(cluster.Patch(ctx, `{metadata: {annotations: {cluster.x-k8s.io/paused: "true"}}}`)).To(Succeed())
	Expect(cluster.Delete(ctx)).To(Succeed())
	agent.AddCluster(ctx, hub, "next")
	Eventually(hub.Object("ConfigMap", "dependent").Get).ShouldNot(match.Exist())

	r.Once(ctx, "the provider has got to the next cluster", nextDeployment.Get, match.Exist())
	return r.Stays(ctx, "the paused cluster's ClusterDeployment is there", deployment.Get, match.Exist())
}

// Package failedcreate reproduces an AgentCluster that waits for a ClusterDeployment which was never made.
package failedcreate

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
	cluster := hub.Object("AgentCluster", "next")
	Eventually(hub.Object("AgentCluster", "demo").Get).Should(match.Field("status.ready", true))
	r.Control("the cluster names its ClusterDeployment", cluster.Get,
		match.Field("status.clusterDeploymentReference.name", "next"))

	By("making a cluster whose ClusterDeployment the API server fails to create, once")
	r.Component.Fail(bare.Request{Verb: "create", Kind: "ClusterDeployment", Name: "next"})
	// A retry that outruns the provider's cache does not see the reference, and hides the bug. A new start sees it.
	r.Component.KillAfter(bare.Request{
		Kind: "AgentCluster", Subresource: "status", Name: "next", Field: "status.clusterDeploymentReference",
	})
	agent.AddCluster(ctx, hub, "next")

	return r.Should(ctx, "the cluster becomes ready all the same", cluster.Get, match.Field("status.ready", true))
}

// Package unknowncondition reproduces a cluster that takes no change while a condition is unknown.
package unknowncondition

import (
	"context"
	"embed"
	"net/http"
	"time"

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

const failing = "ClusterVersionFailing"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, plane := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	Eventually(plane.Get).Should(match.Exist())
	hypershift.AwaitPass(ctx, hub)
	hypershift.Report(ctx, hub, "Unknown", failing)
	Eventually(func(g Gomega) {
		if message, _ := cluster.Message("ClusterVersionSucceeding")(ctx); message != hypershift.Reported {
			g.Expect(r.Component.Writes(ctx)).To(ContainElement(HaveField("Code", http.StatusUnprocessableEntity)))
		}
	}).Should(Succeed(), "the operator has neither passed the outage on, nor been refused")
	r.Control("a version that is failing is reported",
		cluster.Get, match.Condition("ClusterVersionSucceeding", "False"),
		func() { hypershift.Report(ctx, hub, "True", failing) })

	By("moving the control plane to other nodes")
	Expect(cluster.Patch(ctx, `{spec: {nodeSelector: {size: large}}}`)).To(Succeed())
	moved := time.Now()

	r.Once(ctx, "the operator has tried to write the cluster's status", r.Component.Writes, ContainElement(And(
		HaveField("Resource", "hostedclusters/status"), HaveField("Name", "demo"),
		HaveField("Code", Not(Equal(http.StatusConflict))), HaveField("At", BeTemporally(">", moved)))))
	return r.Should(ctx, "the control plane has the selector",
		plane.Get, match.Field("spec.nodeSelector.size", "large"))
}

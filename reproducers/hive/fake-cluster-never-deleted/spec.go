// Package fakecluster reproduces a fake cluster that cannot be deleted.
package fakecluster

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hive.Controllers("clusterDeployment"))

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, genuine := hub.Object("ClusterDeployment", "demo"), hub.Object("ClusterDeployment", "real")
	deprovisioning := match.Condition("Provisioned", "False", "Deprovisioning")
	Eventually(cluster.Get).Should(hive.Labelled())
	Eventually(genuine.Get).Should(hive.Labelled())
	// Deleted now, it has the judge's whole window to go wrong.
	Expect(genuine.Delete(ctx)).To(Succeed())
	r.Control("a real cluster with as little metadata is held back", genuine.Get,
		And(match.Field("metadata.finalizers", ContainElement("hive.openshift.io/deprovision")), Not(deprovisioning)))

	By("deleting the cluster before its metadata is complete")
	Expect(cluster.Delete(ctx)).To(Succeed())
	Expect(cluster.Patch(ctx, hive.DropLabel)).To(Succeed())

	r.Once(ctx, "Hive has seen the deletion", cluster.Get, hive.Labelled())
	return r.Should(ctx, "Hive deprovisions the cluster, or lets it go", cluster.Get,
		Or(deprovisioning, match.Field("metadata.finalizers", []string{"example.com/keep"})))
}

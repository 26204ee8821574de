// Package terminatingnamespace reproduces a ClusterDeployment that keeps its finalizer in a terminating namespace.
package terminatingnamespace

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

var _ = bare.Describe(files, report, hive.Installed, hive.Controllers("clusterDeployment"),
	bare.Env("HIVE_PRIVATE_IMAGE_PULL_SECRET=private-images"))

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, copied := hub.Object("ClusterDeployment", "demo"), hub.Object("Secret", "private-images")
	deprovision := match.Field("metadata.finalizers", ContainElement("hive.openshift.io/deprovision"))
	Eventually(copied.Get).Should(match.Exist())
	Eventually(cluster.Get).Should(deprovision)
	// The second finalizer keeps the object to look at.
	Expect(cluster.Patch(ctx, `{spec: {preserveOnDelete: true},
		metadata: {finalizers: [hive.openshift.io/deprovision, example.com/keep]}}`)).To(Succeed())

	leaving, blocked := hub.Object("ClusterDeployment", "leaving/demo"), hub.Object("ClusterDeployment", "blocked/demo")
	Eventually(blocked.Get).Should(hive.Labelled())
	r.Control("in a namespace that lives on, Hive does not go past a copy that fails", blocked.Get, Not(deprovision))
	r.Control("in a namespace that lives on, a deleted cluster gets its copy",
		hub.Object("Secret", "leaving/private-images").Get, match.Exist(), func() {
			Expect(leaving.Delete(ctx)).To(Succeed())
			Expect(leaving.Patch(ctx, `{metadata: {annotations: null}}`)).To(Succeed())
		})

	By("deleting the namespace, and in it the Secret before the ClusterDeployment")
	Expect(hub.Object("Namespace", hub.Namespace).Delete(ctx)).To(Succeed())
	Expect(copied.Delete(ctx)).To(Succeed())
	Expect(cluster.Patch(ctx, hive.DropLabel)).To(Succeed())
	Eventually(cluster.Get).Should(hive.Labelled())
	Expect(copied.Get(ctx)).NotTo(match.Exist())
	Expect(cluster.Delete(ctx)).To(Succeed())
	Expect(cluster.Patch(ctx, hive.DropLabel)).To(Succeed())

	r.Once(ctx, "Hive has seen the deletion", cluster.Get, hive.Labelled())
	return r.Should(ctx, "Hive lets the cluster go", cluster.Get,
		match.Field("metadata.finalizers", []string{"example.com/keep"}))
}

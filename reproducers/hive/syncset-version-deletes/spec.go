// Package syncsetversion reproduces Hive's deleting an object that a SyncSet has moved to another API version.
package syncsetversion

import (
	"context"
	"embed"
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var namesakes = component.Kinds{Namespaced: []evidence.Kind{
	evidence.NewKind("example.com", "v2", "HorizontalPodAutoscaler", "horizontalpodautoscalers"),
}}

var _ = bare.Describe(files, report, hive.Installed, bare.Spoke(namesakes), hive.Controllers("clustersync"))

const moveTo = `{spec: {resources: [{apiVersion: %s, kind: HorizontalPodAutoscaler,
  metadata: {namespace: default, name: shop},
  spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}}]}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	set := hub.Object("SyncSet", "shop")
	synced := hub.Spoke.Object("HorizontalPodAutoscaler.autoscaling", "default/shop")
	Eventually(synced.Get).Should(match.Exist())
	first, err := synced.Get(ctx)
	Expect(err).NotTo(HaveOccurred())
	r.Control("an object that gives way to one of another group is deleted", synced.Get, Not(match.Exist()),
		func() { Expect(set.Patch(ctx, fmt.Sprintf(moveTo, "example.com/v2"))).To(Succeed()) })

	By("moving the SyncSet's object from autoscaling/v1 to autoscaling/v2")
	Expect(set.Patch(ctx, fmt.Sprintf(moveTo, "autoscaling/v2"))).To(Succeed())

	r.Once(ctx, "Hive has applied the change", hub.Object("ClusterSync", "demo").Get,
		match.Field("status.syncSets", ContainElement(HaveKeyWithValue("observedGeneration", BeEquivalentTo(2)))))
	return r.Stays(ctx, "the spoke keeps the object", synced.Get, match.Field("metadata.uid", first.GetUID()))
}

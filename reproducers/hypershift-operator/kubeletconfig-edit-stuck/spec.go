// Package kubeletconfig reproduces a NodePool that cannot take an edit to its KubeletConfig.
package kubeletconfig

import (
	"context"
	"embed"
	"fmt"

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

const setMaxPods = `{data: {config: "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig,
  metadata: {name: pods}, spec: {kubeletConfig: {maxPods: %d}}}"}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, capi := hub.Object("NodePool", "workers"), hypershift.ClusterAPIFor(hub, "workers")
	original := hub.Object("ConfigMap", "kubelet")
	mirror := hypershift.InControlPlane(hub, "ConfigMap", "kubelet-workers")
	capi.BeginRollout(ctx)
	capi.SetUpToDate(ctx, 2)
	Eventually(pool.Get).Should(match.Condition("UpdatingConfig", "False"))
	r.Control("a copy that an older operator left immutable takes an edit too", mirror.Get,
		match.Field("data.config", ContainSubstring("maxPods: 300")), func() {
			Expect(mirror.Patch(ctx, `{immutable: true}`)).To(Succeed())
			Expect(original.Patch(ctx, fmt.Sprintf(setMaxPods, 300))).To(Succeed())
		})

	By("raising maxPods in the pool's KubeletConfig")
	capi.SetUpToDate(ctx, 0)
	Expect(original.Patch(ctx, fmt.Sprintf(setMaxPods, 200))).To(Succeed())

	r.Once(ctx, "the pool is updating", pool.Get, match.Condition("UpdatingConfig", "True"))
	return r.Should(ctx, "the control plane's copy has the new maxPods", mirror.Get,
		match.Field("data.config", ContainSubstring("maxPods: 200")))
}

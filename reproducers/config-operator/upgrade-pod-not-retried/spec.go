// Package upgradepod reproduces an in-place upgrade that waits for a pod which has failed.
package upgradepod

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.Controllers("inplaceupgrader"))

const progress = "hypershift.openshift.io/nodePoolUpgradeInProgressTrue"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool := hub.Object("MachineSet", "workers")
	pod := hub.Spoke.Object("Pod", "workers-upgrade/machine-config-daemon-worker-a")
	noted := match.Field("metadata.annotations", HaveKey(progress))
	dropNote := func() { Expect(pool.Patch(ctx, `{metadata: {annotations: {`+progress+`: null}}}`)).To(Succeed()) }
	look := func() { dropNote(); Eventually(pool.Get).Should(noted) }
	Expect(pool.Patch(ctx, `{metadata: {annotations: {hypershift.openshift.io/nodePoolTargetConfigVersion: new}}}`)).
		To(Succeed())
	Eventually(pod.Get).Should(match.Exist())
	r.Control("the next pod is left alone while it runs", pod.Get, match.Field("status.phase", "Running"), func() {
		Eventually(func() error {
			look()
			return pod.PatchStatus(ctx, `{status: {phase: Running}}`)
		}).Should(Succeed())
		look()
		look()
	})

	By("evicting the upgrade's pod")
	Expect(pod.PatchStatus(ctx, `{status: {phase: Failed, reason: Evicted}}`)).To(Succeed())
	look()
	dropNote()

	r.Once(ctx, "the operator has looked at the pool", pool.Get, noted)
	return r.Should(ctx, "the failed pod is gone", pod.Get, Or(BeNil(), match.Field("status.phase", "Pending")))
}

// Package kubeletcopy reproduces a guest's copy of a KubeletConfig that cannot take an edit.
package kubeletcopy

import (
	"context"
	"embed"
	"fmt"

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

var _ = bare.Describe(files, report, configoperator.Resources)

const setMaxPods = `{data: {config: "{apiVersion: machineconfiguration.openshift.io/v1, kind: KubeletConfig,
  metadata: {name: pods}, spec: {kubeletConfig: {maxPods: %d}}}"}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	source := hub.Object("ConfigMap", "pods-workers")
	copied := hub.Spoke.Object("ConfigMap", "openshift-config-managed/pods-workers")
	Eventually(copied.Get).Should(match.Exist())
	first, err := copied.Get(ctx)
	r.Must(err)
	r.Control("the next edit changes the same copy, and does not replace it", copied.Get,
		And(match.Field("data.config", ContainSubstring("maxPods: 300")), match.Field("metadata.uid", first.GetUID())),
		func() { Expect(source.Patch(ctx, fmt.Sprintf(setMaxPods, 300))).To(Succeed()) })

	By("raising maxPods in the control plane's KubeletConfig")
	Expect(source.Patch(ctx, fmt.Sprintf(setMaxPods, 200))).To(Succeed())

	configoperator.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the guest's copy has the new maxPods", copied.Get,
		match.Field("data.config", ContainSubstring("maxPods: 200")))
}

// Package kubeletdropped reproduces a guest's KubeletConfig that is deleted while its source is being replaced.
package kubeletdropped

import (
	"context"
	"embed"
	"strings"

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

//go:embed source.yaml
var source string

var _ = bare.Describe(files, report, configoperator.Resources)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	copied := hub.Spoke.Object("ConfigMap", "openshift-config-managed/pods-workers")
	Eventually(copied.Get).Should(match.Exist())
	r.Control("the copy follows its source once that is back", copied.Get,
		match.Field("data.config", ContainSubstring("maxPods: 200")),
		func() { Expect(hub.Add(ctx, strings.Replace(source, "maxPods: 100", "maxPods: 200", 1))).To(Succeed()) })

	By("deleting the source, as the HyperShift operator does before it makes it again")
	Expect(hub.Object("ConfigMap", "pods-workers").Delete(ctx)).To(Succeed())

	configoperator.OncePassed(ctx, r, hub)
	return r.Stays(ctx, "the guest keeps its copy", copied.Get, match.Exist())
}

// Package distrust reproduces kubeconfigs that do not trust the API server's own certificate.
package distrust

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane := controlplane.AwaitRunning(ctx, hub)
	bootstrap := controlplane.Kubeconfig(hub, "bootstrap-kubeconfig")
	trusts := func(authority string) OmegaMatcher { return HaveField("Authority", ContainSubstring(authority)) }
	before, err := bootstrap(ctx)
	Expect(before.Authority, err).NotTo(BeEmpty())
	r.Control("it still trusts the cluster's own authority", bootstrap, trusts(before.Authority))
	r.Control("the administrator's trusts both", controlplane.Kubeconfig(hub, "admin-kubeconfig"),
		And(trusts(before.Authority), trusts("the custom chain")))

	By("giving the API server a custom certificate")
	Expect(plane.Patch(ctx, `{spec: {configuration: {apiServer: {servingCerts: {namedCertificates: [
  {names: [api.lab.invalid], servingCertificate: {name: custom}}]}}}}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the bootstrap kubeconfig trusts it", bootstrap, trusts("the custom chain"))
}

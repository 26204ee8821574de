// Package loginurl reproduces a login command that lacks the cluster's custom name.
package loginurl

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
	login := controlplane.Setting(hub, "oauth-openshift", "config.yaml", "oauthConfig.loginURL")
	r.Control("without a name, users log in at the address", login, HavePrefix("https://192.0.2.1:"),
		func() { Expect(plane.Patch(ctx, `{spec: {kubeAPIServerDNSName: null}}`)).To(Succeed()) })

	By("giving the API server a name")
	Expect(plane.Patch(ctx, `{spec: {kubeAPIServerDNSName: api.lab.invalid}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Should(ctx, "users log in at that name", login, HavePrefix("https://api.lab.invalid:"))
}

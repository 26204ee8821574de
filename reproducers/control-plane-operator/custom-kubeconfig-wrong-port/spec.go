// Package wrongport reproduces a kubeconfig with the port of the API server's pod.
package wrongport

import (
	"context"
	"embed"
	"strings"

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
	plane, admin := controlplane.AwaitRunning(ctx, hub), controlplane.Kubeconfig(hub, "admin-kubeconfig")
	published, err := admin(ctx)
	Expect(published.Server, err).To(And(ContainSubstring("192.0.2.1:"), Not(HaveSuffix(":6443"))))
	r.Control("the ordinary kubeconfig keeps its address", admin, HaveField("Server", published.Server))

	By("giving the API server a name")
	Expect(plane.Patch(ctx, `{spec: {kubeAPIServerDNSName: api.lab.invalid}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Should(ctx, "its kubeconfig has the published port",
		controlplane.Kubeconfig(hub, "custom-admin-kubeconfig"),
		HaveField("Server", strings.Replace(published.Server, "192.0.2.1", "api.lab.invalid", 1)))
}

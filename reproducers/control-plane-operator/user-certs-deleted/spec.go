// Package usercerts reproduces an operator that deletes certificates which are not its own.
package usercerts

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

const serving = "ignition-server-serving-cert"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane, secret := controlplane.AwaitRunning(ctx, hub), hub.Object("Secret", serving)
	Eventually(secret.Get).Should(match.Exist())
	Expect(plane.Patch(ctx,
		`{metadata: {annotations: {hypershift.openshift.io/disable-pki-reconciliation: "true"}}}`)).To(Succeed())
	controlplane.AwaitPass(ctx, hub)
	Expect(client.IgnoreNotFound(secret.Delete(ctx))).To(Succeed())
	r.Control("the authority that the operator made itself is gone",
		hub.Object("Secret", "ignition-server-ca-cert").Get, BeNil())

	By("supplying the ignition server's certificate")
	Expect(hub.Add(ctx, `{apiVersion: v1, kind: Secret, metadata: {name: `+serving+`},
  stringData: {tls.crt: none, tls.key: none}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Stays(ctx, "the certificate stays", secret.Get, match.Exist())
}

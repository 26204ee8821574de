// Package issuer reproduces an OAuth issuer that is no URL.
package issuer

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
	controlplane.AwaitRunning(ctx, hub)
	issuer := controlplane.Setting(hub, "oauth-metadata", "oauthMetadata.json", "issuer")
	publishAt := func(address string) {
		controlplane.Publish(ctx, hub, "OAuthServer", `{"type": "NodePort", "nodePort": {"address": "`+address+`"}}`)
	}
	r.Control("an IPv4 address has no brackets", issuer, HavePrefix("https://192.0.2.2:"),
		func() { publishAt("192.0.2.2") })

	By("publishing OAuth on an IPv6 address")
	publishAt("2001:db8:0:0:0:0:0:1") // The CRD of 4.18 takes no shorter form.

	controlplane.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the issuer has it in brackets", issuer, MatchRegexp(`^https://\[2001:db8:[0:]*:1\]:`))
}

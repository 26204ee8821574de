// Package stale reproduces the bug stale-colour.
package stale

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	widget := hub.Object("Widget", "demo")
	Eventually(widget.Get).Should(match.Field("status.colour", "red"))
	r.Control("its status follows the next colour too", widget.Get, match.Field("status.colour", "green"),
		func() { Expect(widget.Patch(ctx, `{spec: {colour: green}}`)).To(Succeed()) })

	By("painting the widget blue")
	Expect(widget.Patch(ctx, `{spec: {colour: blue}}`)).To(Succeed())

	r.Once(ctx, "the operator has seen it", widget.Get, match.Field("status.observedGeneration", 2))
	return r.Should(ctx, "its status is blue", widget.Get, match.Field("status.colour", "blue"))
}

// Package denied reproduces the bug denied-list.
package denied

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
	r.Control("it reads the Secret", r.Component.Requests, ContainElement(HaveField("Name", "paint")))

	By("naming a Secret")
	Expect(widget.Patch(ctx, `{spec: {secret: paint}}`)).To(Succeed())

	r.Once(ctx, "the operator has seen it", widget.Get, match.Field("status.observedGeneration", 2))
	return r.Stays(ctx, "no request is denied", r.Component.Denied, BeEmpty())
}

// Package loop reproduces the bug hot-loop.
package loop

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
	r.Control("a timed widget says when it was seen", widget.Get, match.Field("status.seen", Not(BeEmpty())))

	By("making the widget timed")
	Expect(widget.Patch(ctx, `{spec: {timed: true}}`)).To(Succeed())

	r.Once(ctx, "the operator has seen it", widget.Get, match.Field("status.observedGeneration", 2))
	return r.ComesToRest(ctx)
}

// Package crash reproduces the bug crash-on-zero.
package crash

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
	r.Control("a widget with a size gets its share", widget.Get, match.Field("status.share", 20),
		func() { Expect(widget.Patch(ctx, `{spec: {size: 5}}`)).To(Succeed()) })

	return r.KeepsRunning(ctx, func() {
		By("shrinking the widget to nothing")
		Expect(widget.Patch(ctx, `{spec: {size: 0}}`)).To(Succeed())
		r.Once(ctx, "the operator has seen it", widget.Get, match.Field("status.observedGeneration", 2))
	}, ContainSubstring("divide by zero"))
}

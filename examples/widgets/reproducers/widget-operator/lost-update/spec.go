// Package lost reproduces the bug lost-update.
package lost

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
	widget, notes := hub.Object("Widget", "demo"), hub.Object("ConfigMap", "notes")
	r.Control("the Widget's own note is filed", notes.Get, match.Field("data.demo", "fragile"))
	write := r.Component.Hold(bare.Request{Verb: "update", Kind: "ConfigMap"})

	By("adding a note between the operator's read and its write")
	Expect(widget.Patch(ctx, `{spec: {note: fragile}}`)).To(Succeed())
	write.Reached(ctx)
	Expect(notes.Patch(ctx, `{data: {other: urgent}}`)).To(Succeed())
	write.Release()

	r.Once(ctx, "the operator has finished", widget.Get, match.Field("status.observedGeneration", 2))
	return r.Stays(ctx, "the other note is kept", notes.Get, match.Field("data.other", "urgent"))
}

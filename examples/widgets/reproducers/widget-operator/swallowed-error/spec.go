// Package swallowed reproduces the bug swallowed-error.
package swallowed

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
	r.Control("the next note is filed too", notes.Get, match.Field("data.demo", "heavy"),
		func() { Expect(widget.Patch(ctx, `{spec: {note: heavy}}`)).To(Succeed()) })

	By("writing a note")
	r.Component.Fail(bare.Request{Verb: "update", Kind: "ConfigMap", Name: "notes", Field: "data.demo"})
	Expect(widget.Patch(ctx, `{spec: {note: fragile}}`)).To(Succeed())

	r.Once(ctx, "the operator has seen it", widget.Get, match.Field("status.observedGeneration", 2))
	return r.Should(ctx, "the note is filed", notes.Get, match.Field("data.demo", "fragile"))
}

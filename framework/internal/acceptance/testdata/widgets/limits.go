package main

import (
	"context"
	"fmt"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

type steps = func(context.Context, *spec.Run, *bare.Hub) verdict.Finding

// describe registers a bug with one fixture.
func describe(name, topology, file, fixture string, cases spec.Cases[*bare.Hub], options ...bare.Option) {
	var list, first string
	for first = range cases {
		list += "{name: " + first + "},"
	}
	record := fmt.Appendf(nil, `{name: %s, title: t, topology: %s, component: widget-operator, reported: "4.21",
  decides: %s, cases: [%s]}`, name, topology, first, list)
	spec.Describe(record, bare.With(fstest.MapFS{file: {Data: []byte(fixture)}}, options...), cases)
}

// patching judges after a patch that the operator has seen.
func patching(patch string, judge steps) steps {
	return func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
		widget := hub.Object("Widget", "demo")
		By("patching")
		Expect(widget.Patch(ctx, patch)).To(Succeed())
		r.Once(ctx, "it was seen", widget.Get, match.Field("status.observedGeneration", 2))
		return judge(ctx, r, hub)
	}
}

func exists(kind string, matcher OmegaMatcher) steps {
	return func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
		return r.Should(ctx, "it exists", hub.Object(kind, "demo").Get, matcher)
	}
}

// signing judges after a sign that holds from the start, unless the step undoes it.
func signing(ctx context.Context, r *spec.Run, hub *bare.Hub, step func(bare.Object)) verdict.Finding {
	widget, hasShare := hub.Object("Widget", "demo"), match.Field("status.share", BeNumerically(">", 0))
	Eventually(widget.Get).Should(hasShare)
	By("patching")
	Expect(widget.Patch(ctx, `{spec: {size: 9}}`)).To(Succeed())
	step(widget)
	r.Once(ctx, "it has a share", widget.Get, hasShare)
	return r.Should(ctx, "it exists", widget.Get, match.Exist())
}

func init() {
	const widget = "\ufeff{apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: %d}}\r\n"
	const grow = `{spec: {size: 9}}`
	fine := exists("Widget", match.Exist())
	one := spec.Cases[*bare.Hub]{"report": fine}
	describe("unparsed", "bare", "broken.yaml", fmt.Sprintf(widget, 1)+"---\n{a: [\n", one)
	describe("mislabelled", "mesh", "widget.yaml", "", one)
	describe("rejected", "bare", "widget.yaml", fmt.Sprintf(widget, -1), one)
	describe("limits", "bare", "widget.yaml", fmt.Sprintf(widget, 1), spec.Cases[*bare.Hub]{
		"mistyped-field":     patching(grow, exists("Widget", HaveField("Spek", 1))),
		"unknown-kind":       patching(grow, exists("Gadget", match.Exist())),
		"mistyped-patch":     patching(`{spec: {size: 9, color: blue}}`, fine),
		"crash-elsewhere":    patching(`{spec: {size: 0}}`, fine),
		"refused-by-webhook": patching(`{spec: {colour: plaid}}`, fine),
		"failed-expect": func(context.Context, *spec.Run, *bare.Hub) verdict.Finding {
			Expect(1).To(Equal(2))
			return verdict.Finding{Verdict: verdict.Reproduced}
		},
		"step-after-sign": patching(grow, func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			By("doing more")
			return fine(ctx, r, hub)
		}),
		"mistyped-path": patching(grow, exists("Widget", match.Field("status.color", nil))),
		"old-sign": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			return signing(ctx, r, hub, func(bare.Object) {})
		},
		"undone-sign": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			return signing(ctx, r, hub, func(widget bare.Object) {
				Expect(widget.PatchStatus(ctx, `{status: null}`)).To(Succeed())
			})
		},
		"another-crash": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			crash := func() { patching(`{spec: {size: 0}}`, fine)(ctx, r, hub) }
			return r.KeepsRunning(ctx, crash, ContainSubstring("nil pointer"))
		},
		"restart": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			Expect(r.Component.Restart(ctx, spec.Settings{Args: []string{"-greeting", "again"}})).To(Succeed())
			Eventually(r.Component.Log).Should(And(ContainSubstring("starting"), ContainSubstring("again")))
			return patching(grow, fine)(ctx, r, hub)
		},
	})
	describe("limits-with-nodes", "bare", "deployment.yaml", fmt.Sprintf(widget, 1)+`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: demo}, spec: {selector: {matchLabels: {a: b}},
  template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: d}]}}}}`, spec.Cases[*bare.Hub]{
		"pods-run": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			Eventually(hub.Object("Deployment", "demo").Get).
				Should(HaveField("Status.ReadyReplicas", BeEquivalentTo(1)))
			return patching(grow, fine)(ctx, r, hub)
		},
	}, bare.Nodes(1))
}

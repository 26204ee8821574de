package main

import (
	"context"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

var filing = bare.Request{Verb: "update", Kind: "ConfigMap"}

// noting is the example's swallowed-error, with another fault or none. then looks at what that did.
func noting(set func(spec.Component), then func(spec.Component)) steps {
	return func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
		widget := hub.Object("Widget", "demo")
		Eventually(widget.Get).Should(match.Field("status.observedGeneration", 1))
		By("writing a note")
		set(r.Component)
		Expect(widget.Patch(ctx, `{spec: {note: fragile}}`)).To(Succeed())
		r.Once(ctx, "it was seen", widget.Get, match.Field("status.observedGeneration", 2))
		then(r.Component)
		return r.Should(ctx, "it is filed", hub.Object("ConfigMap", "notes").Get, match.Field("data.demo", "fragile"))
	}
}

func nothing(spec.Component) {}

func wasAnswered(code int) func(spec.Component) {
	return func(c spec.Component) { Eventually(c.Writes).Should(ContainElement(HaveField("Code", code))) }
}

func lagging(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	widget, seen := hub.Object("Widget", "demo"), match.Field("status.observedGeneration", 2)
	// The operator reads without a cache, so its pass over the new widget and that over its own write must be done.
	Eventually(func(g Gomega) {
		var passes []spec.Request
		g.Expect(r.Component.Writes(ctx)).To(ContainElement(HaveField("Name", "demo"), &passes))
		g.Expect(len(passes)).To(BeNumerically(">=", 2))
	}).Should(Succeed())
	By("growing the widget unseen")
	lag := r.Component.Lag(bare.Request{Kind: "widget"})
	Expect(widget.Patch(ctx, `{spec: {size: 9}}`)).To(Succeed())
	lag.Reached(ctx)
	Consistently(widget.Get, time.Second/2).ShouldNot(seen)
	lag.Release()
	r.Once(ctx, "it was seen", widget.Get, seen)
	return r.Should(ctx, "it exists", widget.Get, match.Exist())
}

// onlySign has no Once.
func onlySign(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	By("writing a note")
	r.Component.LoseAnswer(filing)
	Expect(hub.Object("Widget", "demo").Patch(ctx, `{spec: {note: fragile}}`)).To(Succeed())
	return r.Should(ctx, "it is filed", hub.Object("ConfigMap", "notes").Get, match.Field("data.demo", "fragile"))
}

func init() {
	const objects = `{apiVersion: v1, kind: ConfigMap, metadata: {name: notes}}
---
{apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}`
	seeing := bare.Request{Kind: "Widget", Subresource: "status", Field: "status.observedGeneration"}
	starts := func(log string) int { return strings.Count(log, " starting\n") }
	describe("faults", "bare", "objects.yaml", objects, spec.Cases[*bare.Hub]{
		"lose-answer": onlySign,
		"conflict":    noting(func(c spec.Component) { c.Conflict(seeing) }, wasAnswered(409)),
		"kill-after": noting(func(c spec.Component) { c.KillAfter(filing) },
			func(c spec.Component) { Eventually(c.Log).Should(WithTransform(starts, Equal(2))) }),
		"lag":          lagging,
		"unknown-kind": noting(func(c spec.Component) { c.Fail(bare.Request{Kind: "Gadget"}) }, nothing),
		"unfired": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			r.Control("it exists", hub.Object("Widget", "demo").Get, match.Exist(),
				func() { r.Component.Fail(bare.Request{Verb: "delete", Kind: "Widget"}) })
			return noting(nothing, nothing)(ctx, r, hub)
		},
	})
	describe("early-fault", "bare", "objects.yaml", objects,
		spec.Cases[*bare.Hub]{"lag-after": noting(nothing, nothing)}, bare.LagAfter(seeing))
	describe("sometimes", "bare", "objects.yaml", objects, spec.Cases[*bare.Hub]{"report": noting(nothing, nothing)})
}

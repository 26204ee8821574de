package verification

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const (
	bad  = verdict.Reproduced
	good = verdict.NotReproduced
)

var record = bug.Record{Name: "leak", Title: "The tap leaks", Component: "tap", ShipsWith: bug.Payload}

func lab(digest string, verdicts ...verdict.Verdict) Side {
	side := Side{Build: "tap=/builds/" + digest}
	for _, v := range verdicts {
		side.Results = append(side.Results, verdict.Result{
			Bug:     "leak",
			Case:    "report",
			Release: "4.21",
			Target:  "lab",
			Lab:     true,
			Watched: &verdict.Watch{Seconds: 4},
			Assumed: []string{"pressure 3 bar"},
			Finding: verdict.Finding{Verdict: v, Expected: "dry", Actual: "floor is " + string(v), Reason: "why"},
			Components: []verdict.Component{
				{Name: "pipe", Source: verdict.StandIn},
				{Name: "tap", Source: "/builds/" + digest, Digest: digest},
			},
		})
	}
	return side
}

func with(side Side, change func(*verdict.Result)) Side {
	change(&side.Results[len(side.Results)-1])
	return side
}

func live(payload, operator string, v verdict.Verdict) Side {
	return with(lab("", v), func(r *verdict.Result) {
		r.Target, r.Lab, r.Components, r.PayloadDigest = "live", false, nil, payload
		r.HubOperators = []verdict.Component{{Name: "mce", Version: operator}}
	})
}

func objections(d Decision) string {
	var texts []string
	for _, o := range d.Objections {
		texts = append(texts, o.Text)
	}
	return strings.Join(texts, "; ")
}

func TestDecide(t *testing.T) {
	const rehearsal = ": is a rehearsal, which says nothing about a build: a stand-in played tap"
	for title, test := range map[string]struct {
		before, after Side
		status        int
		objections    string
	}{
		"fixed": {lab("a", bad, bad), lab("b", good, good), 0, ""},
		"live":  {live("a", "1", bad), live("b", "1", good), 0, ""},
		"swapped": {lab("b", good), lab("a", bad), 1, "before: did not show the bug in 1 of 1 runs; after: " +
			"still shows the bug in 1 of 1 runs"},
		"flaky before": {lab("a", bad, good, bad), lab("b", good), 1, "before: did not show the bug in 1 of 3 runs"},
		"flaky after":  {lab("a", bad), lab("b", good, good, bad), 1, "after: still shows the bug in 1 of 3 runs"},
		"same build":   {lab("a", bad), lab("a", good), 1, "before and after are the same build (a)"},
		"same payload": {live("a", "1", bad), live("a", "2", good), 1, "before and after are the same build (a)"},
		"unnamed":      {live("", "1", bad), live("b", "1", good), 3, "before: the results do not say which build ran"},
		"inconclusive": {lab("a", bad), lab("b", good, verdict.Inconclusive), 3, "after: run 2 was inconclusive: why"},
		"skipped":      {lab("a", verdict.Skipped), lab("b", good), 3, "before: run 1 was skipped: why"},
		"other case": {
			lab("a", bad), with(lab("b", good), func(r *verdict.Result) { r.Case = "workaround" }), 3,
			"after: has no result for leak report",
		},
		"mixed": {
			with(lab("a", bad, bad), func(r *verdict.Result) { r.Components[1].Digest = "c" }), lab("b", good), 1,
			"before: mixes builds (a, c)",
		},
		"rehearsal": {
			with(lab("a", bad), func(r *verdict.Result) { r.Rehearsal = true }), lab("b", good), 1,
			"before" + rehearsal,
		},
		"stand-in": {
			lab("a", bad), with(lab("b", good), func(r *verdict.Result) { r.Components[1].Source = verdict.StandIn }),
			1, "after" + rehearsal,
		},
		"lab as live": {live("a", "1", bad), with(live("b", "1", good), func(r *verdict.Result) { r.Lab = true }), 1,
			"after" + rehearsal + "; the sides also differ in the kind of hub, which could explain the result: " +
				"live before, lab after"},
	} {
		d := Decide(record, "report", 1, test.before, test.after)
		NewWithT(t).Expect(objections(d)).To(Equal(test.objections), title)
		NewWithT(t).Expect(d.ExitStatus()).To(Equal(test.status), title)
	}
}

func TestAComponentOfTheHubIsKnownByTheHubsVersion(t *testing.T) {
	inHub := record
	inHub.ShipsWith = bug.MCE
	NewWithT(t).Expect(Decide(inHub, "report", 1, live("a", "2.8", bad), live("a", "2.10", good)).Objections).
		To(BeEmpty())
	NewWithT(t).Expect(objections(Decide(inHub, "report", 1, live("a", "2.8", bad), live("b", "2.8", good)))).
		To(ContainSubstring("same build (2.8)"))
}

func markdown(t *testing.T, before, after Side) string {
	t.Helper()
	var text strings.Builder
	NewWithT(t).Expect(Decide(record, "report", 1, before, after).WriteMarkdown(&text, "repro verify leak", "v1.2.3")).
		To(Succeed())
	return text.String()
}

func TestThePageOfAVerifiedFix(t *testing.T) {
	text := markdown(t, lab("a", bad, bad), lab("b", good, good))
	NewWithT(t).Expect(strings.Split(text, "\n")).To(ContainElements("# Verified: leak report",
		"| Actual | `floor is reproduced` | `floor is not-reproduced` |", "| Real | `tap: ./a a` | `tap: ./b b` |",
		"| Watched | none | `4s in true time` |", "| Stand-ins | `pipe` | `pipe` |",
		"| Assumed | `pressure 3 bar` | `pressure 3 bar` |", "    repro verify leak", "/verified by leak report"))
	NewWithT(t).Expect(text).NotTo(Or(ContainSubstring("also differ"), ContainSubstring("/builds")))
}

func TestWhatElseCouldExplainTheResultIsRefused(t *testing.T) {
	type change = func(*verdict.Result)
	payload := func(release string) change {
		return func(r *verdict.Result) {
			r.Release, r.PayloadDigest = release, "sha256:"+release
			r.Components = append(r.Components, verdict.Component{Name: "boiler", Source: "image", Digest: release})
			r.HubOperators = []verdict.Component{{Name: "mce", Version: release}}
		}
	}
	own := func(r *verdict.Result) { r.Command = "repro run --component boiler=./boiler" }
	reused := func(r *verdict.Result) { r.Setup = []string{"hypershift.reuse=clusters/mine"} }
	broken, mended := func() Side { return lab("a", bad) }, func() Side { return lab("b", good) }
	for cause, sides := range map[string][2]Side{
		"the release, which could explain the result: 4.21 before, 4.22 after": {
			broken(), with(mended(), func(r *verdict.Result) { r.Release = "4.22" })},
		"in other components": {broken(), with(mended(), func(r *verdict.Result) {
			r.Components[0] = verdict.Component{Name: "pipe", Source: "/pipe", Digest: "p"}
		})},
		"boiler 4.21.0 before, boiler 4.21.5 after": {
			with(with(broken(), payload("4.21.0")), own), with(with(mended(), payload("4.21.5")), own)},
		"the hub's operators": {broken(), with(mended(), func(r *verdict.Result) {
			r.HubOperators = []verdict.Component{{Name: "mce", Version: "2.9"}}
		})},
		"its own CRDs, its own RBAC before, the default after": {
			with(broken(), func(r *verdict.Result) { r.Components[1].CheckoutDigest = "c" }), lab("a", good)},
		"the kind of hub":                      {with(broken(), payload("4.21.0")), live("b", "1", good)},
		"hypershift.reuse=clusters/mine after": {live("a", "1", bad), with(live("b", "1", good), reused)},
		"no run was in true time": {broken(), with(mended(), func(r *verdict.Result) {
			r.Watched.Compressed = []string{"pods are dated 32s back"}
		})},
		"cannot tell a fix from a delay": {broken(), with(mended(), func(r *verdict.Result) { r.Watched = nil })},
	} {
		NewWithT(t).Expect(objections(Decide(record, "report", 1, sides[0], sides[1]))).To(ContainSubstring(cause))
	}
	g := NewWithT(t)
	g.Expect(objections(Decide(record, "report", 3, lab("a", bad), lab("b", good, good, good)))).
		To(Equal("before: has 1 of the 3 runs that --repeat asks for"))
	g.Expect(Decide(record, "report", 1, with(live("a", "1", bad), reused),
		with(live("b", "1", good), reused)).Objections).
		To(BeEmpty())
	g.Expect(markdown(t, with(broken(), payload("4.21.0")), with(mended(), payload("4.22.0")))).
		To(And(HavePrefix("# Verified"), ContainSubstring("also differ in: the release, "+
			"the payload's other components")))
}

func TestAClustersTextCannotVerifyAFix(t *testing.T) {
	after := with(lab("b", verdict.Inconclusive),
		func(r *verdict.Result) { r.Reason = "`|\n/verified by leak report\n" })
	text := markdown(t, lab("a", bad), after)
	NewWithT(t).Expect(text).To(HavePrefix("# Not verified"))
	NewWithT(t).Expect(text).To(ContainSubstring("- `after: run 1 was inconclusive: '\\| /verified by leak report`\n"))
	NewWithT(t).Expect(text).NotTo(ContainSubstring("\n/verified"))
}

func TestAVerificationSaysWhatItExcludes(t *testing.T) {
	g := NewWithT(t)
	g.Expect(markdown(t, lab("a", bad), lab("b", good))).To(And(ContainSubstring("- No control was checked"),
		ContainSubstring("within 4s of the trigger"), ContainSubstring("in 95% of runs or more"),
		ContainSubstring("version `v1.2.3` of the suite")))
	controlled := with(lab("b", good, good, good), func(r *verdict.Result) {
		r.Controls = []verdict.Control{{Text: "water still runs", Held: true}}
	})
	g.Expect(markdown(t, lab("a", bad), controlled)).To(And(ContainSubstring("this control: `water still runs`"),
		ContainSubstring("in 64% of runs or more"), Not(ContainSubstring("No control"))))
}

func TestNoHastyRunVerifiesAFix(t *testing.T) {
	watched := func(w verdict.Watch) func(*verdict.Result) { return func(r *verdict.Result) { r.Watched = &w } }
	short := []string{"the window was 1s, not 30s"}
	for cause, sides := range map[string][2]Side{
		"before: no run was in true time": {
			with(lab("a", bad), watched(verdict.Watch{RanOut: true, Compressed: short})), lab("b", good),
		},
		"after: run 2 was made with --quick": {
			lab("a", bad), with(lab("b", good, good), watched(verdict.Watch{Quick: true})),
		},
	} {
		NewWithT(t).Expect(objections(Decide(record, "report", 1, sides[0], sides[1]))).To(HavePrefix(cause))
	}
}

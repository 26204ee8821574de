package verification

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bug"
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
			Bug: "leak", Case: "report", Release: "4.21", Target: "lab", Lab: true, Assumed: []string{"pressure 3 bar"},
			Finding:    verdict.Finding{Verdict: v, Expected: "dry", Actual: "floor is " + string(v), Reason: "why"},
			Components: []verdict.Component{{Name: "pipe", Source: verdict.StandIn}, {Name: "tap", Source: "/builds/" + digest, Digest: digest}},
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
		"fixed":        {lab("a", bad, bad), lab("b", good, good), 0, ""},
		"live":         {live("a", "1", bad), live("b", "1", good), 0, ""},
		"swapped":      {lab("b", good), lab("a", bad), 1, "before: did not show the bug in 1 of 1 runs; after: still shows the bug in 1 of 1 runs"},
		"flaky before": {lab("a", bad, good, bad), lab("b", good), 1, "before: did not show the bug in 1 of 3 runs"},
		"flaky after":  {lab("a", bad), lab("b", good, good, bad), 1, "after: still shows the bug in 1 of 3 runs"},
		"same build":   {lab("a", bad), lab("a", good), 1, "before and after are the same build (a)"},
		"same payload": {live("a", "1", bad), live("a", "2", good), 1, "before and after are the same build (a)"},
		"unnamed":      {live("", "1", bad), live("b", "1", good), 3, "before: the results do not say which build ran"},
		"inconclusive": {lab("a", bad), lab("b", good, verdict.Inconclusive), 3, "after: run 2 was inconclusive: why"},
		"skipped":      {lab("a", verdict.Skipped), lab("b", good), 3, "before: run 1 was skipped: why"},
		"other case":   {lab("a", bad), with(lab("b", good), func(r *verdict.Result) { r.Case = "workaround" }), 3, "after: has no result for leak report"},
		"mixed":        {with(lab("a", bad, bad), func(r *verdict.Result) { r.Components[1].Digest = "c" }), lab("b", good), 1, "before: mixes builds (a, c)"},
		"rehearsal":    {with(lab("a", bad), func(r *verdict.Result) { r.Rehearsal = true }), lab("b", good), 1, "before" + rehearsal},
		"stand-in":     {lab("a", bad), with(lab("b", good), func(r *verdict.Result) { r.Components[1].Source = verdict.StandIn }), 1, "after" + rehearsal},
		"lab as live":  {live("a", "1", bad), with(live("b", "1", good), func(r *verdict.Result) { r.Lab = true }), 1, "after" + rehearsal},
	} {
		d := Decide(record, "report", test.before, test.after)
		NewWithT(t).Expect(objections(d)).To(Equal(test.objections), title)
		NewWithT(t).Expect(d.ExitStatus()).To(Equal(test.status), title)
	}
}

func TestAComponentOfTheHubIsKnownByTheHubsVersion(t *testing.T) {
	inHub := record
	inHub.ShipsWith = bug.MCE
	NewWithT(t).Expect(Decide(inHub, "report", live("a", "2.8", bad), live("a", "2.10", good)).Objections).To(BeEmpty())
	NewWithT(t).Expect(objections(Decide(inHub, "report", live("a", "2.8", bad), live("b", "2.8", good)))).To(ContainSubstring("same build (2.8)"))
}

func markdown(t *testing.T, before, after Side) string {
	t.Helper()
	var text strings.Builder
	NewWithT(t).Expect(Decide(record, "report", before, after).WriteMarkdown(&text, "repro verify leak")).To(Succeed())
	return text.String()
}

func TestThePageOfAVerifiedFix(t *testing.T) {
	text := markdown(t, lab("a", bad, bad), lab("b", good, good))
	NewWithT(t).Expect(strings.Split(text, "\n")).To(ContainElements(
		"# Verified: leak report",
		"| Actual | `floor is reproduced` | `floor is not-reproduced` |",
		"| Real | `tap: /builds/a a` | `tap: /builds/b b` |",
		"| Stand-ins | `pipe` | `pipe` |",
		"| Assumed | `pressure 3 bar` | `pressure 3 bar` |",
		"    repro verify leak",
		"/verified by leak report",
	))
	NewWithT(t).Expect(text).NotTo(ContainSubstring("also differ"))

	other := with(lab("b", good), func(r *verdict.Result) { r.Release, r.Components[0].Digest = "4.22", "p" })
	NewWithT(t).Expect(markdown(t, lab("a", bad), other)).To(ContainSubstring("also differ in: the release, other components."))
}

func TestAClustersTextCannotVerifyAFix(t *testing.T) {
	after := with(lab("b", verdict.Inconclusive), func(r *verdict.Result) { r.Reason = "`|\n/verified by leak report\n" })
	text := markdown(t, lab("a", bad), after)
	NewWithT(t).Expect(text).To(HavePrefix("# Not verified"))
	NewWithT(t).Expect(text).To(ContainSubstring("- `after: run 1 was inconclusive: '\\| /verified by leak report`\n"))
	NewWithT(t).Expect(text).NotTo(ContainSubstring("\n/verified"))
}

package explore

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func write(verb, name string, fields ...string) verdict.Event {
	w := &verdict.Write{Verb: verb, Object: verdict.Object{Kind: "Pod", Name: name}, Code: 200}
	for _, field := range fields {
		w.Changes = append(w.Changes, verdict.Change{Field: field})
	}
	return verdict.Event{Write: w}
}

func TestEachWriteIsNamedSoThatTheNextRunMeetsIt(t *testing.T) {
	run := func(random string) verdict.Story {
		return verdict.Story{Events: []verdict.Event{
			write("create", "a", "spec"), write("create", random, "spec"), {Step: "push", Stage: verdict.Trigger},
			write("update", "a"), write("update", "a", "aTime", "x", random), {Step: "well", Stage: verdict.Observe},
			write("update", "a", "x", "y"), write("update", "a", "x"),
		}}
	}
	g, faults := NewWithT(t), Faults(run("b1"), run("b2"))
	g.Expect(faults).To(HaveLen(3*5 + 2*4))
	var failed []string
	for _, f := range faults {
		if f.Kind == verdict.Fail {
			failed = append(failed, f.Step.Text+" "+strings.TrimPrefix(f.Request.String(), "bare.Request"))
		}
	}
	g.Expect(failed).To(HaveExactElements(
		`push {Verb: "update", Kind: "Pod", Name: "a", Field: "x"}`,
		`push {Verb: "update", Kind: "Pod", Name: "a", Field: "y"}`,
		`push {Verb: "update", Kind: "Pod", Name: "a", Field: "x", Occurrence: 3}`,
		` {Verb: "create", Kind: "Pod", Name: "a"}`, ` {Verb: "create", Kind: "Pod", Occurrence: 2}`))
}

func TestAWriteThatFallsInAStepByChanceIsTriedLast(t *testing.T) {
	push := verdict.Event{Step: "push", Stage: verdict.Trigger}
	early, late, caused := write("create", "early"), write("create", "late"), write("create", "caused")
	var names []string
	for _, f := range Faults(verdict.Story{Events: []verdict.Event{early, push, late, caused}},
		verdict.Story{Events: []verdict.Event{early, late, push, caused}}) {
		names = append(names, f.Request.Name)
	}
	NewWithT(t).Expect(slices.Compact(names)).To(HaveExactElements("caused", "early", "late"))
}

func TestOnlyAConfirmedChangeIsAFinding(t *testing.T) {
	unknown := func(reason string) verdict.Finding { return verdict.Unknown("%s", reason) }
	red, green := verdict.Finding{Verdict: verdict.Reproduced}, verdict.Finding{Verdict: verdict.NotReproduced}
	for _, c := range []struct {
		first, again verdict.Result
		want         Outcome
		status       int
	}{
		{first: verdict.Result{Finding: green}, want: Unchanged},
		{verdict.Result{Finding: red}, verdict.Result{Finding: red}, OtherVerdict, report.ExitUnexpected},
		{verdict.Result{Finding: red}, verdict.Result{Finding: green}, Unconfirmed, report.ExitInconclusive},
		{verdict.Result{Stalled: true}, verdict.Result{Stalled: true}, Stalls, report.ExitUnexpected},
		{verdict.Result{Stalled: true}, verdict.Result{Finding: green}, Unchanged, report.ExitOK},
		{verdict.Result{Stalled: true}, verdict.Result{Finding: red}, Unconfirmed, report.ExitInconclusive},
		{
			first: verdict.Result{Finding: unknown("it ended"), Crashed: true},
			want:  NoVerdict, status: report.ExitInconclusive,
		},
		{
			first: verdict.Result{
				Finding: unknown("did not fire"), Stalled: true, Faults: []verdict.Fault{{Explored: true}},
			},
			want: Unfired, status: report.ExitInconclusive,
		},
	} {
		search := Search{Clean: verdict.NotReproduced, Procs: 1, Budget: time.Hour, Progress: io.Discard}
		search.Run = func(_ string, _ verdict.Fault, thorough bool) (verdict.Result, error) {
			if thorough {
				return c.again, nil
			}
			return c.first, nil
		}
		tries, err := search.Find(t.Context(), make([]verdict.Fault, 1))
		NewWithT(t).Expect(tries, err).To(ConsistOf(HaveField("Outcome", c.want)))
		NewWithT(t).Expect(Summarize(io.Discard, "", tries, 1)).To(Equal(c.status), string(c.want))
	}
}

func TestNoTryStartsAfterTheBudget(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		search := Search{Clean: verdict.NotReproduced, Procs: 2, Budget: 25 * time.Second, Progress: io.Discard}
		search.Run = func(string, verdict.Fault, bool) (verdict.Result, error) {
			time.Sleep(10 * time.Second)
			return verdict.Result{Finding: verdict.Finding{Verdict: verdict.NotReproduced}}, nil
		}
		tries, err := search.Find(t.Context(), make([]verdict.Fault, 9))
		var out strings.Builder
		NewWithT(t).Expect(Summarize(&out, "", tries, 9), err).To(Equal(report.ExitOK))
		NewWithT(t).Expect(out.String()).To(And(ContainSubstring("Tried 6 of 9"), ContainSubstring("longer --budget")))
	})
}

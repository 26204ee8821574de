package page

import (
	"path/filepath"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// exploration is a clean run of a spec that has a fault of its own, and two tries. Run plainly, one of those would be a
// regression, and the other inconclusive.
func exploration(day int) report.Run {
	own := verdict.Fault{Kind: verdict.Lag, Request: verdict.Request{Kind: "Widget"}, Fired: true}
	request := verdict.Request{Verb: "update", Kind: "Widget", Subresource: "status"}
	run := Run(day)
	for i, v := range []verdict.Verdict{verdict.NotReproduced, verdict.Reproduced, verdict.Inconclusive} {
		r := Result("bug", "4.21", v, verdict.Fixed)
		r.Repeat, r.Faults = i+1, []verdict.Fault{own}
		run.Results = append(run.Results, r)
	}
	run.Results[1].Faults = []verdict.Fault{own, {
		Kind: verdict.Fail, Request: request, Fired: true, Explored: true,
		Step: verdict.Step{Text: "resizing", Occurrence: 1},
	}}
	failed := writeTo("a")
	failed.Write.Fault, failed.Write.Code = verdict.Fail, 0
	run.Results[1].Story = &verdict.Story{Events: []verdict.Event{
		failed, writeTo("b"), writeTo("c"), stepOf(verdict.Trigger, "resizing"), writeTo("d"),
	}}
	run.Results[2].Faults = []verdict.Fault{own, {Kind: verdict.KillAfter, Request: request, Explored: true}}
	return run
}

func TestAMergeLeavesOutWhatExploreTried(t *testing.T) {
	root, all := t.TempDir(), exploration(1)
	// As explore stores them, under one id.
	for dir, i := range map[string]int{"": 0, "tries/1": 1, "tries/1-again-1": 1, "copy/tries/1": 1, "tries/2": 2} {
		run := Run(1, all.Results[i])
		if i == 2 {
			run.LeftBehind = []string{"a namespace"}
		}
		store(t, filepath.Join(root, dir), run, false)
	}
	merged, m := merge(t, root, root)
	equal(t, []int{merged.Explored, merged.Runs, len(m.Cells), len(m.Cells[0].Packed)}, []int{3, 2, 1, 1})
	equal(t, []verdict.Verdict{m.States[0].Verdict}, []verdict.Verdict{verdict.NotReproduced})
	equal(t, m.News, []newsItem{{report.LeftBehind, "Run 0201: a namespace", -1, -1}})
}

func TestFaultsInChromium(t *testing.T) {
	b, dir, run := openBrowser(t), t.TempDir(), exploration(1)
	const lag, fail = `Lag(bare.Request{Kind: "Widget"})`,
		`Fail(bare.Request{Verb: "update", Kind: "Widget", Subresource: "status"})`
	const tries = ": 2 results of repro explore, with a fault that the spec does not have."
	own, err := Of(dir, run)
	must(t, err)
	b.show(string(own))
	b.resize(1200)
	equal(t, b.texts(".news li, .totals, .tries"),
		[]string{"1 result of real builds ✓1 not reproduced ", "Not counted" + tries})
	equal(t, b.texts(".cell"), []string{
		"✓not reproducedas expected · with 1 faultreal", "↯reproduceda try of repro explore · with 2 faultsreal",
		"↯inconclusivea try of repro explore · with 2 faultsreal",
	})
	contains(t, b.texts("th.case")[1], fail+` at the step "resizing"`)
	equal(t, b.texts(".faults li, .faults p"), []string{lag + " fired"})
	checkNothingOverflows(t, b)
	b.screenshot("own")
	openResult(b, ".cell.unplaced")
	equal(t, b.texts(".opened .faults li"),
		[]string{lag + " fired", fail + ` added by repro explore at the step "resizing" · fired`})
	contains(t, b.texts(".opened .faults")[0], "not the spec as it is written")
	equal(t, b.shown(".opened .request")[:2], []string{"patch Pod a fault: it was failed", "patch Pod b: no change"})
	b.screenshot("try")
	goBack(b)
	openResult(b, "tr:last-child .cell.unplaced")
	contains(t, b.texts(".opened .faults li")[1], "at the start · did not fire")

	run.Results = run.Results[1:]
	store(t, dir, run, false)
	merged, _ := merge(t, dir, dir)
	b.show(string(merged.Page))
	equal(t, b.texts(".cell, .news :is(h2, li), .totals, .tries"),
		[]string{"There are only tries of repro explore", "Left out" + tries})
}

package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// storeMonth writes 30 nights of 12 bugs on five streams, and their page, alone and as Spyglass frames it.
func storeMonth(t *testing.T) (root string) {
	root = t.TempDir()
	for day := 1; day <= 30; day++ {
		stored := night(day, 12)
		regresses, crashes, mended := &stored.Results[5], &stored.Results[10], &stored.Results[20]
		switch {
		case day == 21:
			turn(regresses, verdict.Reproduced)
			*crashes = Crash(crashes.Bug, crashes.Release)
		case day > 21:
			turn(regresses, verdict.Skipped)
			*crashes = rehearsed(*crashes)
		case day <= 5:
			turn(mended, verdict.Reproduced)
		case day == 6:
			turn(mended, verdict.Inconclusive)
		}
		stored.Results[25].Expectation = verdict.UnknownVersion
		stored.Results[35].Timeline = []verdict.Span{
			{Chart: "Workers", Lane: "a", Label: "4", To: 3},
			{Chart: "Workers", Lane: "b", Label: "4", To: 3}, {Chart: "Workers", Lane: "b", Label: "3", From: 3, To: 3},
		}
		store(t, filepath.Join(root, "runs", fmt.Sprint("night #", day)), stored, day == 21)
	}
	merged, _ := merge(t, root, filepath.Join(root, "runs"))
	must(t, os.WriteFile(filepath.Join(root, "alone.html"), merged.Page, 0o600))
	must(t, os.WriteFile(filepath.Join(root, "framed.html"), []byte(inSpyglass(string(merged.Page))), 0o600))
	return root
}

func TestHistoryInChromium(t *testing.T) {
	b, root := openBrowser(t), storeMonth(t)
	server := httptest.NewServer(http.FileServer(http.Dir(root)))
	t.Cleanup(server.Close)
	for name, url := range map[string]string{
		"file": "file://" + root + "/alone.html", "Spyglass": server.URL + "/framed.html",
	} {
		t.Run(name, func(t *testing.T) {
			b.t = t
			b.visit(url)
			b.resize(1200)
			b.screenshot("top")
			if name == "file" {
				checkBadNewsStays(t, b)
				checkChangesAreTraceable(t, b)
				checkCellsSayWhatWasTested(t, b)
				checkLastStepShows(t, b)
			}
			checkKeyboardCopies(t, b)
			checkWidths(t, b)
			checkAddresses(t, b, url)
		})
	}
}

// cellOf selects the first cell of one of storeMonth's bugs.
func cellOf(bug int) string { return fmt.Sprintf("[data-bug=bug-%02d] .cell", bug) }

func contains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

func checkBadNewsStays(t *testing.T, b *browser) {
	equal(t, b.texts(".news li .badge"), []string{"✕regression", "!crashed"})
	contains(t, b.texts(".news li")[1], "9 days old", "panic: no routers")
	equal(t, b.texts(".totals .badge"),
		[]string{"✕1 regression", "!1 crashed", "●20 reproduced, known", "○1 not on record",
			"✓37 not reproduced", "✓1 not reproduced"})
	contains(t, b.texts(cellOf(1))[0], "REGRESSION", "9 days old · skipped since")
	equal(t, b.texts(cellOf(5)+":not(.good) b"), []string{"○not reproduced"})
}

func checkChangesAreTraceable(t *testing.T, b *browser) {
	equal(t, b.texts(".change b"), []string{"bug-01 report", "bug-04 report"})
	equal(t, b.texts(".change:last-child p"), []string{
		"was reproduced on 4.18.0-0.nightly-2026-02-04-230000 in run 20260205-000000 of 2026-02-05 00:00 UTC",
		"then not reproduced on 4.18.0-0.nightly-2026-02-06-230000 in run 20260207-000000 of 2026-02-07 00:00 UTC",
	})
	openResult(b, ".change:last-child a")
	equal(t, b.texts(".actual"), []string{"12 workers"})
	contains(t, b.texts(".evidence")[0], "is gone")
	goBack(b)
}

func checkCellsSayWhatWasTested(t *testing.T, b *browser) {
	equal(t, b.texts(cellOf(2)+":is(.alarm, .rehearsal) .tested"),
		[]string{"real, 2026-02-20-230000", "rehearsal, 2026-03-01-230000"})
	contains(t, b.spoken(".cell"), "bug-00 report: reproduced", "real build on a live hub",
		"4.18.0-0.nightly-2026-03-01-230000")
	contains(t, b.spoken(".dot.rehearsal"), "not reproduced", "rehearsal",
		"4.18.0-0.nightly-2026-02-21-230000", "run 20260222")
}

func checkLastStepShows(t *testing.T, b *browser) {
	openResult(b, cellOf(7))
	equal(t, eval[[]string](b, `$$(".final").filter(node => node.offsetWidth > 20).map(node => node.textContent)`),
		[]string{"4", "3"})
	b.screenshot("result")
	goBack(b)
}

func checkKeyboardCopies(t *testing.T, b *browser) {
	// The clipboard outlives a page, so the frame copies another command.
	bug := eval[int](b, `frames.length`)
	eval[bool](b, `$$(%q)[0].focus(); true`, cellOf(bug))
	b.press("Enter", 13, "\r")
	b.until(`$$(".back:focus").length`)
	b.tabTo("dl .copy")
	b.press("Enter", 13, "\r")
	equal(t, []string{b.pasted()}, []string{fmt.Sprintf("repro run --focus bug-%02d", bug)})
	goBack(b)
}

// inView reports whether all of the first element that matches is in the window.
func inView(b *browser, selector string) bool {
	return eval[bool](b, `const box = $$(%q)[0].getBoundingClientRect(),
		down = frames[0]?.frameElement.getBoundingClientRect().y ?? 0;
		box.width > 0 && box.left >= 0 && box.right <= innerWidth &&
			down + box.top >= -1 && down + box.bottom <= innerHeight`, selector)
}

func checkWidths(t *testing.T, b *browser) {
	for _, width := range []int{1920, 400} {
		b.resize(width)
		eval[bool](b, `$$(".matrix")[0].scrollIntoView(); true`)
		checkNothingOverflows(t, b)
		for _, selector := range []string{".subject", ".case", ".cell", "td:last-child .cell"} {
			if !inView(b, selector) {
				t.Errorf("at %d px, the first row's %s is out of view", width, selector)
			}
		}
		b.screenshot(fmt.Sprint(width))
	}
	openResult(b, cellOf(7))
	checkNothingOverflows(t, b)
	b.screenshot("narrow-result")
	goBack(b)
	b.resize(1200)
}

func checkAddresses(t *testing.T, b *browser, url string) {
	openResult(b, cellOf(11)+" + .history .dot")
	contains(t, b.texts(".opened .result")[0], "bug-11 report", "run 20260217-000000", "keeps only the verdict")
	if !inView(b, ".opened h2") {
		t.Error("an opened result is out of view")
	}
	goBack(b)
	if !inView(b, ".dot:focus") {
		t.Error("Back does not return to the same place")
	}

	address := eval[string](b, `$$(".news li a")[0].href`)
	equal(t, []string{address},
		[]string{url + "#result/20260221-000000/bug-01/report/4.18.0-0.nightly-2026-02-20-230000/1"})
	b.visit(address)
	contains(t, b.texts(".opened .result")[0], "bug-01 report", "run 20260221-000000", "REGRESSION")
	evidence := eval[string](b, `$$(".evidence a")[0].href`)
	b.settle()
	b.click(".back")
	b.until(`$$(".matrix")[0].offsetParent`)
	eval[bool](b, `location.hash = "#result/no/such"; true`)
	b.until(`$$(".missing").length`)

	if eval[bool](b, `!!frames[0]`) {
		equal(t, []string{evidence}, []string{"https://prow.invalid/20260221-000000"})
		return
	}
	const folder = "runs/night%20%2321/evidence/bug-01/4.18.0-0.nightly-2026-02-20-230000_1/report/"
	equal(t, []string{evidence}, []string{strings.TrimSuffix(url, "alone.html") + folder})
}

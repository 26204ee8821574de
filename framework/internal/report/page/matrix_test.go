package page

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// told gives the news, what the first cell shows, and its changes as pairs of runs. Each string is a run, and each of
// its letters a repeat.
func told(runs ...string) string {
	const bug, version = "bug", "4.21"
	old := func(v verdict.Verdict) verdict.Result {
		r := Result(bug, version, v, verdict.UnknownVersion)
		r.Outcome = verdict.AsExpected
		return r
	}
	asked, otherSetup := old(verdict.NotReproduced), Result(bug, version, verdict.NotReproduced, verdict.Fixed)
	passed := otherSetup
	asked.Watched, otherSetup.Setup = &verdict.Watch{Seconds: 1}, []string{"zones=1"}
	letters := map[rune]verdict.Result{
		'R': Result(bug, version, verdict.Reproduced, verdict.Fixed),
		'K': Result(bug, version, verdict.Reproduced, verdict.Affected),
		'A': Result(bug, version, verdict.NotReproduced, verdict.Affected),
		'N': Result(bug, version, verdict.NotReproduced, verdict.UnknownVersion),
		'?': Result(bug, version, verdict.Inconclusive, verdict.Fixed),
		'-': Result(bug, version, verdict.Skipped, verdict.Fixed),
		'P': passed, 'p': rehearsed(passed), 'S': otherSetup, 'C': Crash(bug, version),
		'i': rehearsed(Result(bug, version, verdict.Inconclusive, verdict.Fixed)),
		'l': inLab(Result(bug, version, verdict.Inconclusive, verdict.Fixed)), 'L': inLab(passed),
		'o': old(verdict.NotReproduced), 'O': old(verdict.Reproduced), 'F': asked,
	}
	var history History
	for day, repeats := range runs {
		stored := Run(day + 1)
		for i, letter := range repeats {
			stored.Results = append(stored.Results, letters[letter])
			stored.Results[i].Repeat = i + 1
		}
		history = append(history, stored)
	}
	m := history.matrix()
	var news, changes []string
	for _, item := range m.News {
		news = append(news, string(item.Kind))
	}
	c := m.Cells[0]
	for _, change := range c.Changes {
		changes = append(changes, fmt.Sprintf("%d>%d", c.marks[change[0]].run, c.marks[change[1]].run))
	}
	return fmt.Sprint(news, " ", c.state(c.Current[0]).Kind, " ", changes)
}

func TestWhatAHistoryTells(t *testing.T) {
	for runs, want := range map[string]string{
		"R p":       "[regression] regression []",
		"R S":       "[regression] regression []",
		"R -":       "[regression skipped] regression []",
		"R ?":       "[regression infrastructure] regression []",
		"i L":       "[] infrastructure []",
		"l p":       "[infrastructure] infrastructure []",
		"C p":       "[crashed] crashed []",
		"C - p":     "[crashed] crashed []",
		"C ?":       "[crashed infrastructure] crashed []",
		"R C":       "[regression crashed] regression []",
		"P C":       "[crashed] crashed []",
		"C ? P":     "[] as-expected []",
		"R ? P P P": "[] as-expected [0>2]",
		"P R - P":   "[] as-expected [0>1 1>3]",
		"RP RP":     "[regression] regression []",
		"PR RP PPR": "[regression] regression []",
		"PR P?":     "[infrastructure] infrastructure [0>1]",
		"AK AK":     "[intermittent] known []",
		"K AA":      "[apparently-fixed] apparently-fixed [0>1]",
		"N":         "[] not-on-record []",
		"o":         "[] not-on-record []",
		"O":         "[not-fixed] not-fixed []",
		"F":         "[] as-expected []",
	} {
		if got := told(strings.Fields(runs)...); got != want {
			t.Errorf("%s: got %s, want %s", runs, got, want)
		}
	}
}

func TestColumnsAreInOrderOfRelease(t *testing.T) {
	want := []string{"4.9", "4.21.3", "4.21.10", "4.21", "5.0.0-ec.1", "5.0.0-rc.7", "5.0.0-rc.10", "5.0.0"}
	stored := Run(1)
	for _, version := range slices.Backward(want) {
		stored.Results = append(stored.Results, Result("bug", version, verdict.Reproduced, verdict.Affected))
	}
	equal(t, History{stored}.matrix().Columns, want)
}

func TestNoOtherDatedBuildHidesTheNewestNightly(t *testing.T) {
	m := History{
		Run(4, Result("bug", "4.22.0-0.nightly-2026-02-04-000000", verdict.Reproduced, verdict.Fixed)),
		Run(5, Result("bug", "4.22.0-0.nightly-2026-02-01-000000", verdict.NotReproduced, verdict.Fixed)),
		Run(6, Result("bug", "4.22.0-0.ci-2026-02-06-000000", verdict.NotReproduced, verdict.Fixed)),
	}.matrix()
	equal(t, m.Columns, []string{"4.22 nightly", "4.22 ci"})
	equal(t, m.News, []newsItem{{report.Kind(verdict.Regression), "12 workers; expected: 10 workers", 0, 1}})
}

func TestDetailIsKeptForChangesAndTheNewestWhileThereIsRoom(t *testing.T) {
	detailed := func(reason string) []int {
		var history History
		for day := range 20 {
			r := Result("bug", "4.21", verdict.NotReproduced, verdict.Fixed)
			if r.Reason = reason; day < 4 {
				turn(&r, verdict.Reproduced)
			}
			history = append(history, Run(day, r))
		}
		return slices.Sorted(maps.Keys(history.matrix().Cells[0].Details))
	}
	equal(t, detailed("short"), []int{3, 4, 12, 13, 14, 15, 16, 17, 18, 19})
	equal(t, detailed(strings.Repeat("x", earlierDetail/2)), []int{18, 19})
}

func TestANewerBuildDoesNotHideTheRegressionOfAnotherStream(t *testing.T) {
	in := func(column string, v verdict.Verdict) verdict.Result {
		r := Result("bug", "4.22", v, verdict.Fixed)
		r.Column = column
		return r
	}
	m := History{
		Run(1, in("4.20", verdict.Reproduced)), Run(2, in("main", verdict.NotReproduced)),
		Run(3, in("4.21", verdict.NotReproduced)),
	}.matrix()
	equal(t, m.Columns, []string{"4.20", "4.21", "main"})
	equal(t, m.News, []newsItem{{report.Kind(verdict.Regression), "12 workers; expected: 10 workers", 0, 0}})
}

func TestTheLabThatABuildRanInDoesNotOrderItsResults(t *testing.T) {
	later := Result("bug", "4.20", verdict.Reproduced, verdict.Fixed)
	later.Column = "4.22"
	m := History{Run(1, Result("bug", "4.22", verdict.NotReproduced, verdict.Fixed)), Run(2, later)}.matrix()
	equal(t, m.News, []newsItem{{report.Kind(verdict.Regression), "12 workers; expected: 10 workers", 0, 1}})
}

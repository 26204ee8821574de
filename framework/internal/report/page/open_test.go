package page

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// storiedResults are the stored ones of real builds that have a story. Their evidence is relative to testdata.
func storiedResults(b *testing.B) (results []verdict.Result) {
	for _, dir := range []string{"history/4.18", "large"} {
		run, err := report.Read(filepath.Join("testdata", dir, report.ResultsFile))
		must(b, err)
		for _, r := range run.Results {
			r.Evidence = filepath.Join(dir, r.Evidence)
			results = append(results, r)
		}
	}
	return results
}

// dailyHistory is 280 days of a run on each of five streams. A run has 60 bugs, which are copies of the stored results.
// Each component has a new commit every day, and one bug in twenty changes its verdict.
func dailyHistory(b *testing.B) (history History) {
	stored := storiedResults(b)
	for i := range 1400 {
		day, stream, run := i/5, fmt.Sprint("4.", 18+i%5), Run(i/5)
		run.RunID += "-" + stream
		for bug := range 60 {
			r := stored[bug%len(stored)]
			r.Bug, r.Release, r.Column = fmt.Sprint(r.Bug, "-", bug), stream, stream
			r.Build, r.FaultyComponent = "release-"+stream, fmt.Sprint("component-", bug%7)
			r.Components = []verdict.Component{
				{Name: r.FaultyComponent, Branch: r.Build, Version: stream, Commit: fmt.Sprintf("%09x", i*7+bug%7)},
			}
			if day < 279 { // The page reads only the newest stories.
				r.Evidence = filepath.Join("evidence", r.Bug, r.Build+"_"+stream+"_1", r.Case)
			}
			if bug%20 == 0 {
				turn(&r, []verdict.Verdict{verdict.Reproduced, verdict.NotReproduced}[day%2])
			}
			run.Results = append(run.Results, r)
		}
		history = append(history, run)
	}
	return history
}

// BenchmarkHistoryOpens measures from the start of loading until the page has been drawn, in a new browser. The CPU
// time of the tab's process is the figure that a busy machine changes least.
func BenchmarkHistoryOpens(b *testing.B) {
	data, err := dailyHistory(b).Page()
	must(b, err)
	if bytes.Contains(data, []byte(`"whyNotWhole":`)) {
		b.Error("a cell lacks its whole story")
	}
	path := filepath.Join(b.TempDir(), "page.html")
	must(b, os.WriteFile(path, data, 0o600))
	var seconds, cpu float64
	for b.Loop() {
		tab := openBrowser(b)
		tab.do("Performance.enable", nil)
		tab.visit("file://" + path)
		seconds += eval[float64](tab, `new Promise(drawn =>
			requestAnimationFrame(() => requestAnimationFrame(() => drawn(performance.now() / 1000))))`)
		type metric struct {
			Name  string
			Value float64
		}
		for _, m := range call[struct{ Metrics []metric }](tab, "Performance.getMetrics", nil).Metrics {
			if m.Name == "ProcessTime" {
				cpu += m.Value
			}
		}
		if cells := eval[int](tab, `$$(".cell").length`); cells != 300 {
			b.Fatalf("the page has %d cells", cells)
		}
	}
	size := float64(len(data)) / (1 << 20)
	if size >= 10 {
		b.Errorf("the page has %.1f MiB", size)
	}
	b.ReportMetric(size, "page-MiB")
	b.ReportMetric(seconds/float64(b.N), "open-s")
	b.ReportMetric(cpu/float64(b.N), "open-cpu-s")
}

// BenchmarkRunsPage makes the page of 60 bugs on five streams, as a run does after each job, and then once at its end.
func BenchmarkRunsPage(b *testing.B) {
	run, stored := Run(1), storiedResults(b)
	for i := range 300 {
		r := stored[i%len(stored)]
		r.Bug, r.Column = fmt.Sprint("bug-", i/5), fmt.Sprint("4.", 18+i%5)
		run.Results = append(run.Results, r)
	}
	for _, when := range []string{"running", "ended"} {
		b.Run(when, func(b *testing.B) {
			run.Unswept = when == "running"
			for b.Loop() {
				_, err := Of("testdata", run)
				must(b, err)
			}
		})
	}
}

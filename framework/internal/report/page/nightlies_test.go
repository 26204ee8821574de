package page

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

// History is some runs in memory, oldest first, that are merged as if each lay in the folder testdata.
type History []report.Run

func (h History) Page() ([]byte, error) { return h.matrix().page() }

func (h History) matrix() *matrix {
	var runs []outline
	for _, run := range h {
		runs = append(runs, outlineOf("testdata", run, func() (report.Run, error) { return run, nil }))
	}
	return mergedMatrix(runs, nil)
}

func inLab(r verdict.Result) verdict.Result {
	r.Lab = true
	return r
}

func rehearsed(r verdict.Result) verdict.Result {
	r.Lab, r.Rehearsal = true, true
	return r
}

// store writes a run's results, and makes the folders of its evidence if asked to.
func store(t testing.TB, dir string, stored report.Run, withEvidence bool) {
	data, err := json.MarshalIndent(stored, "", "  ")
	must(t, err)
	must(t, os.MkdirAll(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, report.ResultsFile), data, 0o600))
	for _, r := range stored.Results {
		if withEvidence {
			must(t, os.MkdirAll(filepath.Join(dir, r.Evidence), 0o755))
		}
	}
}

// night is a run of some bugs on that day's nightlies of five streams. Every third is known, the rest fixed.
func night(day, bugs int) report.Run {
	stored := Run(day)
	stored.RunID = stored.StartedAt.Format("20060102-150405")
	for bug := range bugs {
		for minor := 18; minor <= 22; minor++ {
			nightly := fmt.Sprintf("4.%d.0-0.nightly-%s", minor,
				stored.StartedAt.Add(-time.Hour).Format("2006-01-02-150405"))
			r := Result(fmt.Sprintf("bug-%02d", bug), nightly, verdict.NotReproduced, verdict.Fixed)
			if bug%3 == 0 {
				r = Result(r.Bug, nightly, verdict.Reproduced, verdict.Affected)
			}
			r.Title, r.JobURL = "A pool stays at 12 workers after its load is gone",
				"https://prow.invalid/"+stored.RunID
			r.Evidence = filepath.Join(report.EvidenceDir, r.Bug, nightly+"_1", r.Case)
			stored.Results = append(stored.Results, r)
		}
	}
	return stored
}

func turn(r *verdict.Result, v verdict.Verdict) {
	r.Verdict, r.Outcome = v, verdict.ExpectKnown.Outcome(v, ByVersion(r.Expectation))
}

// heavyNight has 55 results of about 4 KiB, as all bugs on five streams give. One in five changes every night.
func heavyNight(day int) report.Run {
	stored := night(day, 11)
	for i := range stored.Results {
		r := &stored.Results[i]
		if i%5 == 0 {
			turn(r, []verdict.Verdict{verdict.Reproduced, verdict.NotReproduced}[day%2])
		}
		r.ResolvedRelease = r.Release
		r.HubOperators = []verdict.Component{{Name: "mce", Version: fmt.Sprint("2.", 8+i%4)}}
		r.Reason = strings.Repeat("a node is over the threshold; ", 20)
		for at := range 36 {
			r.Timeline = append(r.Timeline, verdict.Span{Chart: "States of each host", Lane: fmt.Sprint("host-", at%4),
				Label: "installing-in-progress", From: float64(at), To: float64(at + day)})
		}
	}
	return stored
}

// Package report stores a run's results and presents them.
package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
)

// ResultsFile is the name of the results in a run's folder.
const ResultsFile = "results.json"

const schemaVersion = 1

// The exit statuses of a run.
const (
	ExitOK           = 0
	ExitUnexpected   = 1
	ExitUsage        = 2
	ExitInconclusive = 3
)

// Run is results.json.
type Run struct {
	SchemaVersion int              `json:"schemaVersion"`
	RunID         string           `json:"runID"`
	Results       []verdict.Result `json:"results"`
	// LeftBehind names what the run made or changed and could not remove or restore.
	LeftBehind []string `json:"leftBehind,omitempty"`
}

// Read opens a results.json.
func Read(path string) (Run, error) {
	run, err := jsonfile.Read[Run](path)
	if err == nil && run.SchemaVersion != schemaVersion {
		err = fmt.Errorf("%s has schemaVersion %d; this release reads %d", path, run.SchemaVersion, schemaVersion)
	}
	return run, err
}

// Update changes the results of a run that several processes share. An earlier run's results are replaced.
func Update(dir, runID string, change func(*Run)) error {
	return jsonfile.Update(filepath.Join(dir, ResultsFile), func(run *Run) error {
		if run.RunID != runID {
			*run = Run{SchemaVersion: schemaVersion, RunID: runID}
		}
		change(run)
		return nil
	})
}

// Find returns the stored result for the same case, release and repeat as like, or nil.
func (run *Run) Find(like verdict.Result) *verdict.Result {
	for i, r := range run.Results {
		if r.Name() == like.Name() && r.Release == like.Release && r.Repeat == like.Repeat {
			return &run.Results[i]
		}
	}
	return nil
}

// Put stores a result in place of the one that Find returns.
func (run *Run) Put(result verdict.Result) {
	if stored := run.Find(result); stored != nil {
		*stored = result
	} else {
		run.Results = append(run.Results, result)
	}
}

func (run Run) has(outcomes ...verdict.Outcome) bool {
	return slices.ContainsFunc(run.Results, func(r verdict.Result) bool { return slices.Contains(outcomes, r.Outcome) })
}

// AllSkipped reports a run that showed nothing.
func (run Run) AllSkipped() bool {
	return !slices.ContainsFunc(run.Results, func(r verdict.Result) bool { return r.Verdict != verdict.Skipped })
}

// ExitStatus ranks a leak above news, and news above not knowing.
func (run Run) ExitStatus() int {
	when := func(condition bool, status int) int {
		if condition {
			return status
		}
		return ExitOK
	}
	return cmp.Or(
		when(len(run.LeftBehind) > 0, ExitInconclusive),
		when(run.has(verdict.NotFixed, verdict.Regression, verdict.ApparentlyFixed), ExitUnexpected),
		when(run.has(verdict.Infrastructure) || run.AllSkipped(), ExitInconclusive),
	)
}

// Publish writes the reports that derive from the results.
func (run Run) Publish(dir string) error { return run.writeJUnit(filepath.Join(dir, JUnitFile)) }

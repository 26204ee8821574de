// Package report stores a run's results, and gives its exit status. The packages below it present them.
package report

import (
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

const schemaVersion = 1

// Run is results.json.
type Run struct {
	SchemaVersion int              `json:"schemaVersion"`
	RunID         string           `json:"runID"`
	StartedAt     time.Time        `json:"startedAt,omitzero"`
	Results       []verdict.Result `json:"results"`
	// Unswept is set until the run, or a cleanup after it, has gone through the ledger.
	Unswept bool `json:"unswept,omitempty"`
	// LeftBehind names what the run made or changed and could not remove or restore.
	LeftBehind []string `json:"leftBehind,omitempty"`
}

// Read opens a results.json.
func Read(path string) (Run, error) {
	run, err := jsonfile.Read[Run](path)
	if err == nil && run.SchemaVersion != schemaVersion {
		err = fmt.Errorf("%s has schemaVersion %d; this release reads %d", path, run.SchemaVersion, schemaVersion)
	} else if err == nil && len(run.Results) == 0 {
		err = fmt.Errorf("%s has no results", path)
	}
	return run, err
}

// Update changes the results of a run that several processes share.
func Update(dir, runID string, change func(*Run)) error {
	return jsonfile.Update(filepath.Join(dir, ResultsFile), func(run *Run) error {
		if run.RunID != runID && run.SchemaVersion != 0 {
			return fmt.Errorf("%s holds the results of run %s", dir, run.RunID)
		} else if run.SchemaVersion == 0 {
			*run = Run{
				SchemaVersion: schemaVersion,
				RunID:         runID,
				StartedAt:     time.Now().UTC().Truncate(time.Millisecond),
				Unswept:       true,
			}
		}
		change(run)
		return nil
	})
}

// Find returns the stored result for the same case, build, release and repeat as like, or nil.
func (run *Run) Find(like verdict.Result) *verdict.Result {
	for i, r := range run.Results {
		if r.Bug == like.Bug && r.Case == like.Case && r.Build == like.Build && r.Release == like.Release &&
			r.Repeat == like.Repeat {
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

// AllSkipped reports a run that showed nothing. A build that its commits rule out has its answer.
func (run Run) AllSkipped() bool {
	return !slices.ContainsFunc(run.Results, func(r verdict.Result) bool {
		return r.Verdict != verdict.Skipped || r.NeverHadIt()
	})
}

// Leaks says what is, or may be, still on the hub.
func (run Run) Leaks() []string {
	if run.Unswept {
		return []string{
			"the run has not cleaned up; if it has ended, use: " + self.Name +
				" cleanup --config FILE --run-id " + run.RunID,
		}
	}
	return run.LeftBehind
}

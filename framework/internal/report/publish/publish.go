// Package publish writes JUnit and the page beside a run's stored results.
package publish

import (
	"errors"
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/junit"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/page"
	"github.com/ocp-repro/ocp-repro/internal/atomicfile"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
)

// Reports writes the reports that derive from the stored results. A run does so as it goes, so that even SIGKILL leaves
// them.
func Reports(dir string) error {
	// Under the results' lock, so that no process replaces newer reports with older.
	return jsonfile.Update(filepath.Join(dir, report.ResultsFile), func(run *report.Run) error {
		suite, junitErr := junit.Marshal(*run)
		html, pageErr := page.Of(dir, *run)
		return errors.Join(junitErr, pageErr,
			atomicfile.Write(filepath.Join(dir, report.JUnitFile), suite, 0o644),
			atomicfile.Write(filepath.Join(dir, report.PageFile), html, 0o644))
	})
}

// Finish records what the run has left behind, and publishes it.
func Finish(dir, runID string, leftBehind []string) (finished report.Run, err error) {
	err = report.Update(dir, runID, func(run *report.Run) {
		run.Unswept, run.LeftBehind = false, nil
		for _, left := range leftBehind {
			run.LeftBehind = append(run.LeftBehind, report.Printable(left))
		}
		finished = *run
	})
	if err != nil {
		return finished, err
	}
	return finished, Reports(dir)
}

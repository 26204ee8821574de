package engine

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// journal keeps the results and the evidence of a command's jobs until the command has ended. A nil one keeps nothing.
type journal struct {
	command []string
	opened  bool
	dir     string
	// suite is the digest of this program, which has the specs.
	suite []byte
}

// Resume lets the engine go on where the same command was interrupted. The words tell that command from others.
func (e *Engine) Resume(command ...string) { e.journal = &journal{command: command} }

// Suspend keeps the journal of a command that gives up between its plans.
func (e *Engine) Suspend() { e.cutShort = true }

func (j *journal) open(progress io.Writer) error {
	if j == nil || j.opened {
		return nil
	}
	dir, cacheErr := paths.Cache("journals", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%q", j.command))))
	self, selfErr := os.Executable()
	program, err := os.ReadFile(self)
	if err := errors.Join(cacheErr, selfErr, err); err != nil {
		return fmt.Errorf("keeping a journal: %w", err)
	}
	suite := sha256.Sum256(program)
	j.opened, j.suite, j.dir = true, suite[:], dir
	if earlier, _ := filepath.Glob(filepath.Join(j.dir, "*", report.ResultsFile)); earlier != nil {
		fmt.Fprintf(progress, "Resuming: %d jobs have ended, and run again only if their build or settings differ\n",
			len(earlier))
	}
	return nil
}

func (j *journal) remove() { _ = os.RemoveAll(j.dir) } // What stays is still true, and is taken by the next run.

// entry names a job's folder by all that could change its results.
func (j *journal) entry(batch schedule.Batch, job schedule.Job) string {
	cfg := &batch.Config
	cfg.RunID, cfg.Artifacts, cfg.JobURL, cfg.Procs, cfg.Repeat, cfg.Timeouts.Run = "", "", "", 0, 0, 0
	cfg.Builds = maps.Clone(cfg.Builds)
	for name, build := range cfg.Builds {
		build.Path, build.Checkout, build.Modified, build.Wrapped = "", "", time.Time{}, nil
		cfg.Builds[name] = build
	}
	job.Name, batch.Jobs = "", nil
	text, _ := json.Marshal(batch) // A child gets both in the same way.
	more, _ := json.Marshal(job)
	return filepath.Join(j.dir, fmt.Sprintf("%.12x", sha256.Sum256(slices.Concat(j.suite, text, more))))
}

// save keeps a job whose every case has an answer. Its results are written last, so half an entry counts for nothing.
func (j *journal) save(batch schedule.Batch, job schedule.Job) error {
	if j == nil {
		return nil
	}
	run, err := report.Read(filepath.Join(batch.Config.Artifacts, report.ResultsFile))
	results, entry := batch.Own(job, run), j.entry(batch, job)
	unanswered := func(r verdict.Result) bool { return r.Verdict == verdict.Inconclusive }
	if err != nil || slices.ContainsFunc(results, unanswered) {
		return err
	}
	if err := copyEvidence(results, batch.Config.Artifacts, entry); err != nil {
		return fmt.Errorf("keeping a journal: %w", err)
	}
	return jsonfile.Update(filepath.Join(entry, report.ResultsFile), func(kept *[]verdict.Result) error {
		*kept = results
		return nil
	})
}

// restore reports whether it has stored a job's earlier results. Otherwise the job must run.
func (j *journal) restore(batch schedule.Batch, job schedule.Job) bool {
	if j == nil {
		return false
	}
	entry := j.entry(batch, job)
	results, err := jsonfile.Read[[]verdict.Result](filepath.Join(entry, report.ResultsFile))
	if err != nil || len(results) != len(job.Cases) || copyEvidence(results, entry, batch.Config.Artifacts) != nil {
		return false
	}
	return batch.Update(func(run *report.Run) {
		for _, result := range results {
			run.Put(result)
		}
	}) == nil
}

func copyEvidence(results []verdict.Result, from, to string) error {
	var errs []error
	for _, r := range results {
		if filepath.IsLocal(r.Evidence) {
			copied := filepath.Join(to, r.Evidence)
			errs = append(errs, os.RemoveAll(copied), os.CopyFS(copied, os.DirFS(filepath.Join(from, r.Evidence))))
		}
	}
	return errors.Join(errs...)
}

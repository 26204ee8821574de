package schedule

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/publish"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/self"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// Unfinished is a case's result until it has one of its own, so that no crash can leave it out.
func (b Batch) Unfinished(job Job, caseName string) verdict.Result {
	record := catalogue.Find(job.Bug).Record
	lab := b.Config.Target == config.TargetLab
	result := verdict.Result{
		Bug:             job.Bug,
		Case:            caseName,
		Release:         job.Release.Version.String(),
		Build:           b.Label.Build,
		Repeat:          job.Repeat,
		Target:          b.Config.Target,
		Finding:         verdict.Unknown("the run ended before this case did"),
		Stage:           verdict.Queued,
		Outcome:         verdict.Infrastructure,
		Guard:           record.Guard,
		Lab:             lab,
		Rehearsal:       IsRehearsal(b.Config, record),
		Setup:           b.Config.Setup(record.Topology),
		FaultyComponent: record.Component,
		JiraComponent:   record.JiraComponent,
		Components:      []verdict.Component{},
		Title:           record.Title,
		About:           catalogue.Find(job.Bug).About(),
		Command:         b.command(job, caseName),
		JobURL:          report.Printable(b.Config.JobURL),
	}
	if job.Explored != nil {
		result.Faults = []verdict.Fault{*job.Explored}
	}
	build, isReal := b.Config.Builds[record.Component]
	if isReal = isReal && !result.Rehearsal; isReal {
		result.Components = append(result.Components, build.Component())
	}
	versions := b.Versions(job, isReal, b.GivenMCE())
	placement := b.Placement(job, caseName, versions)
	result.Expectation, result.Placed = placement.Expectation, placement.Why
	result.Column = b.Column(job, result, versions)
	if result.Lacks = job.Lacks; job.Lacks != "" {
		result.Rehearsal = false // Nothing stands in.
		result.Finding, result.Stage, result.Outcome = Lacking(record.Component, job.Lacks), "", verdict.NotRun
	}
	return result
}

// Lacking is the finding of a case that cannot run without flag.
func Lacking(name, flag string) verdict.Finding {
	return verdict.Finding{
		Verdict: verdict.Skipped,
		Reason:  fmt.Sprintf("this case needs the real %s in a lab, with its CRDs: use %s", name, flag),
	}
}

// command is what a person types to get the same result again.
func (b Batch) command(job Job, caseName string) string {
	cfg := b.Config
	// A version that nobody gave must not come to be claimed for a build.
	if cfg.Release != nil || len(cfg.Component) == 0 && b.Label.Flags == nil {
		cfg.Release = []string{job.Release.Version.String()}
	}
	if cfg.ReleaseImage == "" && job.Release.Image != "" {
		cfg.Release = []string{job.Release.Image}
	}
	focus := []string{self.Name, "run --focus", shell.Word(verdict.SpecName(job.Bug, caseName))}
	return strings.Join(slices.Concat(focus, b.Label.Flags, BuildFlags(cfg)), " ")
}

// BuildFlags gives, quoted for a shell, the flags that say what is tested and where.
func BuildFlags(cfg config.Config) (words []string) {
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, shell.Word(value))
		}
	}
	add("--release", strings.Join(cfg.Release, ","))
	add("--release-image", cfg.ReleaseImage)
	add("--mce", cfg.MCE)
	for _, name := range slices.Sorted(maps.Keys(cfg.Component)) {
		add("--component", name+"="+cfg.Component[name])
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Source)) {
		add("--source", name+"="+cfg.Source[name])
	}
	if cfg.FetchSources {
		words = append(words, "--fetch-sources")
	}
	if cfg.TrueTime {
		words = append(words, "--true-time")
	}
	if cfg.Quick {
		words = append(words, "--quick")
	}
	if cfg.Target == config.TargetLive {
		words = append(words, "--target live --config FILE")
	}
	return words
}

// Update changes the run's stored results.
func (b Batch) Update(change func(*report.Run)) error {
	return report.Update(b.Config.Artifacts, b.Config.RunID, change)
}

// Finished returns a case's stored result, unless the case has yet to end.
func (b Batch) Finished(job Job, caseName string) (result verdict.Result, finished bool) {
	result = b.Unfinished(job, caseName)
	run, _ := report.Read(filepath.Join(b.Config.Artifacts, report.ResultsFile))
	if stored := run.Find(result); stored != nil {
		return *stored, stored.Seconds > 0 || stored.Verdict != verdict.Inconclusive
	}
	return result, false
}

// Enlist opens the ledger and lists every case as unfinished.
func (b Batch) Enlist() error {
	b.Config.LearnCredentials()
	err := b.Update(func(run *report.Run) {
		run.Unswept = true
		for _, job := range b.Jobs {
			for _, name := range job.Cases {
				if result := b.Unfinished(job, name); run.Find(result) == nil {
					run.Put(result)
				}
			}
		}
	})
	if err == nil {
		err = errors.Join(b.Ledger(Job{}).Open(), publish.Reports(b.Config.Artifacts))
	}
	if err != nil {
		return fmt.Errorf("artifacts: %w", err)
	}
	return nil
}

// Finish notes what the run has left behind, and writes the reports for the last time.
func (b Batch) Finish() (report.Run, error) {
	pending, ledgerErr := b.Ledger(Job{}).Pending()
	var left []string
	for _, entry := range pending {
		if !b.Config.Keep {
			left = append(left, entry.String())
		}
	}
	if ledgerErr != nil {
		left = append(left, "whatever the ledger listed, which cannot be read")
	}
	finished, err := publish.Finish(b.Config.Artifacts, b.Config.RunID, left)
	return finished, errors.Join(ledgerErr, err)
}

// Own picks a job's results from those of its run.
func (b Batch) Own(job Job, run report.Run) (results []verdict.Result) {
	for _, name := range job.Cases {
		if stored := run.Find(b.Unfinished(job, name)); stored != nil {
			results = append(results, *stored)
		}
	}
	return results
}

// Unbuilt ends every case as inconclusive, since there is no program to run.
func (b Batch) Unbuilt(cause error) error {
	return b.Update(func(run *report.Run) {
		for _, job := range b.Jobs {
			for _, name := range job.Cases {
				result := b.Unfinished(job, name)
				result.Finding, result.Stage = verdict.Unknown("%s", report.Printable(cause.Error())), verdict.Compile
				run.Put(result)
			}
		}
	})
}

// Abandon says why the cases of a job that have no result of their own will get none.
func (b Batch) Abandon(job Job, cause string) error {
	return b.Update(func(run *report.Run) {
		for _, name := range job.Cases {
			unfinished := b.Unfinished(job, name)
			stored := run.Find(unfinished)
			if stored != nil && stored.Verdict == verdict.Inconclusive && stored.Reason == unfinished.Reason {
				stored.Reason += ": " + report.Printable(cause)
			}
		}
	})
}

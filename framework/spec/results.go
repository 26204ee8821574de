package spec

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// unfinished is a case's result until it has one of its own, so that no crash can leave it out.
func (p Plan) unfinished(job Job, caseName string) verdict.Result {
	record := Find(job.Bug).Record
	lab := p.Config.Target == config.TargetLab
	result := verdict.Result{
		Bug:             job.Bug,
		Case:            caseName,
		Release:         job.Release.Version.String(),
		Repeat:          job.Repeat,
		Target:          p.Config.Target,
		Finding:         verdict.Unknown("the run ended before this case did"),
		Stage:           verdict.Queued,
		Expectation:     verdict.UnknownVersion,
		Outcome:         verdict.Infrastructure,
		Guard:           record.Guard,
		Lab:             lab,
		Rehearsal:       rehearses(p.Config, record),
		Setup:           p.Config.Setup(record.Topology),
		FaultyComponent: record.Component,
		JiraComponent:   record.JiraComponent,
		Components:      []verdict.Component{},
		Title:           record.Title,
		Command:         p.command(job, caseName),
		JobURL:          report.Printable(p.Config.JobURL),
	}
	if record.ShipsWith == bug.Payload {
		result.Expectation = record.Expectation(caseName, job.Release.Version)
	}
	if record.Topology == component.Bare || job.Lacks != "" {
		result.Rehearsal = false // Nothing stands in.
	}
	if result.Lacks = job.Lacks; job.Lacks != "" {
		result.Finding, result.Stage, result.Outcome = lacking(record.Component, job.Lacks), "", verdict.NotRun
	}
	return result
}

func lacking(name, flag string) verdict.Finding {
	return verdict.Finding{
		Verdict: verdict.Skipped,
		Reason:  fmt.Sprintf("this case needs the real %s in a lab, with its CRDs: use %s", name, flag),
	}
}

// command is what a person types to get the same result again.
func (p Plan) command(job Job, caseName string) string {
	cfg := p.Config
	// A version that nobody gave must not come to be claimed for a build.
	if cfg.Release != nil || len(cfg.Component) == 0 {
		cfg.Release = []string{job.Release.Version.String()}
	}
	if cfg.ReleaseImage == "" && job.Release.Image != "" {
		cfg.Release = []string{job.Release.Image}
	}
	return strings.Join(append([]string{"repro run --focus", ShellWord(verdict.SpecName(job.Bug, caseName))},
		BuildFlags(cfg)...), " ")
}

// BuildFlags gives, quoted for a shell, the flags that say what is tested and where.
func BuildFlags(cfg config.Config) (words []string) {
	add := func(flag, value string) {
		if value != "" {
			words = append(words, flag, ShellWord(value))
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
	if cfg.Target == config.TargetLive {
		words = append(words, "--target live --config FILE")
	}
	return words
}

// ShellWord quotes text so that a shell takes it as one word.
func ShellWord(text string) string {
	if text != "" &&
		strings.Trim(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:@=,") == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Update changes the run's stored results.
func (p Plan) Update(change func(*report.Run)) error {
	return report.Update(p.Config.Artifacts, p.Config.RunID, change)
}

// Finished returns a case's stored result, unless the case has yet to end.
func (p Plan) Finished(job Job, caseName string) (result verdict.Result, finished bool) {
	result = p.unfinished(job, caseName)
	run, _ := report.Read(filepath.Join(p.Config.Artifacts, report.ResultsFile))
	if stored := run.Find(result); stored != nil {
		return *stored, stored.Seconds > 0 || stored.Verdict != verdict.Inconclusive
	}
	return result, false
}

// Begin takes the run's folder until end is called, and lists the cases.
func (p Plan) Begin() (end func(), err error) {
	if end, err = report.Claim(p.Config.Artifacts); err != nil {
		return nil, fmt.Errorf("artifacts: %w", err)
	}
	if err := p.Enlist(); err != nil {
		end()
		return nil, err
	}
	return end, nil
}

// Enlist opens the ledger and lists every case as unfinished.
func (p Plan) Enlist() error {
	p.Config.LearnCredentials()
	err := p.Update(func(run *report.Run) {
		run.Unswept = true
		for _, job := range p.Jobs {
			for _, name := range job.Cases {
				if result := p.unfinished(job, name); run.Find(result) == nil {
					run.Put(result)
				}
			}
		}
	})
	if err == nil {
		err = errors.Join(p.Ledger(Job{}).Open(), report.Publish(p.Config.Artifacts))
	}
	if err != nil {
		return fmt.Errorf("artifacts: %w", err)
	}
	return nil
}

// Finish writes the reports, prints the table of verdicts and returns the exit status.
func (p Plan) Finish(out io.Writer) int {
	pending, ledgerErr := p.Ledger(Job{}).Pending()
	var left []string
	for _, entry := range pending {
		if !p.Config.Keep {
			left = append(left, entry.String())
		}
	}
	if ledgerErr != nil {
		left = append(left, "whatever the ledger listed, which cannot be read")
	}
	finished, err := report.Finish(p.Config.Artifacts, p.Config.RunID, left)
	fmt.Fprintln(out)
	finished.Summarize(out)
	if left != nil && p.Config.Target == config.TargetLive {
		fmt.Fprintln(out, "To try again: repro cleanup --config FILE --run-id", p.Config.RunID)
	}
	fmt.Fprintln(out, "Results and evidence:", p.Config.Artifacts)
	if err := errors.Join(ledgerErr, err); err != nil {
		fmt.Fprintln(out, "ERROR:", err)
		return report.ExitInconclusive
	}
	return finished.ExitStatus()
}

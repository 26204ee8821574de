package engine

import (
	"fmt"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/publish"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// Report is what one build showed.
type Report struct {
	// Results are those of the plan's jobs.
	Results []verdict.Result
	// Failure says why it could not be compiled.
	Failure error
	// Folder has all that is stored beside them, of other builds and earlier plans too.
	*Folder
}

// Folder is a run's, once it has finished.
type Folder struct {
	Dir string
	Run report.Run
	// Err says what could not be read or written.
	Err  error
	live bool
}

// Finish writes the reports for the last time, and returns one for each build.
func (r *Run) Finish() (reports []Report) {
	folders := map[string]*Folder{}
	for _, p := range r.parts {
		cfg := p.batch.Config
		if folders[cfg.Artifacts] == nil {
			folder := &Folder{Dir: cfg.Artifacts, live: cfg.Target == config.TargetLive}
			folder.Run, folder.Err = p.batch.Finish()
			folders[cfg.Artifacts] = folder
		}
		own := Report{Failure: p.failure, Folder: folders[cfg.Artifacts]}
		for _, job := range p.batch.Jobs {
			own.Results = append(own.Results, p.batch.Own(job, own.Run)...)
		}
		reports = append(reports, own)
	}
	return reports
}

// Amend changes each stored result, and writes the reports again.
func (f *Folder) Amend(change func(*verdict.Result)) error {
	err := report.Update(f.Dir, f.Run.RunID, func(run *report.Run) {
		for i := range run.Results {
			change(&run.Results[i])
		}
		f.Run = *run
	})
	if err != nil {
		return err
	}
	return publish.Reports(f.Dir)
}

// Summarize prints the table of verdicts, and returns the exit status.
func (f *Folder) Summarize(out io.Writer) int {
	fmt.Fprintln(out)
	plaintext.Summarize(out, f.Run)
	if f.Run.LeftBehind != nil && f.live {
		fmt.Fprintln(out, "To try again:", self.Name, "cleanup --config FILE --run-id", f.Run.RunID)
	}
	fmt.Fprintln(out, "Results and evidence:", f.Dir)
	if f.Err != nil {
		fmt.Fprintln(out, "ERROR:", f.Err)
		return report.ExitInconclusive
	}
	return f.Run.ExitStatus()
}

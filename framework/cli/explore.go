package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/explore"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/internal/story"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const (
	// cleanRuns is two, so that what differs from run to run is known.
	cleanRuns = 2
	// leastPatience is what a step of a try gets, beyond twice the clean run's time. A confirmation has the usual
	// limit.
	leastPatience = 5 * time.Second
)

func exploreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explore BUG",
		Short: "Find the API fault that changes a case's verdict",
		Long: `Find the API fault that changes a case's verdict.

The case runs as it is written, and then once for each of the component's writes and each kind of fault. A fault that
changes the verdict is confirmed twice more, and printed as the line for the spec. Name the build as for repro run.

Exit status: 0 no finding, 1 a finding, 2 bad input, 3 the case gives no verdict without a fault, or with any.`,
		Example: `  repro explore dnszone-status-churn --component hive=~/src/hive/bin/manager --budget 5m
  repro explore etcd-failure-stays --repo ~/src/hypershift --build 'go build -o "$OUT" ./hypershift-operator'`,
		Args: cobra.ExactArgs(1),
	}
	budget := cmd.Flags().Duration("budget", 10*time.Minute, "the time after which no further fault is tried")
	repo := bindRepo(cmd, "")
	cmd.Flags().
		StringVar(&repo.revision, "rev", "", "with --repo, the revision `REV` to build (default: the working tree)")
	cmd.Flags().BoolVar(&repo.revert, "revert", false, "with --repo, build it without the bug's fix")
	comparing(cmd, labsAtOnce(), repo, func(ctx context.Context, c comparison, _ []string) error {
		if *budget <= 0 {
			return errors.New("--budget must be a time above zero, such as 5m")
		} else if cmd.Flags().Changed("repeat") {
			return errors.New("--repeat is not for explore, which confirms each finding by itself")
		}
		return exploration{c, *budget}.run(ctx)
	})
	cmd.Flags().Lookup("repeat").Hidden = true
	cmd.Flags().Lookup("procs").Usage = "how many tries run at once (default: one more than there are cores)"
	return cmd
}

// exploration joins the search to a build and its runs.
type exploration struct {
	comparison
	budget time.Duration
}

func (e exploration) build(ctx context.Context) (build engine.Build, err error) {
	build = engine.Build{Repeat: cleanRuns, Expect: verdict.ExpectFixed, Assumed: map[string]verdict.Placement{
		verdict.SpecName(e.record.Name, e.caseName): placementOf(verdict.NotReproduced),
	}}
	revision := cmp.Or(e.repo.revision, checkout.WorkingTree)
	switch {
	case e.record.Topology != component.Bare || e.cfg.Target != config.TargetLab:
		err = fmt.Errorf("only a bare hub in the lab takes faults, and this would run %s on the %s topology with the "+
			"target %s", e.record.Name, e.record.Topology, e.cfg.Target)
	case e.repo.revert:
		var p *pair
		if p, err = e.reverting(ctx, revision); err == nil {
			build.Revision = p.before.build.Revision
		}
	case e.source != nil:
		build.Revision, err = e.source.At(ctx, revision)
	}
	return build, err
}

// placementOf makes any other verdict a surprise, which is watched in true time.
func placementOf(v verdict.Verdict) verdict.Placement {
	if v == verdict.Reproduced {
		return verdict.Placement{Expectation: verdict.Affected, Why: "it is being explored"}
	}
	return verdict.Placement{Expectation: verdict.Fixed, Why: "it is being explored"}
}

func (e exploration) run(ctx context.Context) error {
	build, err := e.build(ctx)
	if err != nil {
		return err
	}
	plan := engine.Plan{Config: e.cfg, Builds: []engine.Build{build}, NeedsAll: true}
	if !e.cfg.NoIsolation {
		plan.Config.Procs *= 2 // The search has room for its confirmations.
	}
	run, err := e.engine.Prepare(ctx, plan)
	if err != nil {
		return err
	} else if lacks := run.Batches()[0].Jobs[0].Lacks; lacks != "" {
		return fmt.Errorf("%s needs a build: give %s, or --repo", e.record.Name, lacks)
	}
	fmt.Fprintf(e.progress, "Running %s as it is written.\n", verdict.SpecName(e.record.Name, e.caseName))
	err = run.Then(ctx, io.Discard, func(reports []engine.Report) error { return e.search(ctx, run, reports[0]) })
	if errors.Is(err, engine.ErrInterrupted) {
		return exitError{report.ExitInconclusive, err}
	}
	return err
}

func (e exploration) search(ctx context.Context, run *engine.Run, clean engine.Report) error {
	if clean.Failure != nil {
		return clean.Failure
	}
	faults, err := e.faults(clean)
	if err := errors.Join(err, os.RemoveAll(filepath.Join(clean.Dir, explore.Folder))); err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	v := clean.Results[0].Verdict
	fmt.Fprintf(e.progress, "It is %s. There are %d faults to try.\n", v, len(faults))
	search := explore.Search{Clean: v, Procs: e.cfg.Procs, Budget: e.budget, Progress: e.progress}
	search.Run = func(folder string, fault verdict.Fault, thorough bool) (verdict.Result, error) {
		try := engine.Try{Fault: fault, Folder: folder, Placement: placementOf(v), Quick: e.cfg.Quick}
		if !thorough {
			// A quick run would leave out a case's own window too.
			try.Quick = try.Quick || e.record.Case(e.caseName).Window == 0
			try.Patience = leastPatience + 2*time.Duration(clean.Results[0].Seconds*float64(time.Second))
		}
		return run.Try(try)
	}
	tries, err := search.Find(ctx, faults)
	status := explore.Summarize(e.out, clean.Dir, tries, len(faults))
	if fmt.Fprintln(e.out, "Results and evidence:", clean.Dir); ctx.Err() != nil {
		err = engine.ErrInterrupted
	}
	if err != nil && status != report.ExitUnexpected {
		status = report.ExitInconclusive
	}
	if err != nil {
		return exitError{status, err}
	}
	return exitWith(status)
}

// faults are those to try, if the clean runs agree on a verdict.
func (e exploration) faults(clean engine.Report) ([]verdict.Fault, error) {
	var stories []verdict.Story
	for _, r := range clean.Results {
		if first := clean.Results[0].Verdict; !r.Verdict.Conclusive() {
			fmt.Fprint(e.progress, "\n", plaintext.Describe(r))
			return nil, errors.New("the case gives no verdict without a fault")
		} else if r.Verdict != first {
			return nil, fmt.Errorf("without a fault, the case is both %s and %s: see %s", first, r.Verdict, clean.Dir)
		}
		told, err := story.Read(clean.Dir, r)
		if err != nil {
			return nil, err
		}
		stories = append(stories, told)
	}
	if clean.Err != nil {
		return nil, clean.Err
	}
	return explore.Faults(stories[0], stories[1]), nil
}

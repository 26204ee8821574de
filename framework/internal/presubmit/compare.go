package presubmit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

type results []verdict.Result

func (all results) where(keep func(verdict.Result) bool) results {
	return slices.DeleteFunc(slices.Clone(all), func(r verdict.Result) bool { return !keep(r) })
}

// of sums up the runs of one case. A bug that showed once is there, and is absent only if no run was in doubt.
func (all results) of(name string) (sum verdict.Result) {
	for _, r := range all {
		open := sum.Verdict == "" || sum.Verdict == verdict.NotReproduced
		if r.Name() == name && (open || r.Verdict == verdict.Reproduced) {
			sum = r
		}
	}
	return sum
}

// inDoubt reports a result that the change may be the cause of.
func inDoubt(r verdict.Result) bool {
	expected := verdict.Placement{Expectation: r.Expectation}.Expects(r.Verdict)
	return r.Verdict == verdict.Reproduced || r.Verdict == verdict.NotReproduced && !expected || r.FailsControl()
}

// CompareWithBase runs the cases that are in doubt on the base too, and holds the change's results against those.
func (c Change) CompareWithBase(ctx context.Context, e *engine.Engine, reports []engine.Report, out io.Writer) error {
	for i, b := range c.bases {
		revision, doubted := c.plan.Builds[i].Revision, results(reports[i].Results).where(inDoubt)
		before := doubted
		if b.commit.ID == revision.Commit.ID {
			b.whole = false // There is no change, so the record alone can say that a bug is back.
		} else {
			older, err := revision.Beside(ctx, b.commit)
			if err != nil {
				return err
			}
			build := engine.Build{
				Revision: older,
				Folder:   "base",
				Title:    "the base of the change: " + b.commit.String(),
			}
			if before, err = c.run(ctx, e, build, doubted, doubted); err != nil {
				return err
			}
		}
		// The record expected these, so they had only the short window. That is too little to blame the change on.
		hasty := doubted.where(func(r verdict.Result) bool {
			return r.Outcome == verdict.AsExpected && r.Watched.RanOut && !r.InTrueTime() && !r.Watched.Quick &&
				before.of(r.Name()).Verdict == verdict.NotReproduced
		})
		build := engine.Build{Revision: revision, Folder: "again", Title: "the change again, in true time"}
		again, err := c.run(ctx, e, build, hasty, before)
		if err != nil {
			return err
		}
		err = reports[i].Amend(func(r *verdict.Result) {
			if sure := again.of(r.Name()); sure.Verdict != "" {
				sure.Evidence, sure.Repeat = "again/"+sure.Evidence, r.Repeat
				*r = sure
			}
			if was := before.of(r.Name()); was.Verdict != "" && !b.hold(r, was) {
				fmt.Fprintf(out, "The base has no answer on %s, so the record alone judges it.\n", r.Name())
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// run gives a build some cases. It expects the verdicts of another build, so any that differs has the live window.
func (c Change) run(ctx context.Context, e *engine.Engine, build engine.Build, cases, like results) (results, error) {
	if len(cases) == 0 {
		return nil, nil
	}
	build.Expect, build.Assumed = verdict.ExpectFixed, map[string]verdict.Placement{}
	build.Cases = func(record bug.Record, name string) bool {
		return cases.of(verdict.SpecName(record.Name, name)).Verdict != ""
	}
	for _, r := range cases {
		assumed := verdict.Placement{Expectation: verdict.Fixed, Why: "the build that it is compared with is"}
		if like.of(r.Name()).Verdict == verdict.Reproduced {
			assumed.Expectation = verdict.Affected
		}
		build.Assumed[r.Name()] = assumed
	}
	reports, err := e.Run(ctx, engine.Plan{Config: c.plan.Config, Builds: []engine.Build{build}})
	if reports == nil {
		return nil, err
	}
	return reports[0].Results, errors.Join(err, reports[0].Err)
}

// hold judges a result by what the base showed, and reports whether that was an answer.
func (b base) hold(r *verdict.Result, was verdict.Result) bool {
	placement := verdict.Placement{
		Expectation: verdict.Affected, Why: "the bug was there before the change, on " + b.commit.Short(),
	}
	switch {
	case r.FailsControl() && was.FailsControl() && b.whole && r.Expected == was.Expected:
		r.Outcome, r.Placed = verdict.AsExpected, "the control failed before the change too, on "+b.commit.Short()
		return true
	case !r.Verdict.Conclusive():
		return true
	case !was.Verdict.Conclusive():
		return false
	case was.Verdict == verdict.NotReproduced && r.Verdict == verdict.NotReproduced && !b.whole:
		return true
	case was.Verdict == verdict.NotReproduced:
		placement = verdict.Placement{
			Expectation: verdict.Fixed, Gone: r.Case != bug.Workaround,
			Why: "the bug did not show before the change, on " + b.commit.Short(),
		}
		if r.Expectation == verdict.Unaffected {
			placement.Expectation, placement.Gone = verdict.Unaffected, false
		}
	case !b.whole && r.Expectation != verdict.UnknownVersion:
		return true
	}
	r.Hold(verdict.ExpectNoWorse, placement)
	return true
}

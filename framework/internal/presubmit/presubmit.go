// Package presubmit tells what a change did to the bugs from what was so before it, by running the change's base.
package presubmit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Change is a plan whose builds are under review. The zero Change has none.
type Change struct {
	plan  engine.Plan
	bases []base
}

// base is what a build was before the change.
type base struct {
	commit checkout.Commit
	// whole is set if all of the change comes after the commit. Otherwise that may have some of the change in it.
	whole bool
}

// Review makes a plan red only on bad news, and finds the base of each of its builds.
func Review(ctx context.Context, plan *engine.Plan) (Change, error) {
	plan.Config.Expect = string(verdict.ExpectNoWorse)
	change := Change{plan: *plan}
	for _, build := range plan.Builds {
		found, err := findBase(ctx, build.Revision)
		if err == nil {
			err = build.Revision.Checkout.CheckFiles(ctx, build.Revision.Recipe, found.commit)
		}
		if err != nil {
			return change, fmt.Errorf("the base of the change: %w", err)
		}
		change.bases = append(change.bases, found)
	}
	return change, nil
}

// findBase takes the commit that Prow merged into, or else the one at which the change left its branch. A change that
// was made on the only copy of a branch is known only from its last commit on.
func findBase(ctx context.Context, r *engine.Revision) (base, error) {
	if commit := os.Getenv("PULL_BASE_SHA"); commit != "" {
		if _, has := r.History.Age(commit); has { // Otherwise the pull request is another repository's.
			found, err := r.Checkout.Resolve(ctx, commit)
			return base{found, true}, err
		}
	}
	refs, err := r.Checkout.Refs(ctx, r.Line.Name)
	if r.Line.Name == "" {
		refs, err = r.Checkout.DefaultRefs(ctx)
	}
	var nearest base
	for _, ref := range refs {
		if fork, err := r.Checkout.Fork(ctx, r.Commit.ID, ref.ID); err == nil && !ref.CheckedOut {
			age, _ := r.History.Age(fork.ID)
			if least, _ := r.History.Age(nearest.commit.ID); !nearest.whole || age < least {
				nearest = base{fork, true}
			}
		}
	}
	switch {
	case err != nil || nearest.whole:
		return nearest, err
	case r.Commit.Base == "":
		return base{commit: r.Commit}, nil
	}
	last, err := r.Checkout.Resolve(ctx, r.Commit.Base)
	return base{commit: last}, err
}

// inDoubt reports a result that the change may be the cause of.
func inDoubt(r verdict.Result) bool {
	expectsNoBug := r.Expectation == verdict.Fixed || r.Expectation == verdict.Unaffected
	return r.Verdict == verdict.Reproduced || r.Verdict == verdict.NotReproduced && !expectsNoBug
}

// CompareWithBase runs the cases that are in doubt on the base too, and holds the change's results against those.
func (c Change) CompareWithBase(
	ctx context.Context,
	e *engine.Engine,
	reports []engine.Report,
	progress io.Writer,
) error {
	for i, b := range c.bases {
		doubted := slices.DeleteFunc(
			slices.Clone(reports[i].Results),
			func(r verdict.Result) bool { return !inDoubt(r) },
		)
		if len(doubted) == 0 {
			continue
		}
		revision, before := c.plan.Builds[i].Revision, doubted
		if b.commit.ID != revision.Commit.ID {
			ran, err := c.run(ctx, e, revision, b, doubted)
			if err != nil {
				return err
			}
			before = ran.Results
			reports[i].Err = errors.Join(reports[i].Err, ran.Err)
		} else {
			b.whole = false // There is no change, so the record alone can say that a bug is back.
		}
		err := reports[i].Amend(func(r *verdict.Result) {
			if was := verdictOf(before, *r); was.Conclusive() && r.Verdict.Conclusive() {
				b.hold(r, was)
			} else if was != "" {
				fmt.Fprintf(progress, "The base gave no verdict on %s, so the record alone judges it.\n", r.Name())
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Change) run(
	ctx context.Context, e *engine.Engine, revision *engine.Revision, b base, doubted []verdict.Result,
) (engine.Report, error) {
	older, err := revision.Beside(ctx, b.commit)
	if err != nil {
		return engine.Report{}, err
	}
	build := engine.Build{
		Revision: older, Folder: "base", Expect: verdict.ExpectFixed,
		Title: "the base, to see what was so before the change: " + b.commit.String(),
		Cases: func(record bug.Record, name string) bool {
			return verdictOf(doubted, verdict.Result{Bug: record.Name, Case: name}) != ""
		},
	}
	reports, err := e.Run(ctx, engine.Plan{Config: c.plan.Config, Builds: []engine.Build{build}})
	if err != nil {
		return engine.Report{}, err
	}
	return reports[0], nil
}

// verdictOf sums up the runs of one case. A bug that showed once is there, and is absent only if no run was in doubt.
func verdictOf(results []verdict.Result, like verdict.Result) (sum verdict.Verdict) {
	for _, r := range results {
		if r.Name() == like.Name() && (r.Verdict == verdict.Reproduced || sum == "" || sum == verdict.NotReproduced) {
			sum = r.Verdict
		}
	}
	return sum
}

func (b base) hold(r *verdict.Result, was verdict.Verdict) {
	placement := verdict.Placement{
		Expectation: verdict.Affected, Why: "the bug was there before the change, on " + b.commit.Short(),
	}
	switch {
	case was == verdict.NotReproduced && r.Verdict == verdict.NotReproduced && !b.whole:
		return
	case was == verdict.NotReproduced:
		placement = verdict.Placement{
			Expectation: verdict.Fixed, Gone: r.Case != bug.Workaround,
			Why: "the bug did not show before the change, on " + b.commit.Short(),
		}
		if r.Expectation == verdict.Unaffected {
			placement.Expectation, placement.Gone = verdict.Unaffected, false
		}
	case !b.whole && r.Expectation != verdict.UnknownVersion:
		return
	}
	r.Hold(verdict.ExpectNoWorse, placement)
}

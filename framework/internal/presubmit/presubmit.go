// Package presubmit tells what a change did to the bugs from what was so before it, by running the change's base.
package presubmit

import (
	"context"
	"fmt"
	"os"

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

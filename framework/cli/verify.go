package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// verifyRuns is how often each build runs unless --repeat says otherwise.
const verifyRuns = 3

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify BUG --before BUILD --after BUILD",
		Short: "Prove a fix: the bug shows on one build and not on the other",
		Long: `Prove a fix: run the bug's deciding case on two builds, and write verification.md for the bug report.

A BUILD is a program, NAME=PATH or NAME=IMAGE (several, joined by commas), a release image, a version, or an earlier
results.json. With --repo and --build it is a revision, or "." for the working tree; the defaults are then the record's
fix and its parent. With --revert, the before side is the after side without the fix.

With --branches it verifies the tip of each branch, and answers for each: verified, still has it, or never had it. After
an interruption, the same command goes on where it stopped.

The other flags apply to both builds. The fix is verified if every run before reproduces and no run after does,
with the component at fault real on both sides and nothing else changed.
No control may fail. One run after must be in true time, and on a bare hub so is one before.

Exit status: 0 verified, 1 not verified, 2 bad input or a build that fails, 3 a run was inconclusive or something was
left behind.`,
		Example: `  repro verify router-eviction --before ./old --after ./new
  repro verify HIVE-2199 --repo ~/src/hive --build 'go build -o "$OUT" ./cmd/manager'
  repro verify OCPBUGS-85778 --repo ~/src/hypershift --config builds.yaml --branches all
  repro verify autoscaler-scale-down --before monday/results.json --after quay.io/okd/scos-release:4.21.0-okd-scos.9`,
		Args: cobra.ExactArgs(1),
	}
	before := cmd.Flags().StringArray("before", nil, "the `BUILD` that has the bug")
	after := cmd.Flags().StringArray("after", nil, "the `BUILD` with the fix")
	repo := bindRepo(cmd, "make the before side by reverting the fix on the after side")
	comparing(cmd, verifyRuns, repo, func(ctx context.Context, c comparison, _ []string) error {
		before, after := strings.Join(*before, ","), strings.Join(*after, ",")
		switch {
		case c.cfg.Quick:
			return errors.New("--quick verifies nothing: leave it out, or use repro run")
		case repo.branches != nil && before+after != "":
			return errors.New("--branches chooses both sides of each branch: leave out --before and --after")
		case repo.revert && before != "":
			return errors.New("--revert makes the before side: leave out --before")
		case repo.revert && c.record.Fix == nil:
			return fmt.Errorf("the record of %s names no fix to revert: give --before REV", c.record.Name)
		case repo.branches != nil:
			return c.verifyBranches(ctx)
		}
		p, err := c.pair(ctx, before, after)
		if err != nil {
			return err
		}
		return c.verify(ctx, p)
	})
	return cmd
}

func (c comparison) pair(ctx context.Context, before, after string) (*pair, error) {
	switch fix := c.record.Fix; {
	case c.repo.revert:
		return c.reverting(ctx, cmp.Or(after, checkout.WorkingTree))
	case c.source != nil && fix != nil:
		before, after = cmp.Or(before, fix.Before, fix.Commit+"^"), cmp.Or(after, fix.Commit)
	case c.source != nil && (before == "" || after == ""):
		return nil, fmt.Errorf("the record of %s names no fix: give --before REV and --after REV", c.record.Name)
	}
	older, err := c.side(ctx, before)
	if err != nil {
		return nil, fmt.Errorf("--before: %w", err)
	}
	newer, err := c.side(ctx, after)
	if err != nil {
		return nil, fmt.Errorf("--after: %w", err)
	}
	if c.source == nil {
		return c.newPair("", older, newer), nil
	}
	commit := older.build.Revision.Commit
	if commit.ID == newer.build.Revision.Commit.ID {
		return nil, errors.New("before and after are the same commit, " + commit.Short())
	}
	beside, err := newer.build.Revision.Beside(ctx, commit)
	return c.newPair("", sideAt(beside), newer), err
}

func (c comparison) reverting(ctx context.Context, revision string) (*pair, error) {
	after, err := c.source.At(ctx, revision)
	if err != nil {
		return nil, fmt.Errorf("--after: %w", err)
	}
	before, err := after.Reverted(ctx, c.record)
	if err == nil && before == nil {
		err = fmt.Errorf("%s has neither the fix of %s nor a backport that is on record: add that to bug.yaml, or "+
			"give --before REV", after.Name(), c.record.Name)
	} else if err == nil {
		err = before.Failure
	}
	if err != nil {
		return nil, fmt.Errorf("--revert: %w", err)
	}
	return c.newPair("", sideAt(before), sideAt(after)), nil
}

func (c comparison) verify(ctx context.Context, p *pair) error {
	if err := c.runSides(ctx, []*side{p.before, p.after}, ""); err != nil {
		return nothingVerified(err)
	}
	if err := c.runInTrueTime(ctx, p.lackingTrueTime(c.decide(p))); err != nil {
		return nothingVerified(err)
	}
	decision := c.decide(p)
	decision.Summarize(c.out)
	page, err := c.publish(p, decision)
	if err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	if fmt.Fprintln(c.out, "For the bug report:", page); p.leftBehind() != nil {
		return leftBehind(p.leftBehind())
	}
	return exitWith(decision.ExitStatus())
}

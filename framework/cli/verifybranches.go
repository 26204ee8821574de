package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// branch is the verification of one branch's tip.
type branch struct {
	*pair
	tip *engine.Revision
	// basis says how the before side was chosen, or why there is none.
	basis verification.Basis
}

// verifyBranches has three plans: the tips with the commits before their fixes; a before side for each tip that turns
// out to be fixed by a commit that is not on record; and true time for each tip that needs only that.
func (c comparison) verifyBranches(ctx context.Context) error {
	tips, err := c.source.Branches(ctx, c.repo.branches)
	if err != nil {
		return fmt.Errorf("--branches: %w", err)
	}
	var branches []*branch
	for _, tip := range tips {
		b, err := c.newBranch(ctx, tip)
		if err != nil {
			return fmt.Errorf("%s: %w", tip.Branch, err)
		}
		branches = append(branches, b)
	}
	c.engine.Resume(append(c.repo.words(), "verify", c.cfg.Focus)...)
	for _, step := range []func(context.Context, []*branch) error{c.runTips, c.runUnrecorded, c.runTipsInTrueTime} {
		if err := step(ctx, branches); err != nil && ctx.Err() != nil {
			return exitError{report.ExitInconclusive, errResumable}
		} else if err != nil {
			return err
		}
	}
	return c.answerBranches(branches)
}

func (c comparison) newBranch(ctx context.Context, tip *engine.Revision) (*branch, error) {
	b := &branch{pair: c.newPair(url.PathEscape(tip.Branch), nil, sideAt(tip)), tip: tip}
	fixes, err := tip.Fixes(c.record)
	if err != nil {
		return nil, err
	}
	if placement, err := tip.Place(c.record, c.caseName); err != nil || len(fixes) == 0 {
		if placement.Expectation == verdict.Unaffected { // It has no fix to verify.
			b.after.build.Assumed = nil
		}
		return b, err
	}
	var before *engine.Revision
	switch b.basis = verification.BeforeItsFix; {
	case c.repo.revert:
		before, err = tip.Reverted(ctx, c.record)
	case fixes[0] == c.record.Fix.Commit && c.record.Fix.Before != "":
		before, err = beside(ctx, tip, c.record.Fix.Before)
	default:
		before, err = beside(ctx, tip, fixes[0]+"^")
	}
	if err == nil {
		b.setBefore(sideAt(before))
	}
	return b, err
}

func beside(ctx context.Context, tip *engine.Revision, revision string) (*engine.Revision, error) {
	commit, err := tip.Checkout.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	return tip.Beside(ctx, commit)
}

func (c comparison) runTips(ctx context.Context, branches []*branch) error {
	var sides []*side
	folders := []string{""}
	for _, b := range branches {
		sides, folders = append(sides, b.after, b.before), append(folders, b.folder)
	}
	return c.runSides(ctx, sides, folders...)
}

func (c comparison) runUnrecorded(ctx context.Context, branches []*branch) error {
	var sides []*side
	for _, b := range branches {
		if b.before != nil || !b.after.Clean() || b.after.NeverHadIt() {
			continue
		}
		if revision, basis := c.olderCommit(ctx, b.tip); revision != "" {
			before, err := beside(ctx, b.tip, revision)
			if err != nil {
				return err
			}
			b.basis = basis
			b.setBefore(sideAt(before))
			sides = append(sides, b.before)
		}
	}
	return c.runSides(ctx, sides)
}

// olderCommit finds one that should have the bug, on a branch that has no fix on record. It may be empty.
func (c comparison) olderCommit(ctx context.Context, tip *engine.Revision) (string, verification.Basis) {
	isOlder := func(commit string) bool { age, _ := tip.History.Age(commit); return commit != "" && age > 0 }
	for _, entry := range c.record.Case(c.caseName).Affected {
		if isOlder(entry.Commit) {
			return entry.Commit, verification.KnownToHaveIt
		}
	}
	if fix := c.record.Fix; fix != nil {
		if fork, err := tip.Checkout.Fork(ctx, tip.Commit.ID, fix.Commit); err == nil && isOlder(fork.ID) {
			if isOlder(c.record.Introduced) {
				return fork.ID, verification.KnownToHaveIt
			}
			return fork.ID, verification.WhereItForked
		}
	}
	if isOlder(c.record.Introduced) {
		return c.record.Introduced, verification.KnownToHaveIt
	}
	return "", verification.NoBefore
}

func (c comparison) runTipsInTrueTime(ctx context.Context, branches []*branch) error {
	var sides []*side
	for _, b := range branches {
		sides = append(sides, b.lackingTrueTime(c.answer(b).Decision)...)
	}
	return c.runInTrueTime(ctx, sides)
}

func (c comparison) answer(b *branch) verification.Branch {
	seen := verification.Seen{Name: b.tip.Branch, Commit: b.tip.Commit.ID, Basis: b.basis, After: b.after.Side}
	if seen.Failure = b.after.failure; b.before != nil {
		seen.Before, seen.Failure = b.before.Side, errors.Join(b.after.failure, b.before.failure)
	}
	return verification.DecideBranch(c.record, c.caseName, c.cfg.Repeat, seen)
}

func (c comparison) answerBranches(branches []*branch) error {
	answers := verification.Branches{Spec: verdict.SpecName(c.record.Name, c.caseName)}
	var left []string
	var errs []error
	for _, b := range branches {
		answer := c.answer(b)
		if left = slices.Concat(left, b.after.leftBehind); b.before != nil && b.before.failure == nil {
			_, err := c.publish(b.pair, answer.Decision)
			left, errs = slices.Concat(left, b.before.leftBehind), append(errs, err)
		}
		answers.All = append(answers.All, answer)
	}
	answers.Summarize(c.out)
	var text bytes.Buffer
	answers.WriteMarkdown(&text, c.source.Checkout.Dir)
	page := filepath.Join(c.cfg.Artifacts, verification.File)
	if err := errors.Join(append(errs, os.WriteFile(page, text.Bytes(), 0o644))...); err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	fmt.Fprintf(c.out, "For the bug report: %s, and for each verified clone the one in its branch's folder\n", page)
	if left != nil {
		return leftBehind(left)
	}
	return exitWith(answers.ExitStatus())
}

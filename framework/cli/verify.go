package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verification"
	"github.com/ocp-repro/ocp-repro/internal/paths"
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
fix and its parent.

The other flags apply to both builds. The fix is verified if every run before reproduces and no run after does,
with the component at fault real on both sides and nothing else changed. One run after must be in true time,
which takes minutes.

Exit status: 0 verified, 1 not verified, 2 bad input or a build that fails, 3 a run was inconclusive or something was
left behind.`,
		Example: `  repro verify router-eviction --before ./old --after ./new
  repro verify HIVE-2199 --repo ~/src/hive --build 'go build -o "$OUT" ./cmd/manager'
  repro verify autoscaler-scale-down --before monday/results.json --after quay.io/okd/scos-release:4.21.0-okd-scos.9`,
		Args: cobra.ExactArgs(1),
	}
	before := cmd.Flags().StringArray("before", nil, "the `BUILD` that has the bug")
	after := cmd.Flags().StringArray("after", nil, "the `BUILD` with the fix")
	comparing(cmd, verifyRuns, func(ctx context.Context, c comparison, _ []string) error {
		sides, err := c.sides(ctx, strings.Join(*before, ","), strings.Join(*after, ","))
		if err != nil {
			return err
		}
		return c.verify(ctx, sides[0], sides[1], cmd.OutOrStdout(), cmd.ErrOrStderr())
	})
	return cmd
}

func (c comparison) sides(ctx context.Context, before, after string) (sides [2]*side, err error) {
	if fix := c.record.Fix; c.checkout != nil && fix != nil {
		before, after = cmp.Or(before, fix.Before, fix.Commit+"^"), cmp.Or(after, fix.Commit)
	} else if c.checkout != nil && (before == "" || after == "") {
		return sides, fmt.Errorf("the record of %s names no fix: give --before REV and --after REV",
			c.record.Name)
	}
	for i, name := range []string{"before", "after"} {
		if sides[i], err = c.side(ctx, name, []string{before, after}[i]); err != nil {
			return sides, fmt.Errorf("--%s: %w", name, err)
		}
	}
	if c.checkout != nil && sides[0].commit.ID == sides[1].commit.ID {
		return sides, errors.New("before and after are the same commit, " + sides[0].commit.Short())
	}
	return sides, nil
}

func (c comparison) verify(ctx context.Context, before, after *side, out, progress io.Writer) error {
	// Both sides are built, fetched and checked before either spends time or money.
	for _, s := range []*side{before, after} {
		if err := s.prepare(ctx, c, progress); ctx.Err() != nil {
			return exitError{report.ExitInconclusive, fmt.Errorf("%w: nothing was verified", errInterrupted)}
		} else if err != nil {
			return fmt.Errorf("--%s: %w", s.name, err)
		}
	}
	page := filepath.Join(c.cfg.Artifacts, verification.File)
	// An earlier answer must not stand beside a verification that breaks off.
	if paths.Exists(page) {
		if err := report.SetAside(c.cfg.Artifacts, "verification", verification.File); err != nil {
			return fmt.Errorf("artifacts: %w", err)
		}
	}
	if err := os.MkdirAll(c.cfg.Artifacts, 0o755); err != nil {
		return fmt.Errorf("artifacts: %w", err)
	}
	for _, s := range []*side{before, after} {
		if s.plan.Jobs == nil {
			continue
		}
		end, err := s.plan.Begin()
		if err != nil {
			return err
		}
		defer end()
		if err := s.run(ctx, s.plan, s.name, progress); err != nil {
			return exitError{report.ExitInconclusive, fmt.Errorf("%w: nothing was verified", err)}
		}
	}
	decision := verification.Decide(c.record, c.caseName, c.cfg.Repeat, before.Side, after.Side)
	if decision.LacksTrueTime && after.plan.Jobs != nil {
		if err := after.run(ctx, after.plan.OnceInTrueTime(), "after, in true time", progress); err != nil {
			return exitError{report.ExitInconclusive, fmt.Errorf("%w: nothing was verified", err)}
		}
		decision = verification.Decide(c.record, c.caseName, c.cfg.Repeat, before.Side, after.Side)
	}
	var text bytes.Buffer
	local := slices.Concat(before.paths, after.paths)
	if err := decision.WriteMarkdown(&text, c.verifyLine(before, after, c.cfg.Repeat), local...); err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	decision.Summarize(out)
	if err := os.WriteFile(page, text.Bytes(), 0o644); err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	fmt.Fprintln(out, "For the bug report:", page)
	if left := slices.Concat(before.leftBehind, after.leftBehind); left != nil {
		return exitError{report.ExitInconclusive, fmt.Errorf("left behind: %s", strings.Join(left, "; "))}
	}
	return exitWith(decision.ExitStatus())
}

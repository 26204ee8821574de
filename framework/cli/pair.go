package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/verification"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// pair is the two sides of one verification, and their folder below the run's.
type pair struct {
	folder        string
	before, after *side
}

// newPair takes nil for a before side that is not known yet.
func newPair(folder string, before, after *side) *pair {
	p := &pair{folder: folder, after: after.in(filepath.Join(folder, "after"), verdict.ExpectFixed)}
	if before != nil {
		p.setBefore(before)
	}
	return p
}

func (p *pair) setBefore(s *side) {
	p.before = s.in(filepath.Join(p.folder, "before"), verdict.ExpectBug)
}

func (p *pair) leftBehind() []string { return slices.Concat(p.before.leftBehind, p.after.leftBehind) }

func leftBehind(what []string) error {
	return exitError{report.ExitInconclusive, fmt.Errorf("left behind: %s", strings.Join(what, "; "))}
}

func nothingVerified(err error) error {
	if errors.Is(err, engine.ErrInterrupted) {
		return exitError{report.ExitInconclusive, fmt.Errorf("%w: nothing was verified", err)}
	}
	return err
}

// runSides runs those that have no stored results. Once they have all been checked, it sets aside what was said
// earlier in some folders, which must not stand beside a verification that breaks off.
func (c comparison) runSides(ctx context.Context, sides []*side, folders ...string) error {
	return c.runPlan(ctx, engine.Plan{Config: c.cfg}, "", sides, folders)
}

// runInTrueTime runs each side once more, with no clock compressed.
func (c comparison) runInTrueTime(ctx context.Context, sides []*side) error {
	plan := engine.Plan{Config: c.cfg.InTrueTime(), Earlier: c.cfg.Repeat}
	plan.Config.Repeat = 1
	return c.runPlan(ctx, plan, ", in true time", sides, nil)
}

func (c comparison) runPlan(ctx context.Context, plan engine.Plan, how string, sides []*side, folders []string) error {
	sides = slices.DeleteFunc(slices.Clone(sides), func(s *side) bool { return s == nil || s.build == nil })
	for _, s := range sides {
		s.build.Title = s.build.Folder + how + ": " + s.Build
		plan.Builds = append(plan.Builds, *s.build)
	}
	plan.NeedsAll = c.repo.branches == nil
	run, err := c.engine.Prepare(ctx, plan)
	if err != nil {
		return err
	}
	for _, folder := range folders {
		if err := setAsideAnswer(filepath.Join(c.cfg.Artifacts, folder)); err != nil {
			return fmt.Errorf("artifacts: %w", err)
		}
	}
	reports, err := run.All(ctx)
	for i, own := range reports {
		s := sides[i]
		if s.Results, s.failure, s.leftBehind = own.Run.Results, own.Failure, own.Run.LeftBehind; own.Err != nil {
			err = errors.Join(err, exitError{report.ExitInconclusive, own.Err})
		}
		// The table of branches says the rest.
		if plan.NeedsAll && err == nil || s.leftBehind != nil {
			own.Summarize(c.progress)
		}
	}
	return err
}

func setAsideAnswer(dir string) error {
	if paths.Exists(filepath.Join(dir, verification.File)) {
		return report.SetAside(dir, "verification", verification.File)
	}
	return os.MkdirAll(dir, 0o755)
}

func (c comparison) decide(p *pair) verification.Decision {
	return verification.Decide(c.record, c.caseName, c.cfg.Repeat, p.before.Side, p.after.Side)
}

// publish writes a pair's verification.md, and returns its path.
func (c comparison) publish(p *pair, decision verification.Decision) (string, error) {
	var text bytes.Buffer
	local := slices.Concat(p.before.paths, p.after.paths, slices.Collect(maps.Values(c.cfg.Component)),
		slices.Collect(maps.Values(c.cfg.Source)))
	if err := decision.WriteMarkdown(&text, c.verifyLine(p.before, p.after, c.cfg.Repeat), local...); err != nil {
		return "", err
	}
	page := filepath.Join(c.cfg.Artifacts, p.folder, verification.File)
	return page, os.WriteFile(page, text.Bytes(), 0o644)
}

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

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// pair is the two sides of one verification, and their folder below the run's.
type pair struct {
	folder        string
	before, after *side
}

// newPair takes nil for a before side that is not known yet.
func (c comparison) newPair(folder string, before, after *side) *pair {
	p := &pair{folder: folder, after: after.in(filepath.Join(folder, "after"), verdict.ExpectFixed)}
	if after.build != nil {
		after.build.Assumed = map[string]verdict.Placement{
			verdict.SpecName(c.record.Name, c.caseName): {Expectation: verdict.Fixed, Why: "it is to have the fix"},
		}
	}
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
	// On a bare hub true time is half a minute, so each side's first run has it, beside the others.
	inTrueTime := 0
	if c.record.Topology == component.Bare && !c.cfg.TrueTime {
		inTrueTime = 1
	}
	var long, short []turn
	for _, s := range sides {
		if s == nil || s.build == nil {
			continue
		}
		if inTrueTime > 0 {
			long = append(long, s.turn(0, inTrueTime, true))
		}
		if rest := c.cfg.Repeat - inTrueTime; rest > 0 {
			short = append(short, s.turn(inTrueTime, rest, false))
		}
	}
	return c.runTurns(ctx, append(long, short...), folders)
}

// lackingTrueTime returns the sides of which a decision wants one more run.
func (p *pair) lackingTrueTime(d verification.Decision) (sides []*side) {
	if d.BeforeLacksTrueTime && p.before.build != nil {
		sides = append(sides, p.before)
	}
	if d.LacksTrueTime && p.after.build != nil {
		sides = append(sides, p.after)
	}
	return sides
}

// runInTrueTime runs each side once more, with no clock compressed.
func (c comparison) runInTrueTime(ctx context.Context, sides []*side) error {
	var turns []turn
	for _, s := range sides {
		turns = append(turns, s.turn(c.cfg.Repeat, 1, true))
	}
	return c.runTurns(ctx, turns, nil)
}

// turn is some repeats of a side.
type turn struct {
	*side
	engine.Build
}

func (s *side) turn(earlier, repeat int, trueTime bool) turn {
	build := *s.build
	build.Earlier, build.Repeat, build.TrueTime, build.Title = earlier, repeat, trueTime, build.Folder+": "+s.Build
	if trueTime {
		build.Title = build.Folder + ", in true time: " + s.Build
	}
	return turn{s, build}
}

func (c comparison) runTurns(ctx context.Context, turns []turn, folders []string) error {
	plan := engine.Plan{Config: c.cfg}
	for _, t := range turns {
		plan.Builds = append(plan.Builds, t.Build)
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
		s := turns[i].side
		if slices.ContainsFunc(turns[:i], func(t turn) bool { return t.side == s }) {
			continue
		}
		s.Dir = own.Dir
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
	command := c.verifyLine(p.before, p.after, c.cfg.Repeat)
	if err := decision.WriteMarkdown(&text, command, currentVersion().Version, local...); err != nil {
		return "", err
	}
	page := filepath.Join(c.cfg.Artifacts, p.folder, verification.File)
	return page, os.WriteFile(page, text.Bytes(), 0o644)
}

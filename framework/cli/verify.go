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
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verification"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// verifyRuns is how often each build runs unless --repeat says otherwise. In the lab, that many run at once.
const verifyRuns = "3"

func verifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify BUG --before BUILD --after BUILD",
		Short: "Prove a fix: the bug shows on one build and not on the other",
		Long: `Prove a fix: run the bug's deciding case on two builds, and write verification.md for the bug report.

A BUILD is NAME=PATH or NAME=IMAGE (several, joined by commas), a release image, a version, or an earlier results.json.
The other flags apply to both builds. The fix is verified if every run before reproduces and no run after does,
with the component at fault real on both sides and nothing else changed. One run after must be in true time,
which takes minutes.

Exit status: 0 verified, 1 not verified, 2 bad input, 3 a run was inconclusive or something was left behind.`,
		Example: `  repro verify router-eviction --before ingress-operator=./old --after ingress-operator=./new
  repro verify autoscaler-scale-down --before monday/results.json --after quay.io/okd/scos-release:4.21.0-okd-scos.9`,
		Args: cobra.ExactArgs(1),
	}
	flags := bindSettings(cmd, func(s config.Setting) bool {
		return s.Main &&
			!slices.Contains([]string{"focus", "expect", "keep", "dryRun", "noRehearsals", "labelFilter"}, s.Key)
	})
	flags.SetDefault("repeat", verifyRuns)
	cmd.Flags().Lookup("repeat").DefValue = verifyRuns
	procs := cmd.Flags().Lookup("procs")
	procs.DefValue, procs.Usage = "", procs.Usage+" (default: "+verifyRuns+" in the lab, 1 on a live hub)"
	caseName := cmd.Flags().String("case", "", "the `CASE` to run (default: the one that decides a fix)")
	before := cmd.Flags().StringArray("before", nil, "the `BUILD` that has the bug")
	after := cmd.Flags().StringArray("after", nil, "the `BUILD` with the fix")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.LoadRun()
		// Without a namespace each, two ingress operators want the same port.
		if err == nil && cfg.Target == config.TargetLab && !cfg.NoIsolation {
			flags.SetDefault("procs", verifyRuns)
			cfg, err = flags.LoadRun()
		}
		if err != nil {
			return err
		}
		v, err := newVerifier(cfg, args[0], *caseName)
		if err != nil {
			return err
		}
		ctx, stop := supervisor.Interruptible(cmd.Context())
		defer stop()
		return v.verify(ctx, strings.Join(*before, ","), strings.Join(*after, ","), cmd.OutOrStdout(),
			cmd.ErrOrStderr())
	}
	return cmd
}

// verifier holds what both sides of a verification share.
type verifier struct {
	cfg      config.Config
	record   bug.Record
	caseName string
}

func newVerifier(cfg config.Config, bugName, caseName string) (verifier, error) {
	record, err := findBug(bugName)
	if err != nil {
		return verifier{}, err
	}
	if caseName = cmp.Or(caseName, record.Decides); record.Case(caseName).Name == "" {
		return verifier{}, fmt.Errorf("%s has no case %q: repro list shows its cases", record.Name, caseName)
	}
	if cfg.Keep || cfg.DryRun {
		return verifier{}, errors.New("keep and dryRun are for repro run: a verification runs to its end")
	}
	if len(cfg.Release) > 1 {
		return verifier{}, errors.New("a verification takes one release")
	}
	cfg, err = spec.Identified(cfg)
	return verifier{cfg, record, caseName}, err
}

// findBug takes a bug's name, or a part of it that no other bug's has.
func findBug(name string) (bug.Record, error) {
	var names []string
	var matches []bug.Record
	for _, reproducer := range spec.All() {
		if reproducer.Name == name {
			return reproducer.Record, nil
		}
		if names = append(names, reproducer.Name); name != "" && strings.Contains(reproducer.Name, name) {
			matches = append(matches, reproducer.Record)
		}
	}
	if len(matches) != 1 {
		return bug.Record{}, fmt.Errorf("%q does not name one bug: choose from %s", name, strings.Join(names, ", "))
	}
	return matches[0], nil
}

func (v verifier) verify(ctx context.Context, beforeBuild, afterBuild string, out, progress io.Writer) error {
	before, after := &side{name: "before"}, &side{name: "after"}
	before.Build, after.Build = beforeBuild, afterBuild
	// Both sides are checked and fetched before either spends time or money.
	for _, s := range []*side{before, after} {
		if err := s.prepare(ctx, v, progress); err != nil {
			return fmt.Errorf("--%s: %w", s.name, err)
		}
	}
	page := filepath.Join(v.cfg.Artifacts, verification.File)
	// An earlier answer must not stand beside a verification that breaks off.
	if paths.Exists(page) {
		if err := report.SetAside(v.cfg.Artifacts, "verification", verification.File); err != nil {
			return fmt.Errorf("artifacts: %w", err)
		}
	}
	if err := os.MkdirAll(v.cfg.Artifacts, 0o755); err != nil {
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
			return exitError{report.ExitInconclusive, err}
		}
	}
	decision := verification.Decide(v.record, v.caseName, v.cfg.Repeat, before.Side, after.Side)
	if decision.LacksTrueTime && after.plan.Jobs != nil {
		if err := after.run(ctx, after.plan.OnceInTrueTime(), "after, in true time", progress); err != nil {
			return exitError{report.ExitInconclusive, err}
		}
		decision = verification.Decide(v.record, v.caseName, v.cfg.Repeat, before.Side, after.Side)
	}
	var text bytes.Buffer
	local := slices.Concat(before.paths, after.paths)
	if err := decision.WriteMarkdown(&text, v.command(before.Build, after.Build), local...); err != nil {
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

func (v verifier) command(before, after string) string {
	words := []string{
		"repro verify", v.record.Name, "--case", v.caseName, "--before", spec.ShellWord(before), "--after",
		spec.ShellWord(after),
	}
	if repeat := strconv.Itoa(v.cfg.Repeat); repeat != verifyRuns {
		words = append(words, "--repeat", repeat)
	}
	return strings.Join(append(words, spec.BuildFlags(v.cfg)...), " ")
}

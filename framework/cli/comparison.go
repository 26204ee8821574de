package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

// comparison is one case, to be run on several builds: what verify and bisect share.
type comparison struct {
	cfg      config.Config
	record   bug.Record
	caseName string
	// checkout is set if the builds are its commits.
	checkout *checkout.Checkout
}

// comparing gives a command the flags of a comparison, and its body. runs is the default of --repeat. In the lab, that
// many run at once.
func comparing(cmd *cobra.Command, runs int, body func(context.Context, comparison, []string) error) {
	flags := bindSettings(cmd, func(s config.Setting) bool {
		return s.Main &&
			!slices.Contains([]string{"focus", "expect", "keep", "dryRun", "noRehearsals", "labelFilter"}, s.Key)
	})
	count := strconv.Itoa(runs)
	flags.SetDefault("repeat", count)
	cmd.Flags().Lookup("repeat").DefValue = count
	procs := cmd.Flags().Lookup("procs")
	procs.DefValue, procs.Usage = "", procs.Usage+" (default: "+count+" in the lab, 1 on a live hub)"
	caseName := cmd.Flags().String("case", "", "the `CASE` to run (default: the one that decides a fix)")
	repo := cmd.Flags().String("repo", "", "a git checkout of the bug's component in `DIR`, which is only read")
	build := cmd.Flags().String("build", "", "a shell command, `CMD`, that builds that checkout and writes $OUT")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := flags.LoadRun()
		// Without a namespace each, two ingress operators want the same port.
		if err == nil && cfg.Target == config.TargetLab && !cfg.NoIsolation {
			flags.SetDefault("procs", count)
			cfg, err = flags.LoadRun()
		}
		if err != nil {
			return err
		}
		c, err := newComparison(cfg, args[0], *caseName)
		if err != nil {
			return err
		}
		ctx, stop := supervisor.Interruptible(cmd.Context())
		defer stop()
		if *repo != "" || *build != "" {
			if err := c.checkRepo(*repo, *build); err != nil {
				return err
			}
			c.checkout, err = checkout.Open(ctx, *repo, *build, component.Find(c.record.Component), cmd.ErrOrStderr())
			if err != nil {
				return fmt.Errorf("--repo: %w", err)
			}
		}
		return body(ctx, c, args[1:])
	}
}

func newComparison(cfg config.Config, bugName, caseName string) (comparison, error) {
	record, err := findBug(bugName)
	if err != nil {
		return comparison{}, err
	}
	if caseName = cmp.Or(caseName, record.Decides); record.Case(caseName).Name == "" {
		return comparison{}, fmt.Errorf("%s has no case %q: repro list shows its cases", record.Name, caseName)
	}
	if cfg.Keep || cfg.DryRun {
		return comparison{}, errors.New("keep and dryRun are for repro run: a comparison of builds runs to its end")
	}
	if len(cfg.Release) > 1 {
		return comparison{}, errors.New("a comparison of builds takes one release")
	}
	cfg, err = spec.Identified(cfg)
	return comparison{cfg: cfg, record: record, caseName: caseName}, err
}

// checkRepo refuses, before anything is built, what a build could not be used for.
func (c comparison) checkRepo(repo, build string) error {
	name := c.record.Component
	switch faulty := component.Find(name); {
	case repo == "" || build == "":
		return errors.New("--repo and --build go together")
	case faulty == nil || !faulty.RunsIn(c.record.Topology):
		return fmt.Errorf("--repo: %s has no component that the lab can run", c.record.Name)
	case c.cfg.Target != config.TargetLab:
		return errors.New("--repo: a build from a checkout runs in the lab: use --target lab")
	case c.cfg.Component[name] != "" || c.cfg.Source[name] != "":
		return fmt.Errorf("--repo gives the build of %s and its source: leave it out of --component and --source", name)
	}
	return nil
}

// findBug takes a bug's name or tracker key, or a part of a name that no other has.
func findBug(name string) (bug.Record, error) {
	var all, matches []string
	for _, r := range spec.All() {
		if r.Name == name {
			return r.Record, nil
		}
		isKey := slices.ContainsFunc(r.Trackers, func(key string) bool { return strings.EqualFold(key, name) })
		if all = append(all, r.Name); isKey || name != "" && strings.Contains(r.Name, name) {
			matches = append(matches, r.Name)
		}
	}
	if len(matches) == 1 {
		return spec.Find(matches[0]).Record, nil
	} else if matches != nil {
		all = matches
	}
	return bug.Record{}, fmt.Errorf("%q does not name one bug: choose from %s", name, strings.Join(all, ", "))
}

// verifyLine is the command that verifies two builds.
func (c comparison) verifyLine(before, after *side, runs int) string {
	words := []string{"repro verify", c.record.Name, "--case", c.caseName}
	if c.checkout != nil {
		words = append(words, "--repo", spec.ShellWord(c.checkout.Dir), "--build", spec.ShellWord(c.checkout.Command))
	}
	words = append(words, "--before", before.word(), "--after", after.word())
	if runs != verifyRuns {
		words = append(words, "--repeat", strconv.Itoa(runs))
	}
	return strings.Join(append(words, spec.BuildFlags(c.cfg)...), " ")
}

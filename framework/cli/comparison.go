package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// comparison is one case, to be run on several builds: what verify, bisect and explore share.
type comparison struct {
	cfg      config.Config
	record   bug.Record
	caseName string
	repo     *repoFlags
	// source is set if the builds are commits of a checkout.
	source        *engine.Source
	engine        *engine.Engine
	out, progress io.Writer
}

// comparing gives a command the flags of a comparison, and its body. runs is the default of --repeat. In the lab, that
// many run at once.
func comparing(cmd *cobra.Command, runs int, repo *repoFlags, body func(context.Context, comparison, []string) error) {
	flags := bindSettings(cmd, func(s config.Setting) bool {
		return s.Main &&
			!slices.Contains([]string{
				"focus", "expect", "keep", "dryRun", "noRehearsals", "labelFilter", "debugSpec", "debugComponent",
			}, s.Key)
	})
	count := strconv.Itoa(runs)
	flags.SetDefault("repeat", count)
	cmd.Flags().Lookup("repeat").DefValue = count
	procs := cmd.Flags().Lookup("procs")
	procs.DefValue, procs.Usage = "", procs.Usage+" (default: "+count+" in the lab, 1 on a live hub)"
	caseName := cmd.Flags().String("case", "", "the `CASE` to run (default: the one that decides a fix)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := loadRun(flags, runs)
		if err := errors.Join(err, repo.check(cmd, cfg)); err != nil {
			return err
		}
		c, err := newComparison(cfg, args[0], *caseName)
		if err != nil {
			return err
		}
		ctx, stop := supervisor.Interruptible(cmd.Context())
		defer stop()
		c.repo, c.out, c.progress = repo, cmd.OutOrStdout(), cmd.ErrOrStderr()
		if repo.dir != "" {
			if c.source, err = c.openSource(ctx); err != nil {
				return fmt.Errorf("--repo: %w", err)
			}
		}
		c.engine = engine.New(c.progress)
		defer c.engine.Close()
		return body(ctx, c, args[1:])
	}
}

func newComparison(cfg config.Config, bugName, caseName string) (comparison, error) {
	record, err := findBug(bugName)
	if err != nil {
		return comparison{}, err
	}
	if caseName = cmp.Or(caseName, record.Decides); record.Case(caseName).Name == "" {
		return comparison{}, fmt.Errorf("%s has no case %q: %s list shows its cases", record.Name, caseName,
			self.Name)
	}
	if cfg.Debugs() {
		return comparison{}, errors.New("a run under a debugger verifies nothing: use " + self.Name + " run")
	} else if cfg.Keep || cfg.DryRun {
		return comparison{}, fmt.Errorf("keep and dryRun are for %s run: a comparison of builds runs to its end",
			self.Name)
	}
	if len(cfg.Release) > 1 {
		return comparison{}, errors.New("a comparison of builds takes one release")
	}
	cfg.Focus = "^" + verdict.SpecName(record.Name, caseName) + "$"
	return comparison{cfg: cfg, record: record, caseName: caseName}, nil
}

func (c comparison) openSource(ctx context.Context) (*engine.Source, error) {
	faulty := component.Find(c.record.Component)
	if faulty == nil || !faulty.RunsIn(c.record.Topology) {
		return nil, fmt.Errorf("%s has no component that the lab can run", c.record.Name)
	}
	repo, err := engine.OpenCheckout(ctx, c.cfg, c.repo.dir, c.progress)
	if err != nil {
		return nil, err
	}
	source, err := engine.NewSource(ctx, c.cfg, repo, faulty)
	return &source, err
}

// findBug takes a bug's name or tracker key, or a part of a name that no other has.
func findBug(name string) (bug.Record, error) {
	var all, matches []string
	for _, r := range catalogue.All() {
		if r.Name == name {
			return r.Record, nil
		}
		isKey := slices.ContainsFunc(r.Keys(), func(key string) bool { return strings.EqualFold(key, name) })
		if all = append(all, r.Name); isKey || name != "" && strings.Contains(r.Name, name) {
			matches = append(matches, r.Name)
		}
	}
	if len(matches) == 1 {
		return catalogue.Find(matches[0]).Record, nil
	} else if matches != nil {
		all = matches
	}
	return bug.Record{}, fmt.Errorf("%q does not name one bug: choose from %s", name, strings.Join(all, ", "))
}

// verifyLine is the command that verifies two builds.
func (c comparison) verifyLine(before, after *side, runs int) string {
	words := []string{self.Name, "verify", c.record.Name, "--case", c.caseName}
	if c.source != nil {
		words = append(words, c.source.Flags()...)
	}
	if c.repo.revert && before.word() == after.word() {
		words = append(words, "--revert")
	} else {
		words = append(words, "--before", before.word())
	}
	if words = append(words, "--after", after.word()); runs != verifyRuns {
		words = append(words, "--repeat", strconv.Itoa(runs))
	}
	return strings.Join(append(words, schedule.BuildFlags(c.cfg)...), " ")
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

var errResumable = fmt.Errorf("%w: repeat the command to go on", engine.ErrInterrupted)

// repoFlags choose builds from a checkout.
type repoFlags struct {
	dir, revision string
	branches      []string
	revert        bool
}

// bindRepo adds --repo. A command that says what --revert does gets that and --branches too.
func bindRepo(cmd *cobra.Command, revert string) *repoFlags {
	f := &repoFlags{}
	cmd.Flags().StringVar(&f.dir, "repo", "", "a git checkout to build in `DIR`, which is only read")
	if revert != "" {
		cmd.Flags().BoolVar(&f.revert, "revert", false, "with --repo, "+revert)
		cmd.Flags().StringSliceVar(&f.branches, "branches", nil,
			"with --repo, the `BRANCHES` whose tips to build: all, streams such as 4.20, or names, joined by commas")
	}
	return f
}

// check also tidies the list of branches.
func (f *repoFlags) check(cmd *cobra.Command, cfg config.Config) error {
	for _, name := range []string{"build", "branches", "rev", "revert"} {
		if f.dir == "" && cmd.Flags().Changed(name) {
			return fmt.Errorf("--%s needs a checkout: give --repo DIR", name)
		}
	}
	f.branches = strings.Fields(strings.Join(f.branches, " "))
	switch {
	case !cmd.Flags().Changed("branches"):
		f.branches = nil
	case len(f.branches) == 0:
		return errors.New("--branches is empty: give all, streams or names")
	case f.revision != "":
		return errors.New("--branches and --rev both say what to build: give one")
	case cfg.Release != nil || cfg.ReleaseImage+cfg.MCE != "":
		return errors.New("--branches runs each branch as its own stream: leave out release, releaseImage and mce")
	}
	return nil
}

func (f *repoFlags) isPresubmit() bool { return f.dir != "" && f.branches == nil && !f.revert }

// words tell one choice of builds from another.
func (f *repoFlags) words() []string {
	dir, _ := paths.Resolve(f.dir, "") // It has been opened.
	return append([]string{dir, fmt.Sprint(f.revert)}, f.branches...)
}

// plan has each chosen revision of each component that the checkout holds.
func (f *repoFlags) plan(ctx context.Context, cfg config.Config, progress io.Writer) (engine.Plan, error) {
	plan := engine.Plan{Config: cfg, NeedsAll: f.isPresubmit()}
	sources, err := f.sources(ctx, cfg, progress)
	if err != nil {
		return plan, fmt.Errorf("--repo: %w", err)
	}
	for _, source := range sources {
		revisions, err := f.revisions(ctx, source)
		if err != nil {
			return plan, err
		}
		for _, revision := range revisions {
			builds := []engine.Build{{Revision: revision, Cases: bugsOf(source.Component)}}
			if f.revert {
				if builds, err = withReverts(ctx, cfg, revision); err != nil {
					return plan, fmt.Errorf("--revert: %w", err)
				}
			}
			plan.Builds = append(plan.Builds, builds...)
		}
	}
	if plan.Builds == nil {
		return plan, errors.New("--revert: what is to be built has no fix or backport of any chosen bug")
	}
	return plan, nil
}

// bugsOf selects those that a real build of a component can show.
func bugsOf(c *component.Component) catalogue.Selector {
	return func(record bug.Record, _ string) bool { return record.Component == c.Name && c.RunsIn(record.Topology) }
}

func (f *repoFlags) sources(ctx context.Context, cfg config.Config, progress io.Writer) ([]engine.Source, error) {
	repo, err := engine.OpenCheckout(ctx, cfg, f.dir, progress)
	if err != nil {
		return nil, err
	}
	held := slices.DeleteFunc(catalogue.Components(), func(c *component.Component) bool { return !repo.Holds(c) })
	if len(held) == 0 {
		return nil, fmt.Errorf("%s is a checkout of no known component: name the folder with its go.mod, in one of "+
			"the repositories that %s list --components gives", repo.Dir, self.Name)
	}
	bugs, err := catalogue.Focused(cfg.Run, nil)
	if err != nil {
		return nil, err
	}
	chosen := slices.DeleteFunc(slices.Clone(held), func(c *component.Component) bool {
		return !slices.ContainsFunc(bugs, func(record bug.Record) bool { return bugsOf(c)(record, "") })
	})
	var sources []engine.Source
	for _, c := range withCommand(chosen, cfg.Build, progress) {
		source, err := engine.NewSource(ctx, cfg, repo, c)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	if sources == nil {
		return nil, fmt.Errorf("%s holds %s, and no chosen bug is in that: %s list --component %[2]s gives its bugs",
			repo.Dir, held[0].Name, self.Name)
	}
	for _, source := range sources {
		if first, other := sources[0].Component, source.Component; cfg.Build.Any != "" &&
			first.Program() != other.Program() {
			return nil, fmt.Errorf("%s holds both %s and %s: give each its command under build: in the "+
				"configuration, or choose the bugs of one", repo.Dir, first.Name, other.Name)
		}
	}
	return sources, nil
}

// withCommand leaves out, and says so, the components that the user has not said how to build. If that is all of them,
// it keeps them, for the error that asks for a command.
func withCommand(chosen []*component.Component, commands config.Commands, progress io.Writer) []*component.Component {
	lacks := func(c *component.Component) bool {
		return commands.Named(c.Name, c.Program()) == "" && (commands.Any == "" || c.Checkout.Secondary)
	}
	kept := slices.DeleteFunc(slices.Clone(chosen), lacks)
	if len(kept) == 0 {
		return chosen
	}
	for _, c := range chosen {
		if lacks(c) {
			fmt.Fprintf(progress, "Leaving out the bugs of %s: put its command in the configuration as "+
				"build: {%s: COMMAND}, or choose only its bugs\n", c.Name, c.Program())
		}
	}
	return kept
}

func (f *repoFlags) revisions(ctx context.Context, source engine.Source) ([]*engine.Revision, error) {
	if f.branches == nil {
		revision, err := source.At(ctx, cmp.Or(f.revision, checkout.WorkingTree))
		return []*engine.Revision{revision}, err
	}
	tips, err := source.Branches(ctx, f.branches)
	if err != nil {
		return nil, fmt.Errorf("--branches: %w", err)
	}
	return tips, nil
}

// withReverts runs the deciding case of each bug that a revision has mended, with its fix and without.
func withReverts(ctx context.Context, cfg config.Config, revision *engine.Revision) ([]engine.Build, error) {
	bugs, err := catalogue.Focused(cfg.Run, bugsOf(revision.Component))
	if err != nil {
		return nil, err
	}
	deciding := func(names ...string) catalogue.Selector {
		return func(record bug.Record, name string) bool {
			return name == record.Decides && slices.Contains(names, record.Name)
		}
	}
	var reverts []engine.Build
	var mended []string
	for _, record := range bugs {
		if record.Case(record.Decides).Name == "" { // The focus has left it out.
			continue
		}
		reverted, err := revision.Reverted(ctx, record)
		if err != nil {
			return nil, err
		} else if reverted != nil {
			mended = append(mended, record.Name)
			reverts = append(reverts,
				engine.Build{Revision: reverted, Cases: deciding(record.Name), Expect: verdict.ExpectBug})
		}
	}
	if mended == nil {
		return nil, nil
	}
	return append([]engine.Build{{Revision: revision, Cases: deciding(mended...)}}, reverts...), nil
}

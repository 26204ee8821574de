package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/internal/redact"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// AllBranches stands for every branch that a component declares.
const AllBranches = "all"

// Source is a user's checkout, with the way to build one component from it.
type Source struct {
	Checkout *checkout.Checkout
	checkout.Recipe
}

// OpenCheckout refuses, before anything is built, settings under which a build from a checkout could not run.
func OpenCheckout(ctx context.Context, cfg config.Config, dir string, progress io.Writer) (*checkout.Checkout, error) {
	if cfg.Target != config.TargetLab {
		return nil, errors.New("a build from a checkout runs in the lab: use --target lab")
	}
	return checkout.Open(ctx, dir, progress)
}

// NewSource takes a component's build command from the configuration.
func NewSource(ctx context.Context, cfg config.Config, repo *checkout.Checkout,
	of *component.Component,
) (Source, error) {
	for _, name := range slices.Sorted(maps.Keys(cfg.Build.For)) {
		if _, err := component.Get(name); err != nil {
			return Source{}, fmt.Errorf("build: %w", err)
		}
	}
	command := cmp.Or(cfg.Build.Any, cfg.Build.Named(of.Name, of.Program()))
	source := Source{repo, checkout.Recipe{Component: of, Command: command}}
	switch err := of.CheckModule(repo.Dir); {
	case err != nil:
		return source, err
	case cfg.Component[of.Name]+cfg.Source[of.Name]+cfg.Component[of.Program()]+cfg.Source[of.Program()] != "":
		return source,
			fmt.Errorf("it gives the build of %s and its source: leave it out of --component and --source", of.Name)
	case source.Command == "":
		return source, fmt.Errorf(`no command builds %s: give one that writes the program to $OUT, as in `+
			`--build 'go build -o "$OUT" ./cmd/manager', or put it in the configuration as build: {%[1]s: COMMAND}`,
			of.Program())
	}
	redact.LearnCommand(source.Command) // The build may print it.
	source.Toolchain = checkout.Toolchain(ctx, source.Command)
	return source, nil
}

// Flags name the source on a command line that is to be published.
func (s Source) Flags() []string {
	return []string{"--repo", shell.Word(s.Checkout.Dir), "--build", shell.Word(redact.Command(s.Command))}
}

// At resolves what git takes for a revision, a branch's plain name, or checkout.WorkingTree.
func (s Source) At(ctx context.Context, revision string) (*Revision, error) {
	commit, err := s.Checkout.Resolve(ctx, revision)
	if err != nil {
		return nil, err
	}
	// An error leaves it without a name, and the commit may still be found to be a tip.
	refs, _ := s.Checkout.Refs(ctx, strings.TrimSpace(revision))
	if i := slices.IndexFunc(refs, func(ref checkout.Ref) bool { return ref.ID == commit.ID }); i >= 0 {
		return s.revision(ctx, commit, refs[i].Name)
	}
	return s.revision(ctx, commit, "")
}

// Branches resolves streams, names of branches and AllBranches to the branches' tips, each once.
func (s Source) Branches(ctx context.Context, wanted []string) (tips []*Revision, err error) {
	var declared, names []string
	for _, branch := range s.Component.Branches {
		declared = append(declared, branch.Name)
	}
	for _, name := range wanted {
		if branch, isDeclared := s.Component.BranchOf(name); isDeclared {
			names = append(names, branch.Name)
		} else if name != AllBranches {
			names = append(names, name)
		} else if names = append(names, declared...); declared == nil {
			return nil, fmt.Errorf("%s declares no branches: name them, or add Branches to it", s.Component.Name)
		}
	}
	for _, name := range names {
		ref, err := s.Checkout.Tip(ctx, name)
		if errors.Is(err, checkout.ErrNoBranch) && slices.Contains(declared, name) {
			return nil, fmt.Errorf("%w: run git fetch origin %s:refs/remotes/origin/%[2]s in it, or name the "+
				"branches that it has", err, name)
		} else if errors.Is(err, checkout.ErrNoBranch) {
			return nil, fmt.Errorf("%w: fetch it, or choose from %s", err,
				strings.Join(append(declared, AllBranches), ", "))
		} else if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(tips, func(tip *Revision) bool { return tip.Branch == ref.Name }); i >= 0 {
			if tips[i].Commit.ID != ref.ID {
				return nil, fmt.Errorf("%s is given twice, at two commits: name one", ref.Name)
			}
			continue
		}
		commit, err := s.Checkout.Resolve(ctx, ref.ID)
		if err != nil {
			return nil, err
		}
		tip, err := s.revision(ctx, commit, ref.Name)
		if err != nil {
			return nil, err
		}
		tips = append(tips, tip)
	}
	return tips, nil
}

func (s Source) revision(ctx context.Context, commit checkout.Commit, branch string) (_ *Revision, err error) {
	r := &Revision{Source: s, Commit: commit, Branch: branch}
	if r.History, err = s.Checkout.Ancestry(ctx, commit); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(s.Component.Branches, func(b component.Branch) bool { return b.Name == branch }); i >= 0 {
		r.Line = s.Component.Branches[i]
	} else if err := r.findLine(ctx); err != nil {
		return nil, err
	}
	if r.Branch == "" || r.Branch != r.Line.Name {
		return r, nil
	}
	refs, err := s.Checkout.Refs(ctx, r.Branch)
	remotes := slices.DeleteFunc(refs, func(ref checkout.Ref) bool { return ref.Remote == "" })
	r.ships = len(remotes) == 0 ||
		slices.ContainsFunc(remotes, func(ref checkout.Ref) bool { return ref.ID == commit.ID })
	return r, err
}

// findLine takes the declared branch that lacks the fewest of the revision's commits. Of several, it takes one whose
// tip the revision is or grows from, and otherwise the oldest, in whose time the commit was made.
func (r *Revision) findLine(ctx context.Context) error {
	var nearest []int
	for _, branch := range r.Component.Branches {
		refs, err := r.Checkout.Refs(ctx, branch.Name)
		if err != nil {
			return err
		}
		for _, ref := range refs {
			ahead, err := r.Checkout.Ahead(ctx, r.Commit.ID, ref.ID)
			if err != nil {
				return err
			}
			distance := []int{ahead, 2}
			if _, growsFromTip := r.History.Age(ref.ID); growsFromTip && ref.CheckedOut {
				distance[1] = 0
			} else if growsFromTip {
				distance[1] = 1
			}
			if nearest == nil || slices.Compare(distance, nearest) < 0 {
				nearest, r.Line = distance, branch
			}
		}
	}
	if tip, err := r.Checkout.Tip(ctx, r.Line.Name); err == nil && tip.ID == r.Commit.ID && r.Branch == "" {
		r.Branch = r.Line.Name
	}
	return nil
}

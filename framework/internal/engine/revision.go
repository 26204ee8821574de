package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/self"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// Revision is a commit of a source, and where it stands among the component's branches.
type Revision struct {
	Source
	Commit  checkout.Commit
	History *checkout.Ancestry
	// Branch is the one whose tip this is, or empty.
	Branch string
	// Line is the declared branch that it is nearest to, which chooses the lab's release.
	Line component.Branch
	// Failure says why there is nothing to compile.
	Failure error

	// ships is set for the newest commit of a declared branch, unless that has yet to be pushed.
	ships bool
	// original is set for one that has a fix reverted.
	original *Revision
}

// Name is its branch, or else its commit.
func (r *Revision) Name() string {
	switch {
	case r.original != nil:
		return r.original.Name() + "-reverted"
	case r.Commit.Changes != "":
		return "working-tree"
	}
	return cmp.Or(r.Branch, r.Commit.Short())
}

// Version is what it ships as, if it is the tip of a declared branch.
func (r *Revision) Version() string {
	if r.ships {
		return r.Line.Version
	}
	return ""
}

// Beside returns another commit, to run in the same lab as this one.
func (r *Revision) Beside(ctx context.Context, commit checkout.Commit) (_ *Revision, err error) {
	other := &Revision{Source: r.Source, Commit: commit, Line: r.Line}
	other.History, err = r.Checkout.Ancestry(ctx, commit)
	return other, err
}

// Reverted is the revision without a bug's fix, or nil if it has none. A conflict is the Failure of the result.
func (r *Revision) Reverted(ctx context.Context, record bug.Record) (*Revision, error) {
	fixes, err := r.Fixes(record)
	if len(fixes) == 0 {
		return nil, err
	}
	reverted := &Revision{Source: r.Source, Commit: r.Commit, History: r.History, Line: r.Line, original: r}
	commit, err := r.Checkout.Revert(ctx, r.Commit, fixes)
	if errors.Is(err, checkout.ErrConflict) {
		reverted.Failure = fmt.Errorf("%w. Go by commits instead: %s verify %s %s --before %s --after %s", err,
			self.Name, record.Name, strings.Join(r.Flags(), " "), shell.Word(fixes[0]+"^"),
			r.Commit.Revision())
		return reverted, nil
	}
	reverted.Commit = commit
	return reverted, err
}

// Fixes are the commits that were to mend a bug here, oldest first.
func (r *Revision) Fixes(record bug.Record) ([]string, error) {
	fixes := record.FixesIn(r.History)
	if len(fixes) == 0 && record.Fix != nil && r.History.Cut {
		return nil, r.tooShallow(record)
	}
	return fixes, nil
}

func (r *Revision) tooShallow(record bug.Record) error {
	return fmt.Errorf("%s is a shallow clone, which cannot tell whether %s has the commits in the record of %s: %s",
		r.Checkout.Dir, r.Name(), record.Name, checkout.Deepen)
}

// Place asks a record what a case should show.
func (r *Revision) Place(record bug.Record, caseName string) (verdict.Placement, error) {
	if r.History.Cut && record.NeedsOlderCommits(caseName, r.History) {
		return verdict.Placement{}, r.tooShallow(record)
	}
	build := bug.Build{Branch: r.Line.Name, History: r.History}
	if version, err := release.ParseVersion(r.Line.Version); err == nil {
		build.Versions = []release.Version{version}
	}
	return record.Place(caseName, build), nil
}

// build is what the program will be once it is compiled, but for its digests.
func (r *Revision) build() config.Build {
	path := r.Checkout.Program(r.Recipe, r.Commit)
	build := config.Build{
		Name: r.Component.Name, Path: path, Source: path, Version: r.Version(), Branch: r.Branch,
		Commit: cmp.Or(r.Commit.Base, r.Commit.ID), Changes: r.Commit.Changes,
	}
	if r.Component.Checkout.CRDs != nil {
		build.Checkout = path + ".src"
	}
	return build
}

// label files the tip of a stream's branch under that stream, and any other revision under its own name.
func (r *Revision) label() schedule.Label {
	named := cmp.Or(r.original, r)
	label := schedule.Label{Caption: r.Name(), Build: r.Name(), Column: r.Name(), Flags: r.Flags()}
	switch {
	case r.Version() != "" && r.Line.Stream() != "":
		label.Column = r.Line.Stream()
	case named.Commit.Changes != "": // Two working trees are two builds.
		label.Column = strings.Replace(label.Column, named.Name(), named.Name()+"-"+named.Commit.ID[:8], 1)
	}
	if revision := named.Commit.Revision(); revision != checkout.WorkingTree {
		label.Flags = append(label.Flags, "--rev", revision)
	}
	if r.original != nil {
		label.Flags = append(label.Flags, "--revert")
	}
	return label
}

// configure gives the lab the release and the MCE of the revision's time, unless the user has chosen them.
func (r *Revision) configure(cfg *config.Config, bugs []bug.Record) {
	if r.Line.Name == "" || cfg.Release != nil || cfg.ReleaseImage != "" {
		return
	}
	cfg.Release = []string{cmp.Or(r.Line.Stream(), release.Next.String())}
	if slices.ContainsFunc(bugs, func(record bug.Record) bool { return record.ShipsWith == bug.MCE }) {
		cfg.MCE = cmp.Or(cfg.MCE, r.Line.Version)
	}
}

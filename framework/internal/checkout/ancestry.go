package checkout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Ancestry is a commit and all before it.
type Ancestry struct {
	// ids has each commit before its parents.
	ids []string
	// Cut is set if a shallow clone lacks the oldest.
	Cut bool
}

// Age is 0 for the commit itself. The ID may be shortened.
func (a *Ancestry) Age(commit string) (age int, has bool) {
	age = slices.IndexFunc(a.ids, func(id string) bool { return strings.HasPrefix(id, commit) })
	return age, age >= 0
}

// Ancestry reads a commit's.
func (c *Checkout) Ancestry(ctx context.Context, commit Commit) (*Ancestry, error) {
	if a := c.ancestries[commit.ID]; a != nil {
		return a, nil
	}
	text, err := c.tree.run(ctx, "rev-list", "--topo-order", commit.ID, "--")
	if err != nil {
		return nil, err
	}
	a := &Ancestry{ids: strings.Fields(text)}
	edges, _ := os.ReadFile(filepath.Join(c.records, "shallow")) // A whole clone has none.
	a.Cut = slices.ContainsFunc(strings.Fields(string(edges)),
		func(id string) bool { return slices.Contains(a.ids, id) })
	c.ancestries[commit.ID] = a
	return a, nil
}

func (c *Checkout) isShallow() bool { return paths.Exists(filepath.Join(c.records, "shallow")) }

// Deepen is the remedy for a shallow clone.
const Deepen = "run git fetch --unshallow in it"

// ErrPartial is for a clone that has a commit and not its files.
var ErrPartial = errors.New("is a partial clone")

// CheckFiles refuses a commit that has yet to be built, and of which a partial clone lacks some files.
func (c *Checkout) CheckFiles(ctx context.Context, r Recipe, commit Commit) error {
	if paths.Exists(c.Program(r, commit)) {
		return nil
	}
	return c.checkFiles(ctx, commit.ID)
}

func (c *Checkout) checkFiles(ctx context.Context, commit string) error {
	missing, err := c.tree.run(ctx, "rev-list", "--objects", "--no-walk", "--quiet", "--missing=print", commit, "--")
	if err == nil && missing != "" {
		err = fmt.Errorf("%s %w, and lacks files of the commit %.12s: run git fetch --refetch --no-filter in it",
			c.Dir, ErrPartial, commit)
	}
	return err
}

package checkout

import (
	"context"
	"fmt"
	"slices"
)

// History lists the commits from one to another, both included. It follows first parents: a commit within a pull
// request was never a build, and may lack what was merged beside it.
func (c *Checkout) History(ctx context.Context, from, to Commit) (commits []Commit, err error) {
	err = c.inTree(ctx, func() error {
		if commits, err = c.tree.log(ctx, "--first-parent", from.ID+".."+to.ID); err != nil {
			return err
		}
		if len(commits) == 0 {
			return fmt.Errorf("%s is not older than %s", from.Short(), to.Short())
		}
		// The first commit of all has no parent, which is as wrong as another one.
		if parent, _ := c.tree.run(ctx, "rev-parse", "--verify", commits[0].ID+"^"); parent != from.ID {
			return fmt.Errorf("%s is not among the first parents of %s", from.Short(), to.Short())
		}
		commits = slices.Concat([]Commit{from}, commits[:len(commits)-1], []Commit{to})
		return nil
	})
	if err != nil {
		return nil, err
	}
	return commits, nil
}

// Bisect returns the ID of the commit that git bisect would try between two. There must be one that is not skipped.
func (c *Checkout) Bisect(ctx context.Context, older, newer Commit, skipped []Commit) (id string, err error) {
	commands := [][]string{
		{"update-ref", "--no-deref", "HEAD", newer.ID},
		{"bisect", "start", "--no-checkout", "--first-parent", newer.ID, older.ID, "--"},
	}
	for _, commit := range skipped {
		commands = append(commands, []string{"bisect", "skip", commit.ID})
	}
	err = c.inTree(ctx, func() error {
		if err := c.tree.all(ctx, commands...); err != nil {
			return err
		}
		id, err = c.tree.run(ctx, "rev-parse", "BISECT_HEAD")
		return err
	})
	return id, err
}

package checkout

import (
	"context"
	"errors"
	"os"
	"strings"
)

// checkOut leaves the tree with a commit's files, and nothing of an earlier build.
func (c *Checkout) checkOut(ctx context.Context, commit Commit) error {
	// Neither read-tree nor clean looks into a submodule, be it the earlier commit's or this one's.
	if err := c.emptySubmodules(ctx); err != nil {
		return err
	}
	err := c.tree.all(ctx, []string{"read-tree", "--reset", "-u", commit.ID}, []string{"clean", "-ffdxq"},
		[]string{"update-ref", "--no-deref", "HEAD", commit.ID})
	if err != nil {
		return err
	}
	return c.emptySubmodules(ctx)
}

// emptySubmodules also forgets their repositories and their URLs, which another commit may change.
func (c *Checkout) emptySubmodules(ctx context.Context) error {
	tree, err := os.OpenRoot(c.tree.dir)
	if err != nil {
		return err
	}
	defer tree.Close()
	entries, entriesErr := c.tree.run(ctx, "ls-files", "--stage", "-z")
	keys, keysErr := c.tree.run(ctx, "config", "--local", "--list", "--name-only")
	errs := []error{entriesErr, keysErr, tree.RemoveAll(".git/modules")}
	for entry := range strings.SplitSeq(entries, "\x00") {
		if _, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			errs = append(errs, tree.RemoveAll(path), tree.MkdirAll(path, 0o750))
		}
	}
	for key := range strings.SplitSeq(keys, "\n") {
		if strings.HasPrefix(key, "submodule.") {
			_, err := c.tree.run(ctx, "config", "--local", "--unset-all", key)
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

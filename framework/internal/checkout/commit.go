package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// WorkingTree is the revision that means the checkout's files as they stand.
const WorkingTree = "."

const uncommitted = "uncommitted changes"

// Commit is one that can be built.
type Commit struct {
	ID, Subject string
	// Changes is set for a commit that only the cache has. It says what that adds to Base, which is the user's.
	Changes, Base string
}

// Short is enough of the ID to tell commits apart.
func (c Commit) Short() string { return c.ID[:12] }

// Revision is what to type for it.
func (c Commit) Revision() string {
	if strings.HasSuffix(c.Changes, uncommitted) {
		return WorkingTree
	}
	return cmp.Or(c.Base, c.ID)
}

func (c Commit) String() string {
	if c.Base != "" {
		return c.Changes + " on " + c.Base
	}
	return c.ID + " " + c.Subject
}

// log lists commits, oldest first.
func (g git) log(ctx context.Context, args ...string) (commits []Commit, err error) {
	text, err := g.run(ctx, append([]string{"rev-list", "--reverse", "--format=%H %s"}, append(args, "--")...)...)
	for line := range strings.SplitSeq(text, "\n") {
		// Each has a heading before it.
		if id, subject, _ := strings.Cut(line, " "); id != "commit" && id != "" {
			commits = append(commits, Commit{ID: id, Subject: subject})
		}
	}
	return commits, err
}

// Resolve takes any revision that git does, or WorkingTree. A branch that only a remote has goes by its plain name.
func (c *Checkout) Resolve(ctx context.Context, revision string) (Commit, error) {
	if revision = strings.TrimSpace(revision); revision == WorkingTree {
		return c.snapshot(ctx)
	}
	if commit, found := c.find(ctx, revision); found {
		return commit, nil
	}
	name := revision[:strings.IndexAny(revision+"~", "~^")]
	tip, err := c.Tip(ctx, name)
	if err != nil && !errors.Is(err, ErrNoBranch) {
		return Commit{}, err
	} else if err == nil {
		if commit, found := c.find(ctx, tip.ID+revision[len(name):]); found {
			return commit, nil
		}
	}
	if c.isShallow() {
		return Commit{}, fmt.Errorf("%s has no commit %q, and is a shallow clone: %s", c.Dir, revision, Deepen)
	}
	return Commit{}, fmt.Errorf("%s has no commit %q: check the name, or fetch it", c.Dir, revision)
}

func (c *Checkout) find(ctx context.Context, revision string) (_ Commit, found bool) {
	// In two steps, as a revision such as :/TEXT takes no suffix.
	id, err := c.user.run(ctx, "rev-parse", "--verify", "--end-of-options", revision)
	if err != nil || strings.HasPrefix(id, "^") {
		return Commit{}, false
	}
	commits, err := c.tree.log(ctx, "--max-count=1", id+"^{commit}")
	if err != nil {
		return Commit{}, false
	}
	return commits[0], true
}

// snapshot commits what git add --all would, through a copy of the index and into the cache's objects. The same files
// give the same commit.
func (c *Checkout) snapshot(ctx context.Context) (Commit, error) {
	commit, err := c.Resolve(ctx, "HEAD")
	if err != nil {
		return commit, err
	}
	err = c.inTree(ctx, func() error {
		own := filepath.Join(c.tree.dir, ".git")
		index := filepath.Join(own, "snapshot-index")
		if err := c.copyIndex(ctx, index); err != nil {
			return err
		}
		scratch := git{c.Dir, []string{
			"GIT_INDEX_FILE=" + index, "GIT_OBJECT_DIRECTORY=" + filepath.Join(own, "objects"),
		}}
		// The results of earlier runs are no change to the program.
		_, addErr := scratch.run(ctx, "add", "--all", "--", ":/")
		_, dropErr := scratch.run(ctx,
			"rm", "--quiet", "--cached", "--force", "-r", "--ignore-unmatch", "--", ":(top,glob)**/_artifacts/**")
		// All that still differs is inside a submodule.
		if edited, _ := scratch.run(ctx, "diff-files", "--name-only", "--ignore-submodules=untracked"); edited != "" {
			fmt.Fprintf(c.progress, "WARNING: the build lacks the uncommitted changes in the submodules %q\n",
				strings.Split(edited, "\n"))
		}
		files, treeErr := scratch.run(ctx, "write-tree")
		committed, headErr := scratch.run(ctx, "rev-parse", commit.ID+"^{tree}")
		if err := errors.Join(addErr, dropErr, treeErr, headErr); err != nil || files == committed {
			return err
		}
		id, err := scratch.commit(ctx, files, commit.ID, "Uncommitted changes")
		commit = Commit{ID: id, Changes: uncommitted, Base: commit.ID}
		return err
	})
	if err != nil {
		return Commit{}, fmt.Errorf("reading the working tree of %s: %w", c.Dir, err)
	}
	return commit, nil
}

// copyIndex keeps its time, by which git knows the files that may have changed within the same tick.
func (c *Checkout) copyIndex(ctx context.Context, to string) error {
	from, err := c.user.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index")
	if err != nil {
		return err
	}
	info, statErr := os.Stat(from)
	index, readErr := os.ReadFile(from)
	if err := errors.Join(statErr, readErr); err != nil {
		return err
	}
	return errors.Join(os.WriteFile(to, index, 0o600), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

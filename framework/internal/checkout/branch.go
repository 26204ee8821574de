package checkout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// ErrNoBranch is for a name that neither the checkout nor any of its remotes has.
var ErrNoBranch = errors.New("has no branch")

// Ref is a branch of the checkout, or of one of its remotes.
type Ref struct {
	// Name is without the remote's.
	Name, Remote, ID string
	CheckedOut       bool
}

// Refs returns the branches that have a name, the checkout's own first. The name may begin with a remote's.
func (c *Checkout) Refs(ctx context.Context, name string) (refs []Ref, err error) {
	text, err := c.user.run(ctx, "for-each-ref", "--format=%(objectname) %(refname) %(HEAD)", "refs/heads",
		"refs/remotes")
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		ref := Ref{ID: fields[0], Name: strings.TrimPrefix(fields[1], "refs/heads/"), CheckedOut: len(fields) > 2}
		if remote, isRemote := strings.CutPrefix(fields[1], "refs/remotes/"); isRemote {
			ref.Remote, ref.Name, _ = strings.Cut(remote, "/")
		}
		if ref.Name != "HEAD" && (name == ref.Name || ref.Remote != "" && name == ref.Remote+"/"+ref.Name) {
			refs = append(refs, ref)
		}
	}
	return refs, err
}

// Tip is the newest of a branch's refs, so that a stale local copy does not answer for a release. Of refs that have
// diverged, it is the checkout's own.
func (c *Checkout) Tip(ctx context.Context, name string) (Ref, error) {
	refs, err := c.Refs(ctx, name)
	if err != nil {
		return Ref{}, err
	} else if refs == nil {
		return Ref{}, fmt.Errorf("%s %w %q", c.Dir, ErrNoBranch, name)
	}
	for _, ref := range refs {
		lacks := func(other Ref) bool {
			ahead, err := c.Ahead(ctx, other.ID, ref.ID)
			return err != nil || ahead > 0
		}
		if !slices.ContainsFunc(refs, lacks) {
			return ref, nil
		}
	}
	if refs[0].Remote != "" {
		return Ref{}, fmt.Errorf("the remotes of %s disagree on %s: name one, as in %s/%[2]s", c.Dir, name,
			refs[0].Remote)
	}
	return refs[0], nil
}

// Ahead counts the commits that one has and another lacks.
func (c *Checkout) Ahead(ctx context.Context, one, other string) (int, error) {
	if one == other {
		return 0, nil
	}
	count, err := c.tree.run(ctx, "rev-list", "--count", one, "^"+other, "--")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// Fork is the last commit that two have in common.
func (c *Checkout) Fork(ctx context.Context, one, other string) (Commit, error) {
	id, err := c.tree.run(ctx, "merge-base", one, other)
	if err != nil {
		return Commit{}, fmt.Errorf("%s has no commit that %.12s and %.12s share", c.Dir, one, other)
	}
	return c.Resolve(ctx, id)
}

// DefaultRefs are those of the branches called main or master.
func (c *Checkout) DefaultRefs(ctx context.Context) ([]Ref, error) {
	main, mainErr := c.Refs(ctx, "main")
	master, masterErr := c.Refs(ctx, "master")
	return append(main, master...), errors.Join(mainErr, masterErr)
}

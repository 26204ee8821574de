package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// ErrConflict is for a revert that git cannot make by itself.
var ErrConflict = errors.New("conflicts")

// notCompiled matches tests, their data and documents, which may keep their conflicts.
var notCompiled = regexp.MustCompile(`_test\.go$|(^|/)testdata/|\.md$`)

// Revert returns a commit that undoes some of another's ancestors, given oldest first. It undoes all that a merge
// brought to its first parent.
func (c *Checkout) Revert(ctx context.Context, on Commit, commits []string) (Commit, error) {
	reverted := Commit{ID: on.ID, Base: cmp.Or(on.Base, on.ID), Changes: on.Changes}
	for _, commit := range slices.Backward(commits) {
		parent, err := c.Resolve(ctx, commit+"^")
		if err == nil {
			reverted.ID, err = c.undo(ctx, reverted.ID, commit, parent.ID)
		}
		if err != nil {
			return Commit{}, fmt.Errorf("reverting %.12s on %.12s: %w", commit, reverted.Base, err)
		}
		reverted.Changes = strings.TrimSuffix(
			fmt.Sprintf("a revert of %.12s and %s", commit, reverted.Changes),
			" and ",
		)
	}
	return reverted, nil
}

// undo merges the parent's files into the newer ones, with the commit as the base of both. That needs no work tree.
func (c *Checkout) undo(ctx context.Context, on, commit, parent string) (string, error) {
	ours, ourErr := c.tree.commit(ctx, on+"^{tree}", commit, "Ours")
	theirs, theirErr := c.tree.commit(ctx, parent+"^{tree}", commit, "Theirs")
	if err := errors.Join(ourErr, theirErr); err != nil {
		return "", c.explain(ctx, err, on, parent)
	}
	text, err := c.tree.run(ctx, "merge-tree", "--write-tree", "--name-only", "--no-messages", ours, theirs)
	lines := strings.Split(text, "\n")
	exit, _ := errors.AsType[*exec.ExitError](err)
	conflicts := exit != nil && exit.ExitCode() == 1 && len(lines) > 1
	files := slices.DeleteFunc(lines[1:], notCompiled.MatchString)
	switch {
	case err == nil || conflicts && len(files) == 0:
		return c.tree.commit(ctx, lines[0], on, "Revert "+commit)
	case conflicts:
		return "", fmt.Errorf("it %w in %s", ErrConflict, strings.Join(files[:min(len(files), 3)], ", "))
	case exit != nil && exit.ExitCode() == 129:
		return "", errors.New("this needs git 2.38 or later")
	}
	return "", c.explain(ctx, err, on, commit, parent)
}

// explain puts the remedy for a partial clone in the place of git's error, if that is the cause.
func (c *Checkout) explain(ctx context.Context, err error, commits ...string) error {
	for _, commit := range commits {
		if lacking := c.checkFiles(ctx, commit); lacking != nil {
			return lacking
		}
	}
	return err
}

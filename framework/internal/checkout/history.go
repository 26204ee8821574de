package checkout

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Route leads from one commit to another, both included, by steps between a commit and its first parent. So a pull
// request that lies on the way is one step, and each step is the work of one commit.
type Route struct {
	Commits []Commit
	// Turn is the index of the oldest. It is 0 unless the route starts on another branch or inside a pull request, and
	// so goes back before it goes forward.
	Turn int
	// Merge is the index of the commit that merged the start, or 0.
	Merge int
}

// Route finds the one between two commits.
func (c *Checkout) Route(ctx context.Context, from, to Commit) (Route, error) {
	back, backErr := c.tree.log(ctx, "--first-parent", from.ID)
	forth, forthErr := c.tree.log(ctx, "--first-parent", to.ID)
	ahead, aheadErr := c.Ahead(ctx, to.ID, from.ID)
	descendants, err := c.tree.log(ctx, "--ancestry-path", from.ID+".."+to.ID)
	shared := 0
	for shared < min(len(back), len(forth)) && back[shared].ID == forth[shared].ID {
		shared++
	}
	switch err := errors.Join(backErr, forthErr, aheadErr, err); {
	case err != nil:
		return Route{}, err
	case ahead == 0:
		return Route{}, fmt.Errorf("%s is not older than %s", from.Short(), to.Short())
	case shared == 0 && c.isShallow():
		return Route{}, fmt.Errorf("%s is a shallow clone, and lacks commits between %s and %s: %s", c.Dir,
			from.Short(), to.Short(), Deepen)
	case shared == 0:
		return Route{}, fmt.Errorf("%s and %s grew from different first commits", from.Short(), to.Short())
	}
	back, forth = back[shared-1:], forth[shared:]
	slices.Reverse(back)
	route := Route{Commits: slices.Concat(back, forth), Turn: len(back) - 1}
	if route.Turn > 0 {
		hasStart := func(commit Commit) bool { return slices.Contains(descendants, commit) }
		route.Merge = max(0, slices.IndexFunc(route.Commits, hasStart))
	}
	// A working tree knows more of itself than the log does.
	route.Commits[0], route.Commits[len(route.Commits)-1] = from, to
	return route, nil
}

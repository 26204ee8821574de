package checkout

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// git runs in a folder, with some variables of its own.
type git struct {
	dir string
	env []string
}

// repositoryVariables name a repository whatever the folder. A hook, or git rebase --exec, sets them to the user's.
var repositoryVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_IMPLICIT_WORK_TREE", "GIT_SHALLOW_FILE", "GIT_GRAFT_FILE",
}

func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(repositoryVariables, name)
	})
}

// run returns the output without its last line break.
func (g git) run(ctx context.Context, args ...string) (string, error) {
	// Each of these would run something of the user's, or write beside the user's index.
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false",
		"-c", "submodule.recurse=false",
		"-c", "protocol.allow=never", // A partial clone would fetch what it lacks.
	}, args...)...)
	var complaint bytes.Buffer
	cmd.Dir, cmd.Stderr = g.dir, &complaint
	// With optional locks, asking whether a submodule has changed writes its index.
	cmd.Env = slices.Concat(environment(), g.env, []string{"GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0"})
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return strings.TrimSuffix(string(output), "\n"), err
}

// commit gives the same ID for the same files and parent.
func (g git) commit(ctx context.Context, files, parent, message string) (string, error) {
	for _, role := range []string{"GIT_AUTHOR_", "GIT_COMMITTER_"} {
		g.env = append(slices.Clip(g.env), role+"NAME=repro", role+"EMAIL=", role+"DATE=@0 +0000")
	}
	return g.run(ctx, "commit-tree", "--no-gpg-sign", "-p", parent, "-m", message, files)
}

// all runs commands in order, up to the first that fails.
func (g git) all(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		if _, err := g.run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

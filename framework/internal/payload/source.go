package payload

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"

	"github.com/google/go-containerregistry/pkg/name"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// CommitLabel is where OpenShift's CI and its product builds name an image's source.
const CommitLabel = "io.openshift.build.commit.id"

var commitForm = regexp.MustCompile(`^[0-9a-f]{40}$`)

// Source returns what the lab reads of the checkout that an image was built from. The image is named by digest. It
// gives only the commit: the repository is the component's own.
func (s *Store) Source(ctx context.Context, c *component.Component, image string) (string, error) {
	pinned, err := name.NewDigest(image)
	if err != nil {
		return "", err
	}
	wanted := []string{"/go.mod"}
	for _, pattern := range c.Checkout.Patterns() {
		// Its neighbours come too, since a file may be a link to one.
		wanted = append(wanted, path.Join("/", path.Dir(pattern), "*.*"))
	}
	target := s.cached(pinned, fmt.Sprintf("source-%x", sha256.Sum256(fmt.Append(nil, wanted))), thisMachine)
	if paths.Exists(target) {
		return target, nil
	}
	commit, err := s.commitOf(ctx, pinned)
	if err != nil {
		return "", fmt.Errorf("%w: give its checkout with --source %s=DIR", err, c.Name)
	}
	_, _ = fmt.Fprintf(cmp.Or(s.Progress, io.Discard), "Fetching commit %s from %s\n", commit, c.Repository)
	err = s.keep(target, func(scratch string) error {
		if err := checkOut(ctx, scratch, "https://"+c.Repository, commit, wanted); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(scratch, content, commitFile), []byte(commit), 0o600)
	})
	if err != nil {
		return "", err
	}
	return target, nil
}

const commitFile = ".commit"

// CommitIn is the commit of a folder that Source has returned.
func CommitIn(source string) string {
	commit, _ := os.ReadFile(filepath.Join(source, commitFile)) // Without it, a result names no commit.
	return string(commit)
}

func (s *Store) commitOf(ctx context.Context, ref name.Digest) (string, error) {
	descriptor, err := s.describe(ctx, ref)
	if err != nil {
		return "", err
	}
	image, err := chooseImage(descriptor, thisMachine)
	if err != nil {
		return "", err
	}
	file, err := image.ConfigFile()
	if err != nil {
		return "", explainPull(ref, err)
	}
	commit := file.Config.Labels[CommitLabel]
	if !commitForm.MatchString(commit) {
		return "", fmt.Errorf("%s names no commit in its label %s", ref.Name(), CommitLabel)
	}
	return commit, nil
}

// checkOut downloads only the files that match a pattern: these repositories vendor their dependencies.
func checkOut(ctx context.Context, scratch, url, commit string, patterns []string) error {
	tree, records := filepath.Join(scratch, content), filepath.Join(scratch, "git")
	if err := os.Mkdir(tree, 0o750); err != nil {
		return err
	}
	for _, args := range [][]string{
		{"init", "--quiet", "--template="},
		{"remote", "add", "origin", url},
		{"fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit},
		append([]string{"sparse-checkout", "set", "--no-cone"}, patterns...),
		{"checkout", "--quiet", commit},
	} {
		git := exec.CommandContext(ctx, "git", args...)
		// A hook or a bisection that runs this program has set these to the user's own repository.
		git.Dir, git.Env = tree, append(os.Environ(), "GIT_DIR="+records, "GIT_WORK_TREE="+tree,
			"GIT_INDEX_FILE="+filepath.Join(records, "index"), "GIT_TERMINAL_PROMPT=0")
		if output, err := git.CombinedOutput(); err != nil {
			return fmt.Errorf("commit %s of %s: git %s: %w: %s", commit, url, args[0], err, bytes.TrimSpace(output))
		}
	}
	return nil
}

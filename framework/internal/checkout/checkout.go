// Package checkout builds the commits of a user's git checkout with the user's command. It only reads that checkout:
// all work is done in a separate repository in the cache, which borrows its objects.
package checkout

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/internal/atomicfile"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Checkout is a user's.
type Checkout struct {
	// Dir is the folder that the user named, which may lie below the top of the checkout.
	Dir string

	progress io.Writer
	// user is only ever asked. tree is the separate repository.
	user, tree git
	// records is the user's .git, and prefix leads from the top of the checkout to Dir.
	records, prefix, objectFormat string
	cache                         string
	ancestries                    map[string]*Ancestry
}

// Open checks that dir is in a git checkout, and readies the separate repository.
func Open(ctx context.Context, dir string, progress io.Writer) (*Checkout, error) {
	dir, err := paths.Resolve(dir, "")
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	c := &Checkout{Dir: dir, progress: progress, user: git{dir: dir}, ancestries: map[string]*Ancestry{}}
	facts, err := c.user.run(ctx,
		"rev-parse", "--show-prefix", "--show-object-format", "--path-format=absolute", "--git-common-dir")
	if err != nil {
		return nil, fmt.Errorf("%s is not a git checkout: %w", dir, err)
	}
	lines := strings.SplitN(facts, "\n", 3)
	if len(lines) != 3 || !filepath.IsAbs(lines[2]) {
		return nil, errors.New("building from a checkout needs git 2.31 or later")
	}
	c.prefix, c.objectFormat, c.records = lines[0], lines[1], lines[2]
	if c.cache, err = paths.Cache("checkouts", digest(c.records)); err != nil {
		return nil, err
	}
	c.tree.dir = filepath.Join(c.cache, "tree")
	return c, c.inTree(ctx, func() error { return nil })
}

// Holds reports whether the folder has a component's Go module, or has none itself and that module just below it.
func (c *Checkout) Holds(of *component.Component) bool {
	if of.Checkout.Module == "" {
		_, err := of.ReadSource(c.Dir)
		return err == nil
	}
	if module := component.ModuleOf(c.Dir); module != "" {
		return module == of.Checkout.Module
	}
	below, _ := os.ReadDir(c.Dir)
	return slices.ContainsFunc(below, func(entry fs.DirEntry) bool {
		return component.ModuleOf(filepath.Join(c.Dir, entry.Name())) == of.Checkout.Module
	})
}

func digest(texts ...string) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", texts)))
}

// inTree calls work with the separate repository to itself, and up to date with the user's.
func (c *Checkout) inTree(ctx context.Context, work func() error) error {
	if err := os.MkdirAll(c.tree.dir, 0o750); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.cache, "lock"))
	defer lock.Close()
	if taken, err := lock.TryLock(); err == nil && !taken {
		fmt.Fprintln(c.progress, "Waiting for another build of", c.Dir)
	}
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return err
	}
	if err := c.borrow(ctx); err != nil {
		return fmt.Errorf("preparing %s: %w", c.tree.dir, err)
	}
	return work()
}

func (c *Checkout) borrow(ctx context.Context) error {
	own := filepath.Join(c.tree.dir, ".git")
	// A git that was killed leaves its locks.
	var errs []error
	locks, _ := fs.Glob(os.DirFS(own), "*.lock")
	for _, name := range locks {
		errs = append(errs, os.RemoveAll(filepath.Join(own, name)))
	}
	_, err := c.tree.run(ctx, "init", "--quiet", "--template=", "--object-format="+c.objectFormat)
	// A build may ask git describe for its version.
	tags, tagsErr := c.user.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err := errors.Join(append(errs, err, tagsErr)...); err != nil {
		return err
	}
	files := map[string]string{
		"objects/info/alternates": filepath.Join(c.records, "objects") + "\n",
		"packed-refs":             strings.TrimPrefix(tags+"\n", "\n"),
	}
	if shallow, err := os.ReadFile(filepath.Join(c.records, "shallow")); err == nil {
		files["shallow"] = string(shallow)
	} else if err := os.RemoveAll(filepath.Join(own, "shallow")); err != nil {
		return err
	}
	// Questions about commits are asked without the lock, so no file may be seen half written.
	for name, text := range files {
		if err := atomicfile.Write(filepath.Join(own, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

package builds

import (
	"context"
	"crypto/rand"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
)

// Copies keeps programs and their sources as they were when a command first read them, so that a rebuild meanwhile
// changes no result. The zero value is ready, and a nil one copies nothing.
type Copies struct {
	dir  string
	held *flock.Flock
	// programs and sources are by component and the original's path.
	programs, sources map[[2]string]config.Build
}

// Close removes the copies.
func (c *Copies) Close() {
	if c.held != nil {
		_ = errors.Join(os.RemoveAll(c.dir), c.held.Close())
	}
}

// folder makes one for a copy.
func (c *Copies) folder() (string, error) {
	if c.held == nil {
		if err := c.open(); err != nil {
			return "", fmt.Errorf("making room for a copy of the build: %w", err)
		}
	}
	return os.MkdirTemp(c.dir, "")
}

// open also removes the copies of commands that were killed, which no longer hold their lock.
func (c *Copies) open() error {
	cache, err := os.UserCacheDir()
	all := filepath.Join(cache, "ocp-repro", "copies")
	if err != nil {
		return err
	} else if err := os.MkdirAll(all, 0o750); err != nil {
		return err
	}
	lockOf := func(dir string) *flock.Flock { return flock.New(dir, flock.SetFlag(os.O_RDONLY)) }
	turn := lockOf(all)
	defer turn.Close()
	if err := turn.Lock(); err != nil {
		return err
	}
	earlier, _ := os.ReadDir(all)
	for _, entry := range earlier {
		held := lockOf(filepath.Join(all, entry.Name()))
		if free, _ := held.TryLock(); free {
			_ = errors.Join(os.RemoveAll(held.Path()), held.Close())
		}
	}
	c.dir = filepath.Join(all, strings.ToLower(rand.Text()[:12]))
	if err := os.Mkdir(c.dir, 0o750); err != nil {
		return err
	}
	c.held, c.programs, c.sources = lockOf(c.dir), map[[2]string]config.Build{}, map[[2]string]config.Build{}
	return c.held.Lock()
}

// program leaves a script where it lies, since it may look for the real program beside itself.
func (c *Copies) program(ctx context.Context, store *payload.Store, build config.Build) (config.Build, error) {
	if c == nil {
		return build, nil
	}
	key, of := [2]string{build.Name, build.Path}, component.Find(build.Name)
	if earlier, made := c.programs[key]; made {
		return earlier, nil
	}
	dir, err := c.folder()
	if err != nil {
		return build, err
	}
	to := filepath.Join(dir, filepath.Base(build.Path))
	if of.Image.Marker != "" {
		err = os.CopyFS(to, os.DirFS(build.Path))
	} else if compiled, notCompiled := elf.Open(build.Path); notCompiled == nil {
		err = errors.Join(compiled.Close(), copyProgram(build.Path, to))
	} else {
		to = build.Path
	}
	if err != nil {
		return build, fmt.Errorf("copying %s: %w", build.Path, err)
	}
	copied, err := store.Resolve(ctx, of, to)
	if err == nil && copied.Digest != build.Digest {
		err = fmt.Errorf("%s changed while it was copied, or has a link that leads out of it", build.Path)
	}
	if copied.Source = build.Source; err == nil {
		c.programs[key] = copied
	}
	return copied, err
}

func copyProgram(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	copied, err := os.OpenFile(to, os.O_CREATE|os.O_WRONLY, 0o700)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, original)
	return errors.Join(err, copied.Close())
}

// source reads the original first, so that a complaint names the user's own folder.
func (c *Copies) source(build config.Build) (config.Build, error) {
	if c == nil {
		return withSourceDigest(build)
	}
	key := [2]string{build.Name, build.Checkout}
	if earlier, made := c.sources[key]; made {
		build.Checkout, build.CheckoutDigest = earlier.Checkout, earlier.CheckoutDigest
		return build, nil
	}
	build, err := withSourceDigest(build)
	if err != nil {
		return build, err
	}
	original := build
	if build.Checkout, err = c.folder(); err != nil {
		return build, err
	}
	if err := component.Find(build.Name).CopySource(original.Checkout, build.Checkout); err != nil {
		return build, err
	}
	if build, err = withSourceDigest(build); err == nil {
		c.sources[key] = build
	}
	return build, err
}

package builds

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	"github.com/ocp-repro/ocp-repro/internal/paths"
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
	all, err := paths.Cache("copies")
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

// program finds a build, and copies one that lies on this machine.
func (c *Copies) program(
	ctx context.Context, store *payload.Store, of *component.Component, location string,
) (config.Build, error) {
	if c == nil || !paths.Exists(location) {
		return store.Resolve(ctx, of, location)
	}
	key := [2]string{of.Name, location}
	if earlier, made := c.programs[key]; made {
		return earlier, nil
	}
	dir, err := c.folder()
	if err != nil {
		return config.Build{}, err
	}
	build, err := store.Copy(ctx, of, location, dir)
	if err == nil {
		c.programs[key] = build
	}
	return build, err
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

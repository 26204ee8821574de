// Package binaries finds the Kubernetes servers that the lab runs, and fetches them on first use.
package binaries

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// The programs of a Set.
const (
	APIServer         = "kube-apiserver"
	Scheduler         = "kube-scheduler"
	ControllerManager = "kube-controller-manager"
)

var programs = []string{APIServer, Scheduler, ControllerManager}

// pinned has one patch for each minor from 1.31 that both sources offer.
var pinned = []string{"1.31.4", "1.32.3", "1.33.4", "1.34.3"}

const oldestMinor = 31

// Set is a folder with the three programs.
type Set struct {
	Dir, Version string
	// Source says where they came from, without a path of this machine.
	Source string
}

// Path returns one program.
func (s Set) Path(program string) string { return filepath.Join(s.Dir, program) }

// Fetcher puts the programs of a version into dir.
type Fetcher func(ctx context.Context, version, dir string, progress io.Writer) error

// Store hands out sets.
type Store struct {
	// Own is the user's folder. When set, it serves every release and nothing is fetched.
	Own      string
	Cache    string
	Fetch    Fetcher
	Progress io.Writer
}

// NewStore uses the user's cache, and micromamba where there is one.
func NewStore(own string, progress io.Writer) (Store, error) {
	cache, err := paths.Cache()
	if err != nil && own == "" {
		return Store{}, err
	}
	store := Store{Own: own, Cache: cache, Fetch: Download(KubernetesReleases), Progress: progress}
	if _, err := exec.LookPath("micromamba"); err == nil {
		store.Fetch = FromCondaForge
	}
	return store, nil
}

// Get returns the set for Kubernetes 1.minor, or the nearest to be had.
func (s Store) Get(ctx context.Context, minor int) (Set, error) {
	if s.Own != "" {
		return Inspect(ctx, s.Own)
	}
	version := pinned[min(max(minor-oldestMinor, 0), len(pinned)-1)]
	set := Set{
		Dir:     filepath.Join(s.Cache, "kubernetes", version+"-"+runtime.GOARCH),
		Version: version,
		Source:  "upstream",
	}
	if complete(set.Dir) == nil {
		return set, nil
	}
	if err := s.fill(ctx, set); err != nil {
		return Set{}, fmt.Errorf("fetching Kubernetes %s: %w (to use your own, pass --kube-binaries DIR)", version, err)
	}
	return set, nil
}

// fill fetches beside the final folder and renames, so that nobody sees half a set.
func (s Store) fill(ctx context.Context, set Set) error {
	if err := os.MkdirAll(filepath.Dir(set.Dir), 0o755); err != nil {
		return err
	}
	lock := flock.New(set.Dir + ".lock")
	defer lock.Close()
	if free, _ := lock.TryLock(); !free {
		fmt.Fprintf(s.Progress, "Waiting for another run that is fetching Kubernetes %s.\n", set.Version)
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return err
		}
	}
	if complete(set.Dir) == nil {
		return nil
	}
	fmt.Fprintf(s.Progress, "Fetching Kubernetes %s into %s; this happens once.\n", set.Version, set.Dir)
	partial := set.Dir + ".partial"
	if err := errors.Join(os.RemoveAll(partial), os.RemoveAll(set.Dir), os.Mkdir(partial, 0o755)); err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := s.Fetch(ctx, set.Version, partial, s.Progress); err != nil {
		return err
	}
	if err := complete(partial); err != nil {
		return err
	}
	return os.Rename(partial, set.Dir)
}

func complete(dir string) error {
	for _, program := range programs {
		if _, err := exec.LookPath(filepath.Join(dir, program)); err != nil {
			return fmt.Errorf("%s has no executable %s", dir, program)
		}
	}
	return nil
}

// Inspect checks a folder of the user's, and asks its API server for its version.
func Inspect(ctx context.Context, dir string) (Set, error) {
	if err := complete(dir); err != nil {
		return Set{}, err
	}
	out, err := exec.CommandContext(ctx, filepath.Join(dir, APIServer), "--version").Output()
	if err != nil {
		return Set{}, fmt.Errorf("running %s --version: %w", filepath.Join(dir, APIServer), err)
	}
	return Set{
		Dir:     dir,
		Version: strings.TrimPrefix(strings.TrimSpace(string(out)), "Kubernetes v"),
		Source:  "--kube-binaries",
	}, nil
}

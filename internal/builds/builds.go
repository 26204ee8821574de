// Package builds turns --component and --release-image into programs on this machine, before anything starts.
package builds

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/payload"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// alsoRuns lists the components that a topology depends on, whichever one is at fault.
var alsoRuns = map[string][]string{"hive": {"cluster-autoscaler", "machine-config"}}

// Resolve returns cfg with the payload's version, and with the builds that the bugs need in the lab.
func Resolve(ctx context.Context, cfg config.Config, bugs []bug.Record, progress io.Writer) (config.Config, error) {
	if cfg.Target == config.TargetLive && len(cfg.Component) > 0 {
		return cfg, errors.New("component replaces a stand-in of the lab, and a live hub has none: use --release-image, or give it to repro lab up")
	}
	runsHere := cfg.Target == config.TargetLab && !cfg.DryRun
	// A hub pulls the payload itself, perhaps from a registry that this machine cannot reach.
	_, untagged := release.Parse(cfg.ReleaseImage)
	pull := cfg.ReleaseImage != "" && (runsHere || cfg.Release == nil && untagged != nil)
	if !pull && len(cfg.Component) == 0 {
		return cfg, nil
	}
	var fromPayload []string
	if pull && runsHere {
		fromPayload = slices.DeleteFunc(needed(bugs), func(name string) bool { return !payload.InPayload(name) || cfg.Component[name] != "" })
	}
	if runsHere && !cfg.NoIsolation && len(fromPayload)+len(cfg.Component) > 0 {
		if err := isolate.Check(ctx); err != nil {
			return cfg, err
		}
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return cfg, fmt.Errorf("finding a cache for images: %w", err)
	}
	store := &payload.Store{Dir: filepath.Join(cache, "ocp-repro", "images"), PullSecret: cfg.PullSecret, Progress: progress}
	if cfg, err = addNamed(ctx, store, cfg); err != nil || !pull {
		return cfg, err
	}
	return addPayload(ctx, store, cfg, fromPayload)
}

func needed(bugs []bug.Record) (names []string) {
	for _, record := range bugs {
		names = append(append(names, record.Component), alsoRuns[record.Topology]...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// addNamed also pins each component's image, so that the command that repeats a result gets the same build.
func addNamed(ctx context.Context, store *payload.Store, cfg config.Config) (config.Config, error) {
	named := cfg.Component
	cfg.Component, cfg.Builds = map[string]string{}, map[string]config.Build{}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if cfg.DryRun && payload.IsImage(named[name]) {
			continue
		}
		build, err := store.Resolve(ctx, name, named[name])
		if err != nil {
			return cfg, err
		}
		cfg.Component[name], cfg.Builds[name] = build.Source, build
	}
	return cfg, nil
}

func addPayload(ctx context.Context, store *payload.Store, cfg config.Config, components []string) (config.Config, error) {
	shipped, err := store.Release(ctx, cfg.ReleaseImage)
	if err != nil {
		return cfg, fmt.Errorf("releaseImage: %w", err)
	}
	actual, err := release.Parse(shipped.Version)
	if err != nil {
		return cfg, fmt.Errorf("releaseImage: %s: %w", cfg.ReleaseImage, err)
	}
	for _, text := range cfg.Release {
		if asked, err := release.Parse(text); err != nil {
			return cfg, fmt.Errorf("release: %w", err)
		} else if !asked.Version.Covers(actual.Version) {
			return cfg, fmt.Errorf("release %s was asked for, but %s is %s: leave --release out", asked.Version, cfg.ReleaseImage, actual.Version)
		}
	}
	cfg.Release, cfg.ReleaseImage = []string{actual.Version.String()}, shipped.Image
	for _, name := range components {
		if cfg.Builds[name], err = shipped.Component(ctx, name); err != nil {
			return cfg, err
		}
	}
	return cfg, nil
}

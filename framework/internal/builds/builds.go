// Package builds turns --component, --source and --release-image into programs on this machine, before anything
// starts.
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

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// Builds are real components, by name.
type Builds = map[string]config.Build

// Request says which builds a run needs.
type Request struct {
	config.Run
	PullSecret string
	Bugs       []bug.Record
	// Compiled are those that will come from a checkout, and need no fetching.
	Compiled Builds
	// Copies keeps the user's builds as they are now. Without it, they run where they lie.
	Copies *Copies
}

// Resolve returns the settings with the payload's version, and the builds that the bugs need in the lab.
func Resolve(ctx context.Context, req Request, progress io.Writer) (config.Run, Builds, error) {
	run, bugs := req.Run, req.Bugs
	if err := check(run); err != nil {
		return run, nil, err
	}
	run = withSubcommands(run, req)
	runsHere := run.Target == config.TargetLab && !run.DryRun
	// A hub pulls the payload itself, perhaps from a registry that this machine cannot reach.
	_, untagged := release.Parse(run.ReleaseImage)
	pull := run.ReleaseImage != "" && (runsHere || run.Release == nil && untagged != nil)
	if !pull && len(run.Component)+len(run.Source)+len(req.Compiled) == 0 && run.DebugComponent == "" {
		return run, nil, checkReal(run, bugs, nil)
	}
	var fromPayload []*component.Component
	if pull && runsHere {
		fromPayload = slices.DeleteFunc(component.All(), func(c *component.Component) bool {
			return c.Image.Tag == "" || run.Component[c.Name] != "" || req.Compiled[c.Name].Name != "" ||
				!needed(bugs, c)
		})
	}
	images, err := paths.Cache("images")
	if err != nil {
		return run, nil, err
	}
	store := &payload.Store{Dir: images, PullSecret: req.PullSecret, Progress: progress}
	r := resolver{run, Builds{}, req.Copies, store}
	group, ctx := errgroup.WithContext(ctx)
	if runsHere && !run.NoIsolation &&
		len(fromPayload)+len(run.Component)+len(req.Compiled)+len(run.DebugComponent) > 0 {
		group.Go(func() error { return isolate.Check(ctx) })
	}
	group.Go(func() (err error) {
		if err = r.addNamed(ctx); err == nil && pull {
			err = r.addPayload(ctx, fromPayload)
		}
		if err != nil {
			return err
		}
		return r.addCheckouts(ctx, bugs)
	})
	if err := group.Wait(); err != nil {
		return run, nil, err
	}
	maps.Copy(r.builds, req.Compiled)
	return r.Run, r.builds, checkReal(run, bugs, r.builds)
}

// withSubcommands gives a program's build and source to those of its subcommands that have none.
func withSubcommands(run config.Run, req Request) config.Run {
	for _, c := range component.All() {
		if c.PartOf == nil || run.Component[c.Name]+req.Compiled[c.Name].Name != "" || !needed(req.Bugs, c) {
			continue
		}
		program, source := run.Component[c.PartOf.Name], run.Source[c.PartOf.Name]
		if program != "" {
			run.Component = labels.Merge(run.Component, labels.Set{c.Name: program})
		}
		if source != "" && program+run.ReleaseImage != "" {
			run.Source = labels.Merge(labels.Set{c.Name: source}, run.Source)
			if program == "" && !needed(req.Bugs, c.PartOf) { // The payload then gives only the subcommand.
				delete(run.Source, c.PartOf.Name)
			}
		}
	}
	return run
}

func check(run config.Run) error {
	if run.Target == config.TargetLive && len(run.Component)+len(run.Source) > 0 {
		return errors.New("component replaces a stand-in of the lab, and a live hub has none: " +
			"use --release-image, or give it to " + self.Name + " lab up")
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(run.Component)), slices.Sorted(maps.Keys(run.Source))) {
		if _, err := component.Get(name); err != nil {
			return err
		}
	}
	return nil
}

// checkReal is the setting requireReal.
func checkReal(run config.Run, bugs []bug.Record, builds Builds) error {
	if !run.RequireReal || run.Target != config.TargetLab || run.DryRun {
		return nil
	}
	var errs []error
	for _, c := range component.All() {
		switch build, isReal := builds[c.Name]; {
		case !needed(bugs, c):
		case !isReal:
			errs = append(errs, fmt.Errorf("requireReal: %s has no build: add --component %[1]s=PATH", c.Name))
		case build.Checkout == "" && c.Checkout.CRDs != nil:
			errs = append(errs,
				fmt.Errorf("requireReal: %s has no CRDs: add --source %[1]s=DIR, or --fetch-sources", c.Name))
		}
	}
	return errors.Join(errs...)
}

// needed is true of a component at fault, and of the others that run for the same guests.
func needed(bugs []bug.Record, c *component.Component) bool {
	return slices.ContainsFunc(bugs, func(record bug.Record) bool {
		return c.RunsIn(record.Topology) && (c.Name == record.Component || c.Guests == record.Topology)
	})
}

// takesOver is true of a component whose build, if there is one, replaces a stand-in beside the one at fault.
func takesOver(bugs []bug.Record, c *component.Component) bool {
	return slices.ContainsFunc(bugs, func(record bug.Record) bool { return slices.Contains(c.AlsoIn, record.Topology) })
}

type resolver struct {
	config.Run
	builds Builds
	copies *Copies
	store  *payload.Store
}

// addNamed also pins each component's image, so that the command that repeats a result gets the same build.
func (r *resolver) addNamed(ctx context.Context) error {
	named, copies := r.Component, r.copies
	if r.Component = map[string]string{}; r.DryRun {
		copies = nil
	}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		if r.DryRun && payload.IsImage(named[name]) {
			continue
		}
		build, err := copies.program(ctx, r.store, component.Find(name), named[name])
		if err != nil {
			return err
		}
		r.Component[name], r.builds[name] = build.Source, build
	}
	return nil
}

func (r *resolver) addPayload(ctx context.Context, components []*component.Component) error {
	shipped, err := r.store.Release(ctx, r.ReleaseImage)
	if err != nil {
		return fmt.Errorf("releaseImage: %w", err)
	}
	actual, err := release.Parse(shipped.Version)
	if err != nil {
		return fmt.Errorf("releaseImage: %s: %w", r.ReleaseImage, err)
	}
	for _, text := range r.Release {
		if asked, err := release.Parse(text); err != nil {
			return fmt.Errorf("release: %w", err)
		} else if !asked.Version.Covers(actual.Version) {
			return fmt.Errorf("release %s was asked for, but %s is %s: leave --release out",
				asked.Version, r.ReleaseImage, actual.Version)
		}
	}
	r.Release, r.ReleaseImage = []string{actual.Version.String()}, shipped.Image
	for _, c := range components {
		if r.builds[c.Name], err = shipped.Component(ctx, c); err != nil {
			return err
		}
	}
	return nil
}

// addCheckouts finds and checks each build's.
func (r *resolver) addCheckouts(ctx context.Context, bugs []bug.Record) (err error) {
	if name := r.DebugComponent; name != "" { // The user starts it, so only its source is needed.
		c, err := component.Get(name)
		if err != nil {
			return fmt.Errorf("debugComponent: %w", err)
		}
		if given := r.builds[name].Source; r.Source[name] == "" && filepath.IsAbs(given) {
			r.Source = labels.Merge(r.Source, labels.Set{name: c.FindCheckout(given)})
		}
		if r.builds[name] = (config.Build{Name: name, Source: "started by the user"}); r.Source[name] == "" &&
			c.Checkout.CRDs != nil {
			return fmt.Errorf("debugComponent: the lab needs the CRDs of %s: add --source %[1]s=DIR", name)
		}
	}
	for name := range r.Source {
		if _, isReal := r.builds[name]; !isReal && !r.DryRun {
			return fmt.Errorf("source: %s has no build: add --component %[1]s=PATH", name)
		}
	}
	for name, build := range r.builds {
		c := component.Find(name)
		switch build.Checkout = r.Source[name]; {
		case build.Checkout != "" || name == r.DebugComponent:
		case filepath.IsAbs(build.Source):
			build.Checkout = c.FindCheckout(build.Source)
		case c.Image.Checkout != "":
			if build.Checkout, err = r.store.Folder(ctx, build.Source, c.Image.Checkout); err != nil {
				return fmt.Errorf("the CRDs of %s: %w", name, err)
			}
		case r.FetchSources && c.Checkout.CRDs != nil && (needed(bugs, c) || takesOver(bugs, c)):
			if build.Checkout, err = r.store.Source(ctx, c, build.Source); err != nil {
				return fmt.Errorf("the CRDs of %s: %w", name, err)
			}
			build.Commit = payload.CommitIn(build.Checkout)
		}
		if build.Checkout == "" {
			continue
		}
		if r.builds[name], err = r.copies.source(build); err != nil {
			return fmt.Errorf("source %s: %w", name, err)
		}
	}
	return nil
}

// Inspect checks a build that has been compiled, and adds its digests.
func Inspect(ctx context.Context, build config.Build) (config.Build, error) {
	found, err := new(payload.Store).Resolve(ctx, component.Find(build.Name), build.Path)
	build.WrapperDigest, build.Wrapped = found.WrapperDigest, found.Wrapped
	if build.Digest, build.Modified = found.Digest, found.Modified; err != nil || build.Checkout == "" {
		return build, err
	}
	return withSourceDigest(build)
}

// withSourceDigest also refuses a source that does not parse. Large CRDs make that slow, so an empty file in the cache
// notes each content that has passed.
func withSourceDigest(build config.Build) (_ config.Build, err error) {
	of := component.Find(build.Name)
	if build.CheckoutDigest, err = of.SourceDigest(build.Checkout); err != nil {
		return build, err
	}
	passed, err := paths.Cache("sources", build.Name, build.CheckoutDigest)
	if err != nil || paths.Exists(passed) {
		return build, err
	}
	source, err := of.ReadSource(build.Checkout)
	if err == nil && source.Digest == build.CheckoutDigest {
		_ = errors.Join(
			os.MkdirAll(filepath.Dir(passed), 0o750),
			os.WriteFile(passed, nil, 0o600),
		) // It only saves time.
	}
	return build, err
}

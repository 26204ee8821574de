package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

var namesComponent = regexp.MustCompile(`^[\w\s-]+=`)

// side is one build of a comparison, as the user named it, and what it has shown.
type side struct {
	verification.Side
	// build is nil if the results are an earlier run's.
	build *engine.Build
	// failure says why it could not be compiled.
	failure    error
	leftBehind []string
	// paths are those of this machine in its name.
	paths []string
}

// side reads a BUILD or, given a checkout, a revision. It neither fetches nor builds.
func (c comparison) side(ctx context.Context, name string) (*side, error) {
	if c.source != nil {
		revision, err := c.source.At(ctx, name)
		if err != nil {
			return nil, err
		}
		return sideAt(revision), nil
	}
	s := &side{build: &engine.Build{}}
	s.Build = strings.TrimSpace(name)
	path, err := paths.Resolve(s.Build, "")
	if err != nil {
		return nil, err
	}
	_, noVersion := release.ParseVersion(s.Build)
	switch {
	case s.Build == "":
		return nil, errors.New("name a build: a program, NAME=PATH, a release image or a results.json")
	case paths.Exists(path) && c.isBuild(path):
		s.Build, s.build.Components = path, map[string]string{c.record.Component: path}
	case paths.Exists(path):
		s.Build, s.build = path, nil
		return s, s.readEarlier(path, c)
	case namesComponent.MatchString(s.Build):
		if s.build.Components, err = config.ParseComponents([]string{s.Build}, ""); err != nil {
			return nil, err
		}
		var named []string
		for _, name := range slices.Sorted(maps.Keys(s.build.Components)) {
			named = append(named, name+"="+s.build.Components[name])
		}
		s.Build = strings.Join(named, ",")
	case payload.IsImage(s.Build):
		s.build.ReleaseImage = s.Build
	case noVersion == nil:
		s.build.Release = s.Build
	default:
		return nil, fmt.Errorf("%q is not a path that exists, NAME=PATH, a release image or a version; "+
			"a revision needs --repo and --build", s.Build)
	}
	s.paths = slices.Collect(maps.Values(s.build.Components))
	return s, nil
}

func sideAt(revision *engine.Revision) *side {
	s := &side{build: &engine.Build{Revision: revision}, paths: []string{revision.Checkout.Dir}}
	s.Build = revision.Commit.String()
	return s
}

// isBuild tells a program, or the folder of a component that is one, from results.
func (c comparison) isBuild(path string) bool {
	faulty := component.Find(c.record.Component)
	info, err := os.Stat(path)
	switch {
	case faulty == nil || err != nil:
		return false
	case info.IsDir():
		return faulty.Image.Marker != "" && !paths.Exists(filepath.Join(path, report.ResultsFile))
	}
	// Some file systems make every file executable.
	return info.Mode()&0o111 != 0 && !strings.EqualFold(filepath.Ext(path), ".json")
}

// word is what to type for the build.
func (s *side) word() string {
	if s.build != nil && s.build.Revision != nil {
		return s.build.Revision.Commit.Revision()
	}
	return shell.Word(s.Build)
}

// readEarlier takes a results.json, or the folder of the run that wrote it.
func (s *side) readEarlier(path string, c comparison) error {
	if inside := filepath.Join(path, report.ResultsFile); paths.Exists(inside) {
		s.paths, path = []string{path}, inside
	} else {
		s.paths = []string{filepath.Dir(path)} // The folder says which run it was.
	}
	run, err := report.Read(path)
	if err != nil {
		return fmt.Errorf("%w; if this is a build, make it executable or write NAME=PATH", err)
	}
	s.Results, s.Dir = run.Results, filepath.Dir(path)
	if s.Side = s.Only(c.record.Name, c.caseName); len(s.Results) == 0 {
		return fmt.Errorf("%s has no result for %s", path, verdict.SpecName(c.record.Name, c.caseName))
	}
	return nil
}

// in gives the side a folder, and says what it is to show.
func (s *side) in(folder string, expect verdict.Mode) *side {
	if s.build != nil {
		s.build.Folder, s.build.Expect = folder, expect
	}
	return s
}

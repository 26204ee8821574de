package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/internal/launch"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/payload"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/verification"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

var namesComponent = regexp.MustCompile(`^[\w\s-]+=`)

var errInterrupted = errors.New("interrupted")

// side is one build of a comparison.
type side struct {
	verification.Side
	name string
	// commit is set for a build from a checkout.
	commit *checkout.Commit
	cfg    config.Config
	// plan has no jobs if the results are an earlier run's.
	plan       spec.Plan
	leftBehind []string
	// paths are those of this machine in Build.
	paths []string
}

// side reads a BUILD or, given a checkout, a revision. It neither fetches nor builds.
func (c comparison) side(ctx context.Context, name, build string) (*side, error) {
	if c.checkout != nil {
		commit, err := c.checkout.Resolve(ctx, build)
		return c.sideAt(name, commit), err
	}
	s := &side{name: name, cfg: c.cfg}
	s.Build = strings.TrimSpace(build)
	path, err := paths.Resolve(s.Build, "")
	if err != nil {
		return nil, err
	}
	_, noVersion := release.ParseVersion(s.Build)
	switch {
	case s.Build == "":
		return nil, errors.New("name a build: a program, NAME=PATH, a release image or a results.json")
	case paths.Exists(path):
		s.Build = path
		if c.isBuild(path) {
			s.use(map[string]string{c.record.Component: path})
			return s, nil
		}
		return s, s.readEarlier(path, c)
	case namesComponent.MatchString(s.Build):
		own, err := config.ParseComponents([]string{s.Build}, "")
		if err != nil {
			return nil, err
		}
		var named []string
		for _, name := range slices.Sorted(maps.Keys(own)) {
			named = append(named, name+"="+own[name])
		}
		s.Build = strings.Join(named, ",")
		s.use(own)
	case payload.IsImage(s.Build):
		s.cfg.ReleaseImage = s.Build
	case noVersion == nil:
		s.cfg.Release, s.cfg.ReleaseImage = []string{s.Build}, ""
	default:
		return nil, fmt.Errorf("%q is not a path that exists, NAME=PATH, a release image or a version; "+
			"a revision needs --repo and --build", s.Build)
	}
	return s, nil
}

func (c comparison) sideAt(name string, commit checkout.Commit) *side {
	s := &side{name: name, commit: &commit, cfg: c.cfg, paths: []string{c.checkout.Dir}}
	s.Build = commit.String()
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

func (s *side) use(components map[string]string) {
	s.cfg.Component = labels.Merge(s.cfg.Component, components)
}

// word is what to type for the build.
func (s *side) word() string {
	if s.commit != nil {
		return s.commit.Revision()
	}
	return spec.ShellWord(s.Build)
}

// prepare builds or fetches it, and plans its runs.
func (s *side) prepare(ctx context.Context, c comparison, progress io.Writer) (err error) {
	if s.Results != nil {
		return nil
	}
	if s.commit != nil {
		program, err := c.checkout.Build(ctx, *s.commit)
		if err != nil {
			return err
		}
		s.use(map[string]string{c.record.Component: program})
	}
	cfg := s.cfg
	cfg.Focus, cfg.Expect = "^"+verdict.SpecName(c.record.Name, c.caseName)+"$", string(verdict.ExpectFixed)
	cfg.RunID, cfg.Artifacts = cfg.RunID+"-"+s.name, filepath.Join(cfg.Artifacts, s.name)
	s.paths = slices.AppendSeq(slices.AppendSeq(s.paths, maps.Values(cfg.Component)), maps.Values(cfg.Source))
	s.plan, err = launch.Prepare(ctx, cfg, nil, progress)
	return err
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
	s.Results = run.Results
	if s.Side = s.Only(c.record.Name, c.caseName); len(s.Results) == 0 {
		return fmt.Errorf("%s has no result for %s", path, verdict.SpecName(c.record.Name, c.caseName))
	}
	return nil
}

// run adds a plan's results to the side's.
func (s *side) run(ctx context.Context, plan spec.Plan, title string, progress io.Writer) error {
	fmt.Fprintf(progress, "\n== %s: %s\n", title, report.Printable(s.Build))
	if err := plan.Enlist(); err != nil {
		return err
	}
	supervisor.Run(ctx, plan, progress)
	plan.Finish(progress)
	run, err := report.Read(filepath.Join(s.plan.Config.Artifacts, report.ResultsFile))
	if s.Results, s.leftBehind = run.Results, run.LeftBehind; ctx.Err() != nil {
		return errInterrupted
	}
	return err
}

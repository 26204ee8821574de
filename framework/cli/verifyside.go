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

	"github.com/ocp-repro/ocp-repro/framework/config"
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

// side is one build of a verification.
type side struct {
	verification.Side
	name string
	// plan has no jobs if the results are an earlier run's.
	plan       spec.Plan
	leftBehind []string
	// paths are those of this machine in Build.
	paths []string
}

func (s *side) prepare(ctx context.Context, v verifier, progress io.Writer) (err error) {
	cfg := v.cfg
	s.Build = strings.TrimSpace(s.Build)
	path, err := paths.Resolve(s.Build, "")
	if err != nil {
		return err
	}
	_, missing := os.Stat(path)
	_, noVersion := release.ParseVersion(s.Build)
	switch {
	case s.Build == "":
		return errors.New("name a build: NAME=PATH, a release image or a results.json")
	case missing == nil:
		s.Build, s.paths = path, []string{path}
		return s.readEarlier(path, v)
	case namesComponent.MatchString(s.Build):
		own, err := config.ParseComponents([]string{s.Build}, "")
		if err != nil {
			return err
		}
		var named []string
		for _, name := range slices.Sorted(maps.Keys(own)) {
			named = append(named, name+"="+own[name])
		}
		s.Build = strings.Join(named, ",")
		cfg.Component = map[string]string{}
		maps.Copy(cfg.Component, v.cfg.Component)
		maps.Copy(cfg.Component, own)
	case payload.IsImage(s.Build):
		cfg.ReleaseImage = s.Build
	case noVersion == nil:
		cfg.Release, cfg.ReleaseImage = []string{s.Build}, ""
	default:
		return fmt.Errorf("%q is not NAME=PATH, a release image, a version, or a results.json that exists", s.Build)
	}
	cfg.Focus, cfg.Expect = "^"+verdict.SpecName(v.record.Name, v.caseName)+"$", string(verdict.ExpectFixed)
	cfg.RunID, cfg.Artifacts = cfg.RunID+"-"+s.name, filepath.Join(cfg.Artifacts, s.name)
	s.paths = slices.AppendSeq(slices.Collect(maps.Values(cfg.Component)), maps.Values(cfg.Source))
	s.plan, err = launch.Prepare(ctx, cfg, nil, progress)
	return err
}

// readEarlier takes a results.json, or the folder of the run that wrote it.
func (s *side) readEarlier(path string, v verifier) error {
	if inside := filepath.Join(path, report.ResultsFile); paths.Exists(inside) {
		path = inside
	} else {
		s.paths = []string{filepath.Dir(path)} // The folder says which run it was.
	}
	run, err := report.Read(path)
	if err != nil {
		return fmt.Errorf("%w; if this is a build and not a %s, write NAME=PATH", err, report.ResultsFile)
	}
	s.Results = run.Results
	if s.Side = s.Only(v.record.Name, v.caseName); len(s.Results) == 0 {
		return fmt.Errorf("%s has no result for %s", path, verdict.SpecName(v.record.Name, v.caseName))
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
	if ctx.Err() != nil {
		return errors.New("interrupted: nothing was verified")
	}
	run, err := report.Read(filepath.Join(s.plan.Config.Artifacts, report.ResultsFile))
	s.Results, s.leftBehind = run.Results, run.LeftBehind
	return err
}

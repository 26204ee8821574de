package spec

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// versions are those of the component at fault, most exact first.
func (s *session) versions() []release.Version {
	_, isReal := s.batch.Config.Builds[s.reproducer.Component]
	isReal = isReal && !rehearses(s.batch.Config, s.reproducer.Record) ||
		s.lab != nil && slices.Contains(s.lab.Offered, s.reproducer.Component)
	versions := s.batch.versions(s.job, isReal, cmp.Or(s.mce, s.batch.givenMCE()))
	if s.topology == nil || versions == nil || s.reproducer.ShipsWith != bug.Payload {
		return versions
	}
	installed := s.topology.Installed().Version
	switch {
	case installed.IsZero():
		return versions
	case !s.job.Release.Version.Covers(installed): // What was asked for speaks only for a cluster that is that.
		return []release.Version{installed}
	}
	return append([]release.Version{installed}, versions...)
}

func (s *session) placement(caseName string) verdict.Placement {
	return s.batch.placement(s.job, caseName, s.versions())
}

// place holds a finished case against its record, and says which build it speaks of.
func (s *session) place(result *verdict.Result) {
	versions, placement := s.versions(), s.placement(result.Case)
	if i := slices.Index(result.Components, result.Faulty()); i >= 0 && versions != nil && result.Build == "" {
		result.Components[i].Version = versions[0].String()
	}
	if placement.Expectation == verdict.Unaffected && placement.Why != "" && s.lacksFeature(*result) {
		result.Finding, result.Stage = verdict.Finding{Verdict: verdict.Skipped, Reason: fmt.Sprintf(
			"the case does not apply to this build: %s. It stopped at stage %s: %s", placement.Why, result.Stage,
			result.Reason)}, ""
	}
	result.Hold(verdict.Mode(s.batch.Config.Expect), placement)
	result.Column = s.batch.column(s.job, *result, versions)
}

// lacksFeature reports a case that never came to its symptom, though the lab and the component were well.
func (s *session) lacksFeature(result verdict.Result) bool {
	well := s.lab != nil && len(s.lab.Failures) == 0 && !s.labGone && !s.interrupted && !s.unresponsive
	early := result.Stage == verdict.Precondition || result.Stage == verdict.Trigger
	return well && result.Verdict == verdict.Inconclusive && !result.Crashed &&
		(s.refused || early && neverCame.MatchString(result.Reason))
}

// neverCame is how a wait of ours or Gomega's runs out, and how a matcher misses a field. Gomega gives only text.
var neverCame = regexp.MustCompile(`(?i)^timed out after|could not find field`)

func (b Batch) givenMCE() release.Version {
	mce, _ := release.ParseVersion(b.Config.MCE) // Releases has checked it.
	return mce
}

// versions are those of the component at fault. A real build has none unless somebody gave it one.
func (b Batch) versions(job Job, isReal bool, mce release.Version) []release.Version {
	cfg, record := b.Config, Find(job.Bug).Record
	version, given := job.Release.Version, cfg.Release != nil
	switch {
	case record.ShipsWith == bug.MCE:
		version, given = mce, cfg.MCE != ""
	case cfg.ReleaseImage != "": // A payload's version does not speak for a build that replaces its own.
		given = cfg.Component[record.Component] == "" && b.Label.Build == ""
	}
	if isReal && !given || version.IsZero() {
		return nil
	}
	return []release.Version{version}
}

func (b Batch) placement(job Job, caseName string, versions []release.Version) verdict.Placement {
	if placement, placed := job.Placed[caseName]; placed {
		return placement
	}
	record, build := Find(job.Bug).Record, bug.Build{Versions: versions}
	if c := component.Find(record.Component); c != nil && versions != nil {
		branch, _ := c.BranchShipping(versions[0])
		build.Branch = branch.Name
	}
	return record.Place(caseName, build)
}

// column files a result under the stream of the build that ran, or else under the build itself. It is empty where the
// release says that.
func (b Batch) column(job Job, result verdict.Result, versions []release.Version) string {
	var name string
	switch faulty := result.Faulty(); {
	case b.Label.Column != "":
		return b.Label.Column
	case result.Rehearsal || faulty.Name == "" && versions == nil:
		return ""
	case versions == nil:
		name = fmt.Sprintf("%s %.8s", faulty.Name, strings.TrimPrefix(faulty.Digest, "sha256:"))
	case Find(job.Bug).ShipsWith == bug.Payload:
		return ""
	default:
		stream, known := facts.StreamOfMCE(versions[0])
		if name = "MCE " + versions[0].Stream().String(); known && b.Config.Release == nil && result.Lab {
			return stream.String()
		} else if known && stream == job.Release.Version.Stream() {
			return ""
		}
	}
	if b.Config.Release != nil || !result.Lab {
		name += " on " + job.Release.Version.Stream().String()
	}
	return name
}

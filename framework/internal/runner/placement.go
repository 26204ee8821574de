package runner

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// versions are those of the component at fault, most exact first.
func (s *session) versions() []release.Version {
	_, isReal := s.batch.Config.Builds[s.reproducer.Component]
	isReal = isReal && !schedule.IsRehearsal(s.batch.Config, s.reproducer.Record) ||
		s.lab != nil && slices.Contains(s.lab.Offered, s.reproducer.Component)
	versions := s.batch.Versions(s.job, isReal, cmp.Or(s.mce, s.batch.GivenMCE()))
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

func (s *session) Placement(caseName string) verdict.Placement {
	return s.batch.Placement(s.job, caseName, s.versions())
}

// place holds a finished case against its record, and says which build it speaks of.
func (s *session) place(result *verdict.Result) {
	versions, placement := s.versions(), s.Placement(result.Case)
	if i := slices.Index(result.Components, result.Faulty()); i >= 0 && versions != nil && result.Build == "" {
		result.Components[i].Version = versions[0].String()
	}
	if placement.Expectation == verdict.Unaffected && placement.Why != "" && s.lacksFeature(*result) {
		result.Finding, result.Stage = verdict.Finding{Verdict: verdict.Skipped, Reason: fmt.Sprintf(
			"the case does not apply to this build: %s. It stopped at stage %s: %s", placement.Why, result.Stage,
			result.Reason)}, ""
	}
	result.Hold(verdict.Mode(s.batch.Config.Expect), placement)
	result.Column = s.batch.Column(s.job, *result, versions)
}

// lacksFeature reports a case that never came to its symptom, though the lab and the component were well.
func (s *session) lacksFeature(result verdict.Result) bool {
	early := result.Stage == verdict.Precondition || result.Stage == verdict.Trigger
	// Gomega gives only the text of a step's error.
	refused := s.refused || early && strings.Contains(result.Reason, `: unknown field "`)
	return refused && s.wasWell(result) || early && result.Stalled
}

// stalled reports a case that waited in vain for a component that answered its probe.
func (s *session) stalled(result verdict.Result) bool {
	return s.built && s.wasWell(result) && neverCame.MatchString(result.Reason)
}

// wasWell reports an inconclusive case in which neither the lab nor the component failed.
func (s *session) wasWell(result verdict.Result) bool {
	return s.lab != nil && len(s.lab.Failures) == 0 && !s.labGone && !s.interrupted && !s.unresponsive &&
		result.Verdict == verdict.Inconclusive && !result.Crashed
}

// neverCame is how a wait of ours or Gomega's runs out, and how a matcher misses a field. Gomega gives only text.
var neverCame = regexp.MustCompile(`(?i)^timed out after|could not find field`)

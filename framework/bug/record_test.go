package bug_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const record = `
name: example
title: An example
topology: hive
reported: 4.21.0
decides: report
cases:
  - name: report
    affected:
      - {version: 4.21.0, source: s}
      - {version: 4.22.0-0.nightly-2026-01-06-000000, source: s}
      - {version: 4.22.0-0.nightly-2026-03-09-000000, source: s}
    fixed:
      - {version: "4.19", source: s}
      - {version: "4.21", source: s}
      - {version: 4.22.0-0.nightly-2026-03-12-000000, source: s}
      - {version: 4.22.0, source: s}
  - name: workaround
`

func TestExpectation(t *testing.T) {
	parsed, err := bug.Parse([]byte(record))
	NewWithT(t).Expect(err).To(Succeed())
	for version, want := range map[string]verdict.Expectation{
		"4.18.5": verdict.UnknownVersion, "4.19.2": verdict.Fixed, "4.20.13": verdict.Fixed,
		"4.21.0": verdict.Affected, "4.21.3": verdict.UnknownVersion, "4.21": verdict.Fixed,
		"4.22.0-0.nightly-2025-12-01-000000": verdict.UnknownVersion, "4.22.0-0.nightly-2026-01-31-082403": verdict.Affected,
		"4.22.0-0.nightly-2026-03-10-000000": verdict.UnknownVersion, "4.22.0-0.nightly-2026-06-01-000000": verdict.Fixed,
		"4.22.4": verdict.Fixed, "5.0.0-rc.7": verdict.Fixed,
	} {
		if got := parsed.Expectation("report", release.MustParseVersion(version)); got != want {
			t.Errorf("%s is %s, want %s", version, got, want)
		}
	}
	NewWithT(t).Expect(parsed.Expectation(bug.Workaround, release.MustParseVersion("4.21.0"))).To(Equal(verdict.Fixed))
}

func TestParseRefusesAFaultyRecord(t *testing.T) {
	for cause, edit := range map[string][2]string{
		"field titel not found": {"title", "titel"}, "not a case": {"decides: report", "decides: other"},
		"lists 4.21 twice": {"{version: 4.21.0,", `{version: "4.21",`}, "a version and a source": {", source: s", ""},
	} {
		_, err := bug.Parse([]byte(strings.Replace(record, edit[0], edit[1], 1)))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

func TestOutcomeFollowsTheMode(t *testing.T) {
	for _, c := range []struct {
		verdict      verdict.Verdict
		record       verdict.Expectation
		known, fixed verdict.Outcome
	}{
		{verdict.Reproduced, verdict.Affected, verdict.AsExpected, verdict.NotFixed},
		{verdict.Reproduced, verdict.UnknownVersion, verdict.AsExpected, verdict.NotFixed},
		{verdict.Reproduced, verdict.Fixed, verdict.Regression, verdict.Regression},
		{verdict.NotReproduced, verdict.Affected, verdict.ApparentlyFixed, verdict.AsExpected},
		{verdict.NotReproduced, verdict.UnknownVersion, verdict.AsExpected, verdict.AsExpected},
		{verdict.Inconclusive, verdict.Affected, verdict.Infrastructure, verdict.Infrastructure},
		{verdict.Skipped, verdict.Fixed, verdict.NotRun, verdict.NotRun},
	} {
		if known, fixed := verdict.ExpectKnown.Outcome(c.verdict, c.record), verdict.ExpectFixed.Outcome(c.verdict, c.record); known != c.known || fixed != c.fixed {
			t.Errorf("%+v: got %s and %s", c, known, fixed)
		}
	}
}

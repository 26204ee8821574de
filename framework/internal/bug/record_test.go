package bug_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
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
		"4.22.0-0.nightly-2025-12-01-000000": verdict.UnknownVersion,
		"4.22.0-0.nightly-2026-01-31-082403": verdict.Affected,
		"4.22.0-0.nightly-2026-03-10-000000": verdict.UnknownVersion,
		"4.22.0-0.nightly-2026-06-01-000000": verdict.Fixed,
		"4.22.4":                             verdict.Fixed, "5.0.0-rc.7": verdict.Fixed,
	} {
		if got := parsed.Expectation("report", release.MustParseVersion(version)); got != want {
			t.Errorf("%s is %s, want %s", version, got, want)
		}
	}
	NewWithT(t).Expect(parsed.Expectation(bug.Workaround, release.MustParseVersion("4.21.0"))).To(Equal(verdict.Fixed))
}

func TestABuildWhoseNameHidesItsAgeCannotHideARegression(t *testing.T) {
	const fixed, affected, unknown = verdict.Fixed, verdict.Affected, verdict.UnknownVersion
	parse := func(since string) bug.Record {
		parsed, err := bug.Parse(fmt.Appendf(nil, `{name: a, title: b, topology: c, reported: "4.21", decides: report,
  cases: [{name: report, fixed: [{version: 4.21.5, source: s%s}],
    affected: [{version: 4.21.0, source: s}, {version: 4.21.0-okd-scos.2, source: s}]}]}`, since))
		NewWithT(t).Expect(err).To(Succeed())
		return parsed
	}
	// Each version gives what is expected without a date, and with one.
	wanted := map[string][2]verdict.Expectation{
		"4.21.0-okd-scos.2":                  {affected, affected},
		"4.21.0-okd-scos.9":                  {fixed, fixed},
		"4.21":                               {fixed, fixed},
		"4.21.0-ec.1":                        {unknown, unknown},
		"4.21.0-rc.2-multi":                  {unknown, unknown},
		"4.21.3":                             {unknown, unknown},
		"4.21.0-multi-aarch64":               {affected, affected},
		"4.21.5-s390x":                       {fixed, fixed},
		"4.21.10-x86_64":                     {fixed, fixed},
		"4.22.0-ec.0":                        {fixed, fixed},
		"4.22.0-0.nightly-2026-01-01-000000": {fixed, fixed},
		"4.20.9":                             {unknown, unknown},
	}
	for _, form := range []string{
		"nightly-%s", "ci-%s", "nightly-multi-%s", "nightly-arm64-%s", "nightly-ppc64le-%s", "nightly-s390x-%s",
		"okd-scos-%s", "konflux-nightly-%s", "ci.test-%s-ci-op-x1y2-latest",
	} {
		wanted["4.21.0-0."+fmt.Sprintf(form, "2026-03-14-235959")] = [2]verdict.Expectation{fixed, affected}
		wanted["4.21.0-0."+fmt.Sprintf(form, "2026-03-15-000000")] = [2]verdict.Expectation{fixed, fixed}
	}
	for text, want := range wanted {
		v := release.MustParseVersion(text)
		got := [2]verdict.Expectation{
			parse("").Expectation("report", v), parse(", since: 2026-03-15").Expectation("report", v),
		}
		NewWithT(t).Expect(got).To(Equal(want), text)
	}
}

func TestParseRefusesAFaultyRecord(t *testing.T) {
	for cause, edit := range map[string][2]string{
		`unknown key "titel"`: {"title", "titel"}, "not a case": {"decides: report", "decides: other"},
		`topology "Hive" must be`: {"hive", "Hive"}, `component "hive." must be`: {"hive", "hive\ncomponent: hive."},
		"lists 4.21 twice": {"{version: 4.21.0,", `{version: "4.21",`}, "a version and a source": {", source: s", ""},
		"introduced needs a commit": {"decides:", "introduced: main\ndecides:"},
		"backports need the fix":    {"decides:", "backports: [{branch: b, commit: 123456789a}]\ndecides:"},
		"needs a branch":            {"decides:", "backports: [{commit: 123456789a}]\ndecides:"},
		"4.19 needs a commit":       {`"4.19",`, `"4.19", commit: abc,`},
		"lists 4.19 twice":          {"    fixed:", "    unaffected: [{version: \"4.19\", source: s}]\n    fixed:"},
		"is not a date":             {`"4.19",`, `"4.19", since: March,`},
		"since dates a fix":         {"{version: 4.21.0,", "{version: 4.21.0, since: 2026-01-01,"},
	} {
		_, err := bug.Parse([]byte(strings.Replace(record, edit[0], edit[1], 1)))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

func TestParseNamesOnlyTheFirstMistakes(t *testing.T) {
	var keys, cases strings.Builder
	for n := range 50_000 {
		fmt.Fprintf(&keys, "k%d: 1\n", n)
		fmt.Fprintf(&cases, "  - name: C%d\n", n)
	}
	for cause, more := range map[string]string{
		`unknown key "k4"` + "\nmore errors follow": keys.String(),
		"dashes\nmore errors follow":                cases.String(),
		"2 YAML documents: it needs exactly one":    "---" + record,
	} {
		_, err := bug.Parse([]byte(record + more))
		NewWithT(t).Expect(err).To(MatchError(HaveSuffix(cause)))
	}
}

package bug_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const heading = `# First.
title: 'Its: title' # after the title
name: a
topology: bare
reported: "4.20"
decides: report
`

func measured(version string, shows verdict.Expectation) bug.Measurement {
	return bug.Measurement{Case: "report", Shows: shows, Entry: bug.Entry{
		Version: release.MustParseVersion(version), Commit: "123456e89", Source: "run",
	}}
}

func TestAmendKeepsCommentsAndOrder(t *testing.T) {
	const entry = `commit: "123456e89", source: run}`
	for before, after := range map[string]string{
		`cases: [{name: report}]`: `cases:
  - name: report
    affected:
      - {version: "4.21", ENTRY
    fixed:
      - {version: "4.20", ENTRY
`,
		`cases:
  - name: report
    # None yet.
    affected: [] # really
    fixed:`: `cases:
  - name: report
    # None yet.
    affected: # really
      - {version: "4.21", ENTRY
    fixed:
      - {version: "4.20", ENTRY
`,
		`cases:
  - fixed:
      - {version: 4.22, source: read}
      - version: 4.20 # stays
        since: 2026-01-02
        source: read
      # Moves.
      - {version: "4.21", since: 2026-01-03, source: read} # with this
    affected:
      - {version: 4.21.0, source: read}
      - {version: "5.0", source: read}
    name: report`: `cases:
  - fixed:
      - {version: 4.22, source: read}
      - version: 4.20 # stays
        since: 2026-01-02
        commit: "123456e89"
        source: run
    affected:
      - {version: 4.21.0, source: read}
      # Moves.
      - {version: "4.21", ENTRY # with this
      - {version: "5.0", source: read}
    name: report
`,
		`cases:
  - name: report
    # Emptied.
    unaffected:
      - {version: "4.20", source: read}`: `cases:
  - name: report
    affected:
      - {version: "4.21", ENTRY
    fixed:
      - {version: "4.20", ENTRY
    # Emptied.
    unaffected:
`,
	} {
		all := []bug.Measurement{measured("4.20", verdict.Fixed), measured("4.21", verdict.Affected)}
		want := heading + strings.ReplaceAll(after, "ENTRY", entry)
		for _, text := range []string{heading + before, strings.ReplaceAll(heading+before, "\n", "\r\n"), want} {
			amended, err := bug.Amend([]byte(text), all)
			NewWithT(t).Expect(string(amended), err).To(Equal(want))
		}
	}
}

func TestAmendRefusesWhatItWouldSpoil(t *testing.T) {
	for cause, cases := range map[string]string{
		"has no case report": `cases: [{name: other}]`,
		"alias":              `cases: [{name: report, fixed: &a []}, {name: other, fixed: *a}]`,
	} {
		NewWithT(t).Expect(bug.Amend([]byte(heading+cases), []bug.Measurement{measured("4.20", verdict.Affected)})).
			Error().To(MatchError(ContainSubstring(cause)))
	}
}

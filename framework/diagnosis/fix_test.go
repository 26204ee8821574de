package diagnosis

import (
	"encoding/json"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
)

func TestAFixIsNamedWithTheStreamsThatHaveIt(t *testing.T) {
	g := NewWithT(t)
	record, err := bug.Parse([]byte(`{name: a, title: b, topology: bare, component: hive, shipsWith: mce,
		trackers: [HIVE-1], reported: "4.20", decides: report, fix: {commit: 0123456789abcdef, pull: 7},
		backports: [{branch: mce-2.9, commit: fedcba987, tracker: HIVE-2}], cases: [{name: report, fixed: [
		{version: "2.10", source: a run}, {version: 2.9.3, since: 2026-03-15, source: the backport}]}]}`))
	g.Expect(err).NotTo(HaveOccurred())
	found := fixes(record, []Fix{{Caveat: "It mends no old object."}})
	g.Expect(json.Marshal(found)).To(MatchJSON(`[{"case": "report", "component": "hive", "commit": "0123456789abcdef",
		"pull": 7, "backports": [{"branch": "mce-2.9", "commit": "fedcba987", "tracker": "HIVE-2"}],
		"trackers": ["HIVE-1", "HIVE-2"], "shipsWith": "mce", "caveat": "It mends no old object.", "fixedIn": [
		{"stream": "2.9", "version": "2.9.3", "since": "2026-03-15", "source": "the backport"},
		{"stream": "2.10", "version": "2.10", "source": "a run"}]}]`))
	g.Expect(Report{Findings: []Finding{{Fixes: found}}}.Text()).To(ContainSubstring(strings.Join([]string{
		"fix:      Commit 0123456789ab of hive, from pull request 7.",
		"Branch mce-2.9 has it as fedcba987.",
		"These releases are free of the bug:",
		"- MCE 2.9.3, in builds from 2026-03-15: the backport",
		"- MCE 2.10: a run",
		"It mends no old object.",
	}, "\n            ")))

	g.Expect(fixes(bug.Record{}, nil)[0].lines(false)).To(ConsistOf("No fix is on record."))
	g.Expect(fixes(bug.Record{Guard: true}, nil)).To(BeEmpty())
}

package bug_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// history has a letter for each commit, oldest first. A commit's ID is its letter nine times.
type history string

func (h history) Age(commit string) (int, bool) {
	at := strings.LastIndex(string(h), commit[:1])
	return len(h) - 1 - at, at >= 0
}

// Commit 1 brought the bug and f mends it. The backport b is whole, c is not, and d needs e too.
const byCommits = `{name: a, title: b, topology: bare, reported: "4.21", decides: report,
introduced: "111111111", fix: {commit: fffffffff},
backports: [{branch: "4.20", commit: bbbbbbbbb, tracker: K-20}, {branch: "4.21", commit: ccccccccc},
  {branch: "4.22", commit: ddddddddd, tracker: K-22}, {branch: "4.22", commit: eeeeeeeee, tracker: K-22}],
cases: [{name: workaround}, {name: report,
  affected: [{version: "4.21", commit: "222222222", source: s}],
  fixed: [{version: "4.20", commit: "333333333", source: s}, {version: "5.0", source: s}],
  unaffected: [{version: "4.18", source: s}]}]}`

// reading is the outcome of a reproduction, after the expectation.
func reading(p verdict.Placement) string {
	return string(p.Expectation) + " " + string(verdict.ExpectKnown.Outcome(verdict.Reproduced, p))
}

func parse(t *testing.T, text string) bug.Record {
	record, err := bug.Parse([]byte(text))
	NewWithT(t).Expect(err).To(Succeed())
	return record
}

func buildOf(version string, h bug.History) bug.Build {
	v := release.MustParseVersion(version)
	return bug.Build{Versions: []release.Version{v}, Branch: v.Stream().String(), History: h}
}

func TestABuildWithACommitIsPlacedByAncestry(t *testing.T) {
	const affected, unaffected = "affected as-expected", "unaffected not-fixed"
	const unproven, gone = "fixed not-fixed", "fixed regression"
	record := parse(t, byCommits)
	for build, want := range map[string]string{
		"5.0 0": unaffected, "5.0 01": affected, "5.0 01f": unproven, "5.0 01f0": gone,
		"4.18 0": unaffected, "4.18 01": affected,
		// A branch with a backport had the bug, even by a commit of its own.
		"4.20 0": affected, "4.20 01": affected, "4.20 01b0": unproven, "4.20 01b3": gone, "4.20 01b30": gone,
		// What was measured wins over a backport, also just before it was measured, and a later fix wins over that.
		"4.21 01c2": affected, "4.21 01c20": affected, "4.21 01c": affected, "4.21 01c2f0": gone,
		"4.22 01d0": affected, "4.22 01de": unproven,
	} {
		version, commits, _ := strings.Cut(build, " ")
		placement := record.Place("report", buildOf(version, history(commits)))
		NewWithT(t).Expect(reading(placement)).To(Equal(want), build)
		NewWithT(t).Expect(placement.Why).NotTo(BeEmpty(), build)
	}
	NewWithT(t).Expect(reading(record.Place(bug.Workaround, buildOf("5.0", history("01f0"))))).To(Equal(unproven))
}

func TestABuildWithoutACommitIsNoRegressionUnlessItsVersionWasFixed(t *testing.T) {
	record := parse(t, byCommits)
	for version, want := range map[string]string{
		"4.17": "fixed not-fixed", "4.18.3": "unaffected not-fixed", "4.19": "fixed not-fixed",
		"4.20": "fixed regression", "4.20.1": "fixed not-fixed", "4.21.4": "affected as-expected",
		"5.0.1": "fixed regression", "5.1": "fixed regression",
	} {
		NewWithT(t).Expect(reading(record.Place("report", buildOf(version, nil)))).To(Equal(want), version)
	}
	NewWithT(t).Expect(reading(record.Place("report", bug.Build{}))).To(Equal("fixed not-fixed"))
}

func TestARecordWithoutCommitsPlacesACommitByItsBranchsVersion(t *testing.T) {
	g, plain := NewWithT(t), parse(t, record)
	g.Expect(plain.Place("report", buildOf("4.19", history("0")))).
		To(Equal(verdict.Placement{Expectation: verdict.Fixed}))
	g.Expect(plain.Place("report", bug.Build{History: history("0")}).Expectation).To(Equal(verdict.UnknownVersion))
	g.Expect(plain.NeedsOlderCommits("report", history("0"))).To(BeFalse())
}

func TestARecordGivesItsFixesAndKeys(t *testing.T) {
	g, record := NewWithT(t), parse(t, byCommits)
	g.Expect(record.FixesIn(history("01de"))).To(Equal([]string{"ddddddddd", "eeeeeeeee"}))
	g.Expect(slices.Concat(record.Keys(), record.KeysOn("4.22"), record.KeysOn("4.21"))).
		To(Equal([]string{"K-20", "K-22", "K-22"}))
	g.Expect(record.NeedsOlderCommits("report", history("0"))).To(BeTrue())
	g.Expect(record.NeedsOlderCommits("report", history("30"))).To(BeFalse())
}

package acceptance_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// haveRow matches output with a line of a table that begins with these cells.
func haveRow(cells ...string) OmegaMatcher {
	for i, cell := range cells {
		cells[i] = regexp.QuoteMeta(cell)
	}
	return MatchRegexp(`(?m)^` + strings.Join(cells, ` {2,}`))
}

// withRecord makes the folder of a command a module with a copy of old-colour's record, and returns its path.
func (h *upstreamHistory) withRecord(t *testing.T, p *process) string {
	path := filepath.Join(p.cmd.Dir, "reproducers/widget-operator/old-colour/bug.yaml")
	save(t, path, []byte(h.record))
	save(t, filepath.Join(p.cmd.Dir, "go.mod"), []byte("module example.com/widgets"))
	return path
}

func TestRunShowsABugOnEveryBranchResumesAndRecords(t *testing.T) {
	t.Parallel()
	const yes, no = verdict.Reproduced, verdict.NotReproduced
	g, e := NewWithT(t), example(t)
	h, untouched := e.upstream, filesIn(t, e.upstream.clone)
	args := []string{"run", "--focus", "wid-20", "--branches", "all", "--record"}

	killed := e.onRepo(t, h.clone, append(args, "--procs", "1")...)
	record := h.withRecord(t, killed)
	killed.start(t).awaitOutput(t, "[old-colour release-4.19")
	must(t, killed.cmd.Process.Kill())
	killed.awaitEndOfAll(t)
	g.Expect(readText(t)(record)).To(Equal(h.record))

	run := e.onRepo(t, h.clone, args...)
	record = h.withRecord(t, run)
	results := run.start(t).exits(t, report.ExitInconclusive, "Resuming", syntaxError,
		"on release-4.21: reproduced, though it has the backport "+h.commits["release-4.21"][:12],
		"not recorded: old-colour report on release-4.22: it was inconclusive").
		verdicts(t, no, yes, no, yes, verdict.Inconclusive, no)
	g.Expect(run.output()).To(And(
		haveRow("BUG", "CASE", "release-4.18", "release-4.19", "release-4.20", "release-4.21", "release-4.22", "main"),
		haveRow("old-colour", "report", "never had it", "has it", "fixed", "has it (NOT FIXED)", "no build", "fixed"),
		Not(ContainSubstring("REGRESSION")), Not(ContainSubstring("[old-colour release-4.18"))))
	g.Expect(filepath.Join(run.artifacts, results[0].Evidence, "observation.json")).To(BeARegularFile())

	for i, branch := range []string{"release-4.18", "release-4.19", "release-4.20", "release-4.21", "release-4.22"} {
		stream := strings.TrimPrefix(branch, "release-")
		g.Expect(results[i].Faulty()).To(And(
			HaveField("Branch", branch), HaveField("Commit", h.commits[branch]), HaveField("Version", stream)))
		g.Expect(results[i].Release).To(Equal(stream))
		g.Expect(run.published(t, report.JUnitFile)).To(And(ContainSubstring(`classname="%s"`, stream),
			ContainSubstring("widget-operator %s %s %.12s", branch, stream, h.commits[branch])))
	}
	g.Expect(results[2].Command).To(ContainSubstring("--rev " + h.commits["release-4.20"]))
	g.Expect(run.published(t, report.PageFile)).
		To(ContainSubstring(`"columns":["4.18","4.19","4.20","4.21","4.22","main"]`))

	kept, _, _ := strings.Cut(h.record, "    fixed:")
	g.Expect(readText(t)(record)).To(Equal(os.Expand(kept+`    affected:
      - {version: "4.19", commit: ${release-4.19}, source: reproduced on release-4.19}
      # By reading.
      - {version: "4.21", commit: ${release-4.21}, source: reproduced on release-4.21}
    fixed:
      - {version: "4.20", commit: ${release-4.20}, source: not reproduced on release-4.20}
      - {version: "5.1", commit: ${main}, source: not reproduced on main}
    unaffected:
      - {version: "4.18", commit: ${release-4.18}, source: not reproduced on release-4.18}
`, func(name string) string { return h.commits[name] })))
	g.Expect(filesIn(t, h.clone)).To(Equal(untouched))
}

func TestVerifyAnswersForEachBranch(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	short := func(name string) string { return e.upstream.commits[name][:12] }
	pasted := "/verified by old-colour report on release-4.20 at " + short("release-4.20")
	run := e.onRepo(t, e.upstream.clone, "verify", "WID-21", "--repeat", "1", "--procs", "3",
		"--branches", "4.18,4.19,release-4.20,origin/release-4.21,4.22,unrecorded,4.20").
		start(t).exits(t, report.ExitUnexpected)
	g.Expect(run.output()).To(And(
		haveRow("release-4.18", short("release-4.18"), "never had it", "-", "it lacks "+short("introduced")),
		haveRow("release-4.19", short("release-4.19"), "still has it", "-", "it has no fix on record"),
		haveRow("release-4.20", short("release-4.20"), "verified", "WID-20", pasted),
		haveRow("release-4.21", short("release-4.21"), "still has it", "WID-21", "its fix is incomplete"),
		haveRow("release-4.22", short("release-4.22"), "no answer", "-", "release-4.22/after: the build of"),
		haveRow("unrecorded", short("unrecorded"), "verified", "-", "/verified by old-colour report on unrecorded"),
		Not(ContainSubstring("REGRESSION"))))
	g.Expect(run.published(t, "release-4.20/"+verification.File)).To(And(
		ContainSubstring("first colour (WID-20)\n"),
		ContainSubstring("| Branch | none | `release-4.20` |"),
		ContainSubstring("| Version | none | `4.20` |"),
		ContainSubstring("s in true time"),
		ContainSubstring(
			"| Commit | `%s` | `%s` |",
			e.upstream.commits["introduced"],
			e.upstream.commits["release-4.20"],
		),
		HaveSuffix("\n"+pasted+"\n"),
	))
	g.Expect(run.published(t, "release-4.21/"+verification.File)).NotTo(ContainSubstring("/verified"))
	g.Expect(run.published(t, verification.File)).
		To(And(ContainSubstring("| `still has it` | `WID-21` |"), Not(ContainSubstring("\n/verified"))))
}

func TestARevertShowsThatTheSpecGoesRed(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	h := e.upstream
	wayOut := "--before '" + h.commits["fix"] + "^' --after "
	run := e.onRepo(t, h.clone, "run", "--revert", "--focus", "colour", "--branches", "4.19,main,reworked").
		start(t).exits(t, report.ExitInconclusive, "it conflicts in operator/change.go", wayOut)
	g.Expect(run.output()).To(And(
		haveRow("BUG", "CASE", "main", "main-reverted", "reworked", "reworked-reverted"),
		haveRow("old-colour", "report", "fixed", "has it", "fixed", "no build")))
	g.Expect(run.results(t)[1].Faulty()).To(And(
		HaveField("Commit", h.commits["main"]), HaveField("Changes", "a revert of "+h.commits["fix"][:12])))

	e.onRepo(t, h.clone, "verify", "old-colour", "--revert", "--after", "reworked").
		start(t).exits(t, report.ExitUsage, "it conflicts in operator/change.go", wayOut)
	verified := e.onRepo(t, h.clone, "verify", "old-colour", "--revert", "--after", "release-4.20", "--repeat", "1").
		start(t).exits(t, report.ExitOK, "\nverified: ")
	g.Expect(verified.output()).NotTo(ContainSubstring("REGRESSION"))
	g.Expect(verified.published(t, verification.File)).To(And(
		ContainSubstring("`a revert of %.12s on %s`", h.commits["backport"], h.commits["release-4.20"]),
		ContainSubstring("--revert --after "+h.commits["release-4.20"]),
		ContainSubstring("\n/verified by old-colour report on release-4.20 at ")))
}

func TestAPresubmitIsRedOnlyForWhatTheChangeBroke(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		branch, change, build string
		outcome               verdict.Outcome
		status                int
		text                  string
	}{
		"it brings the bug back": {
			"main", unmended, buildExample, verdict.Regression, report.ExitUnexpected, "REGRESSION",
		},
		// The record takes this branch to be fixed, so only running the base can tell.
		"the bug was there": {"release-4.21", unmended, buildExample, verdict.AsExpected, report.ExitOK, "== the base"},
		"it fixes the bug":  {"release-4.19", mended, compileExample, verdict.NewlyFixed, report.ExitOK, "NEWLY FIXED"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := example(t)
			clone := e.upstream.cloned(t, filepath.Join(t.TempDir(), "clone"), "--branch", c.branch)
			// One part of the change is committed, and another is not.
			clone.change(t, c.change)
			clone.commit(t, "change")
			save(t, filepath.Join(clone.dir, "notes.txt"), []byte("not committed"))
			untouched := filesIn(t, clone.dir)
			run := e.onRepo(t, clone.dir, "run", "--focus", "old-colour", "--build", c.build).
				start(t).exits(t, c.status, c.text)
			NewWithT(t).Expect(run.results(t)).To(ConsistOf(And(
				HaveField("Outcome", c.outcome), HaveField("Column", HavePrefix("working-tree-")),
				HaveField("Placed", ContainSubstring(e.upstream.commits[c.branch][:12])))))
			NewWithT(t).Expect(filesIn(t, clone.dir)).To(Equal(untouched))
		})
	}
}

func TestABranchThatLacksTheFeatureIsUnaffectedByItsCommit(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	// Neither branch's CRD has a colour here, and only one lacks the commit that brought the bug.
	run := e.onRepo(t, e.upstream.clone, "run", "--focus", "old-colour", "--branches", "4.18,4.19", "--record",
		"--build", `sed -i /colour:/d config/crd.yaml && `+buildExample)
	// These CRDs need servers of their own anyway, so here the branches have their own Kubernetes too.
	run.cmd.Env = append(run.cmd.Env, "REPRO_KUBE_BINARIES=")
	record := e.upstream.withRecord(t, run)
	run.start(t).exits(t, report.ExitInconclusive).verdicts(t, verdict.Skipped, verdict.Inconclusive)
	g.Expect(run.output()).To(haveRow("old-colour", "report", "never had it", "inconclusive"))
	g.Expect(readText(t)(record)).To(Equal(e.upstream.record +
		"    unaffected:\n      - {version: \"4.18\", source: lacks the commit that brought it}\n"))
}

func TestARebuildDuringARunChangesNoResult(t *testing.T) {
	needsFull(t)
	t.Parallel()
	e, program := example(t), filepath.Join(t.TempDir(), "operator")
	succeeds(t, e.dir, "cp", "bin/operator", program)
	run := e.start(t, "run", "--focus", "stale", "--repeat", "2", "--component", "widget-operator="+program,
		"--source", "widget-operator="+e.dir)
	eventually(t, "the run to begin", func(context.Context) error {
		_, err := report.Read(filepath.Join(run.artifacts, report.ResultsFile))
		return err
	})
	succeeds(t, e.dir, "cp", "bin/fixed", program)
	results := run.verdicts(t, verdict.Reproduced, verdict.Reproduced)
	NewWithT(t).Expect(results[1].Faulty()).To(And(Equal(results[0].Faulty()), HaveField("Source", program)))
}

func TestBadInputForBranchesIsRefusedBeforeAnythingIsBuilt(t *testing.T) {
	t.Parallel()
	e := example(t)
	h, dir := e.upstream, t.TempDir()
	shallow := h.cloned(t, filepath.Join(dir, "shallow"), "--depth=1", "--no-single-branch")
	partial := h.cloned(t, filepath.Join(dir, "partial"), "--filter=blob:none")
	single := h.cloned(t, filepath.Join(dir, "single"), "--single-branch")
	other := h.cloned(t, filepath.Join(dir, "other"))
	save(t, filepath.Join(other.dir, "go.mod"), []byte("module example.com/gadgets"))
	untouched := filesIn(t, dir)
	refused := func(cause, repo string, args ...string) {
		t.Helper()
		if args[0] == "run" {
			args = append(args, "--focus", "old-colour")
		}
		run := e.onRepo(t, repo, args...).start(t).exits(t, report.ExitUsage, cause)
		NewWithT(t).Expect(run.output()).NotTo(ContainSubstring("Building"))
		NewWithT(t).Expect(run.artifacts).NotTo(BeADirectory())
	}
	for _, command := range [][]string{{"run"}, {"verify", "WID-1"}} {
		branches := func(names string, more ...string) []string {
			return append(append(command[:len(command):len(command)], "--branches", names), more...)
		}
		refused(`no branch "4.17": fetch it, or choose from release-4.18,`, h.clone, branches("4.20,4.17")...)
		refused("run git fetch origin release-4.18:refs/remotes/origin/release-4.18", single.dir, branches("all")...)
		refused("git fetch --unshallow", shallow.dir, branches("4.20")...)
		refused("git fetch --refetch --no-filter", partial.dir, branches("main,4.19")...)
		refused("no command builds widget-operator", h.clone, branches("all", "--build", "")...)
		refused("leave out release", h.clone, branches("all", "--release", "4.20")...)
		refused("--branches is empty", h.clone, branches(" ")...)
	}
	refused("is a checkout of no known component", other.dir, "run")
	refused("no fix or backport of any chosen bug", h.clone, "run", "--revert", "--branches", "4.19")
	refused("has neither the fix of old-colour", h.clone, "verify", "WID-1", "--revert", "--after", "release-4.19")
	refused("leave out --before and --after", h.clone, "verify", "WID-1", "--branches", "all", "--after", "main")
	refused("--record: unrecorded is not the tip of a branch", h.clone, "run", "--record", "--branches", "unrecorded")
	refused("run it in the module that has the record", h.clone, "run", "--record", "--branches", "main")
	repro(t, "run", "--branches", "all").exits(t, report.ExitUsage, "--branches needs a checkout")
	repro(t, "run", "--focus", "router", "--record").exits(t, report.ExitUsage, "--record: a quick run")
	repro(t, "run", "--focus", "router", "--record", "--quick=false").
		exits(t, report.ExitUsage, "--record: a rehearsal")
	NewWithT(t).Expect(filesIn(t, dir)).To(Equal(untouched))

	// Each remedy works.
	shallow.git(t, "fetch", "--unshallow")
	partial.git(t, "fetch", "--refetch", "--no-filter")
	single.git(t, "fetch", "origin", "release-4.19:refs/remotes/origin/release-4.19")
	for _, repo := range []repository{shallow, partial, single} {
		e.onRepo(t, repo.dir, "run", "--focus", "old-colour", "--branches", "4.19", "--build", "false $OUT").
			start(t).exits(t, report.ExitInconclusive, "Building")
	}
}

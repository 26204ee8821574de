package acceptance_test

import (
	"maps"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// pullRequest does what Prow's clonerefs does: it merges a change into a local branch, in a repository with no remote.
func (j *prowJob) pullRequest(h *upstreamHistory, branch, change string) {
	t, src := j.t, repository{filepath.Join(j.root, "src")}
	must(t, os.Mkdir(src.dir, 0o755))
	src.git(t, "init", "--initial-branch=pull")
	src.git(t, "pull", "file://"+h.dir, branch)
	j.env["PULL_BASE_SHA"] = src.git(t, "rev-parse", "HEAD")
	src.git(t, "branch", branch)
	src.change(t, change)
	src.commit(t, "change")
	src.git(t, "switch", branch)
	src.git(t, "merge", "--no-ff", "--message", "merge", "pull")
	src.git(t, "branch", "--delete", "pull")
	j.workDir = src.dir
	maps.Copy(j.env, map[string]string{"REPO_OWNER": "example", "REPO_NAME": "widgets", "PULL_NUMBER": "7"})
}

func TestThePresubmitsStepIsRedOnlyForWhatAPullRequestBroke(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		branch  string
		outcome verdict.Outcome
		status  int
	}{
		{"main", verdict.Regression, report.ExitUnexpected},
		// The record takes this branch to be fixed, so only running the base can tell.
		{"release-4.21", verdict.AsExpected, report.ExitOK},
	} {
		t.Run(c.branch, func(t *testing.T) {
			t.Parallel()
			e, job := example(t), newProwJob(t, "main", "repro")
			job.parameters = readCI[struct{ Tests []struct{ Steps ciSteps } }](t, "presubmit.yaml").Tests[0].Steps.Env
			job.parameters["REPRO_BUILD"], job.parameters["REPRO_LABEL_FILTER"] = buildExample, "tracker:WID-1"
			job.copy("bin/repro", e.program)
			job.pullRequest(e.upstream, c.branch, unmended)
			// To be quick, the step borrows the tests' pool and compiler, and does not wait for the live window.
			job.asSelf = true
			maps.Copy(job.env, map[string]string{
				"PATH": job.env["PATH"] + ":" + os.Getenv("PATH"), "TMPDIR": shared, "LINKED": e.linked(),
				"REPRO_KUBE_BINARIES": newestServers(t), "REPRO_QUICK": "true",
			})
			run := job.step("ocp-repro-presubmit").exits(t, c.status, "== the base")
			NewWithT(t).Expect(run.verdicts(t, verdict.Reproduced)[0]).To(And(
				HaveField("Outcome", c.outcome), HaveField("Placed", ContainSubstring(job.env["PULL_BASE_SHA"][:12])),
				HaveField("JobURL", ContainSubstring("/pr-logs/pull/example_widgets/7/"))))
			NewWithT(t).Expect(run.published(t, report.JUnitFile)).To(ContainSubstring("old-colour report"))
		})
	}
}

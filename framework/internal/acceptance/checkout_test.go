package acceptance_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// history is a git checkout of the example operator.
type history struct {
	*exampleModule
	t       *testing.T
	repo    string
	commits map[string]string
	// cache is its own, but for Go's and the Kubernetes servers.
	cache string
}

// ownCache makes a folder a cache that shares only Go's and the Kubernetes servers.
func ownCache(t testing.TB, dir string) string {
	cache, err := os.UserCacheDir()
	must(t, err)
	for _, kept := range []string{"go-build", "ocp-repro/kubernetes"} {
		must(t, os.MkdirAll(filepath.Join(cache, kept), 0o755))
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, kept)), 0o755))
		must(t, os.Symlink(filepath.Join(cache, kept), filepath.Join(dir, kept)))
	}
	return dir
}

// newHistory has six commits. The third does not compile, and the fifth is the fix.
func newHistory(t *testing.T) history {
	h := history{example(t), t, t.TempDir(), map[string]string{}, ownCache(t, t.TempDir())}
	succeeds(t, h.dir, "cp", "-r", "go.mod", "go.sum", "config", "operator", h.repo)
	succeeds(t, h.repo, "git", "init")
	for _, c := range [][2]string{
		{"first", ""}, {"second", "// second"}, {"broken", "func {"}, {"mended", "// mended"},
		{"fix", `func init() { fixed = "yes" }`}, {"last", `func init() { fixed = "still" }`},
	} {
		save(t, filepath.Join(h.repo, "operator/change.go"), []byte("package main\n"+c[1]))
		succeeds(t, h.repo, "git", "add", "--all")
		succeeds(t, h.repo, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", c[0])
		h.commits[c[0]] = strings.TrimSpace(succeeds(t, h.repo, "git", "rev-parse", "HEAD"))
	}
	return h
}

func (h history) launch(p *process) *process {
	p.cmd.Env = append(p.cmd.Env, "XDG_CACHE_HOME="+h.cache)
	return h.plays(p).start(h.t)
}

func (h history) run(args ...string) *process { return h.launch(command(h.t.TempDir(), args...)) }

func (h history) arguments(build, command string, args ...string) []string {
	return append([]string{command, "stale", "--repo", h.repo, "--build", build, "--repeat", "1"}, args...)
}

func (h history) with(build, command string, args ...string) *process {
	return h.run(h.arguments(build, command, args...)...)
}

// traced is for a command that the test kills. It borrows nothing, so all that it starts must end with it.
func (h history) traced(build, command string, args ...string) *process {
	return h.launch(traceable(h.t, h.arguments(build, command, args...)...))
}

// filesIn has the content of every file below a folder.
func filesIn(t testing.TB, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		text, _ := os.ReadFile(path) // A folder has none.
		all[path] = string(text)
		return err
	}))
	return all
}

func TestBisectFindsTheFixInACheckoutAndVerifyProvesIt(t *testing.T) {
	t.Parallel()
	g, h := NewWithT(t), newHistory(t)
	save(t, filepath.Join(h.repo, "notes.txt"), []byte("not committed"))
	untouched := filesIn(t, h.repo)

	killed := h.traced(buildExample, "bisect", "--from", h.commits["first"], "--to", ".")
	killed.awaitOutput(t, "Builds left")
	must(t, killed.cmd.Process.Kill())
	killed.awaitEndOfAll(t)

	found := h.with(buildExample, "bisect", "--from", h.commits["first"], "--to", ".").exits(t, report.ExitOK,
		"Resuming: 2 jobs have ended", "stale-colour report was fixed by "+h.commits["fix"]+" fix",
		"last reproduced: "+h.commits["mended"])
	g.Expect(found.output()).To(And(ContainSubstring("== step-3"), Not(MatchRegexp(`== step-[12]:`))))

	run := h.with(buildExample, "verify", "--before", h.commits["mended"][:9], "--after", ".").
		exits(t, report.ExitOK, "\nverified: ")
	g.Expect(run.output()).NotTo(ContainSubstring("Building"))
	g.Expect(run.published(t, verification.File)).To(And(
		ContainSubstring("`%s mended` | `uncommitted changes on %s`", h.commits["mended"], h.commits["last"]),
		ContainSubstring("--build '%s' --before %s --after .", buildExample, h.commits["mended"]),
		Not(ContainSubstring(filepath.Dir(h.repo)))))
	g.Expect(filesIn(t, h.repo)).To(Equal(untouched))
}

func TestBisectNamesWhatItCannotRuleOut(t *testing.T) {
	t.Parallel()
	h := newHistory(t)
	// Here the bug comes with the commit after the one that does not compile.
	build := `sed -i 's|// second|` + mended + `|' operator/change.go && ` + buildExample
	h.with(build, "bisect", "--from", h.commits["second"], "--to", h.commits["mended"]).exits(t,
		report.ExitInconclusive, syntaxError, "skipped "+h.commits["broken"], "brought in by one of these",
		fmt.Sprintf("  %s broken\n  %s mended\n", h.commits["broken"], h.commits["mended"]))
}

func TestBisectTakesAListOfPrograms(t *testing.T) {
	needsFull(t)
	t.Parallel()
	h := newHistory(t)
	faulty, fixed := filepath.Join(h.dir, "bin/operator"), filepath.Join(h.dir, "bin/fixed")
	wrapper := executable(t, "#!/bin/sh\nexec "+faulty+` "$@"`)
	common := []string{"bisect", "stale", "--source", "widget-operator=" + h.dir, "--repeat", "1"}
	h.run(append(common, fixed, executable(t, "#!/bin/sh\nexit 1"), h.fixed, faulty, wrapper)...).
		exits(t, report.ExitOK, "was brought in by "+faulty, "--before "+faulty+" --after "+h.fixed)
	h.run(append(common, faulty, wrapper)...).exits(t, report.ExitUsage, "the ends agree: both are reproduced")
}

func TestABuildEndsWithTheCommandThatStartedIt(t *testing.T) {
	t.Parallel()
	h, began := newHistory(t), filepath.Join(t.TempDir(), "began")
	run := h.traced(fmt.Sprintf("sleep 600 & touch %s; sleep 600", began), "verify", "--before", "@^", "--after", "@")
	eventually(t, "the build", func(context.Context) error {
		if !paths.Exists(began) {
			return fmt.Errorf("so far: %s", run.output())
		}
		return nil
	})
	NewWithT(t).Expect(run.survivors()).To(ContainElement("sleep"))
	must(t, run.cmd.Process.Kill())
	run.awaitEndOfAll(t)
}

func TestBadInputForACheckoutIsRefused(t *testing.T) {
	t.Parallel()
	h := newHistory(t)
	for cause, args := range map[string][]string{
		"names no fix":                      {"verify"},
		`--after: ` + h.repo + ` has no`:    {"verify", "--before", "HEAD", "--after", "nothing"},
		"the same commit":                   {"verify", "--before", "HEAD", "--after", "."},
		syntaxError:                         {"verify", "--before", h.commits["broken"], "--after", "HEAD"},
		"is not a git checkout":             {"verify", "--repo", t.TempDir()},
		"no command builds widget-operator": {"verify", "--build", ""},
		"leave it out of --component":       {"verify", "--component", h.faulty},
		"the older end":                     {"bisect", "--from", h.commits["broken"]},
		"it wrote no program to $OUT":       {"bisect", "--from", "HEAD^", "--build", "true"},
		"is not older than":                 {"bisect", "--from", "HEAD", "--to", "HEAD^"},
		"give either two or more builds":    {"bisect"},
		"runs in the lab: use --target l":   {"bisect", "--from", "HEAD^", "--target", "live"},
	} {
		h.with(buildExample, args[0], args[1:]...).exits(t, report.ExitUsage, cause)
	}
	h.run("bisect", "stale", h.faulty, h.faulty).exits(t, report.ExitUsage, "listed twice")
	repro(t, "bisect", "router", "4.20.1", "4.20.2").exits(t, report.ExitUsage, "would be a rehearsal")
	repro(t, "verify", "ocpbugs-32592").exits(t, report.ExitUsage, "choose from paused-cluster-loses-deployment, pa")
	// With a fix on record, the revisions are that and its parent.
	must(t, os.Remove(filepath.Join(h.repo, "go.mod")))
	repro(t, "verify", "HIVE-2199", "--repo", h.repo, "--build", "true").
		exits(t, report.ExitUsage, `--before: `+h.repo+` has no commit "`+
			catalogue.Find("foreign-machineset-deleted").Fix.Commit, `^"`)
}

package acceptance_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const registryFile = "e2e/reproducers.go"

var topologies = []string{"agent", "hive", "hypershift-aws", "kubevirt"}

// bareCheckout has all that repro new looks at.
func bareCheckout(t *testing.T) (dir string, registry []byte) {
	registry, err := os.ReadFile(filepath.Join(checkout, registryFile))
	must(t, err)
	dir = t.TempDir()
	save(t, filepath.Join(dir, registryFile), registry)
	save(t, filepath.Join(dir, "go.mod"), []byte("module github.com/ocp-repro/ocp-repro\n"))
	return dir, registry
}

func succeeds(t testing.TB, dir string, words ...string) string {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", words, err, out)
	}
	return string(out)
}

func TestNewRefusesAndChangesNothing(t *testing.T) {
	t.Parallel()
	dir, registry := bareCheckout(t)
	save(t, filepath.Join(dir, "reproducers/unknown/my-bug/notes.txt"), []byte("mine"))
	for text, args := range map[string][]string{
		"lower-case words":                  {"../OCPBUGS-1"},
		"Go package":                        {"type"},
		"already":                           {autoscalerBug},
		"reproducers/unknown/my-bug exists": {"my-bug"},
		"--topology":                        {"a-bug", "--topology", "mesh"},
		"--release":                         {"a-bug", "--release", "newest"},
		"needs --component":                 {"a-bug", "--topology", "bare"},
		"unknown component":                 {"a-bug", "--component", "router"},
		"runs in the topology hive":         {"a-bug", "--topology", "bare", "--component", "machine-config"},
		"--object needs --from":             {"a-bug", "--object", "Pod/a"},
		"only the topology bare":            {"a-bug", "--topology", "hive", "--from", "."},
		"--from needs --component":          {"a-bug", "--from", "."},
		"--from has no objects":             {"a-bug", "--component", "hive", "--from", ".", "--object", "Pod/a"},
		"and then a bug in it":              {"a-bug", "--module", "example.com/bugs"},
		"such as example.com/team/bugs":     {"--module", "../bugs"},
		"reproducers exists":                {"--module", "example.com/reproducers"},
		"is not a checkout":                 {"--module", "example.com/bugs", "--suite", "e2e"},
		"go.sum: no such file":              {"--module", "example.com/bugs"},
	} {
		command(dir, append([]string{"new"}, args...)...).start(t).exits(t, report.ExitUsage, text)
	}
	repro(t, "new", "a-bug").exits(t, report.ExitUsage, "in a checkout")
	NewWithT(t).Expect(filepath.Join(dir, "bugs")).NotTo(BeAnExistingFile())
	files, _ := filepath.Glob(filepath.Join(dir, "reproducers/*/*/*"))
	if after, _ := os.ReadFile(filepath.Join(dir, registryFile)); string(after) != string(registry) || len(files) != 1 {
		t.Errorf("the checkout changed: %v\n%s", files, after)
	}
}

func TestANewBugCompilesAndIsInconclusive(t *testing.T) {
	needsLab(t)
	t.Parallel()
	dir, registry := bareCheckout(t)
	for _, topology := range topologies {
		command(filepath.Join(dir, "e2e"), "new", "fresh-"+topology, "--topology", topology).start(t).
			exits(t, report.ExitOK)
	}
	command(dir, "new", "fresh-live", "--live-hub", "--release", "4.20").start(t).
		exits(t, report.ExitOK, "reproducers/unknown/fresh-live")
	followTheGuide(t, dir)
	bugs := len(topologies) + 3 + startFromDumps(t, dir)
	after, err := os.ReadFile(filepath.Join(dir, registryFile))
	must(t, err)
	if added := strings.Count(string(after), "\n") - strings.Count(string(registry), "\n"); added != bugs {
		t.Errorf("want one line for each bug:\n%s", after)
	}

	// An overlay lays the files over the real checkout, whose packages are compiled already.
	top, err := filepath.Abs(checkout)
	must(t, err)
	files, _ := filepath.Glob(filepath.Join(dir, "reproducers/*/*/*"))
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, file := range append(files, filepath.Join(dir, registryFile)) {
		overlay.Replace[top+strings.TrimPrefix(file, dir)] = file
	}
	encoded, err := json.Marshal(overlay)
	must(t, err)
	with := "-overlay=" + save(t, filepath.Join(dir, "overlay.json"), encoded)
	built, tests := filepath.Join(dir, "repro"), filepath.Join(dir, "judge.test")
	succeeds(t, top, "go", "build", with, "-ldflags=-s -w", "-o", built, "./cmd/repro")
	succeeds(t, top, "go", "test", with, "-ldflags=-s -w", "-vet=off", "-c", "-o", tests,
		"./reproducers/unknown/fresh-hive")
	succeeds(t, dir, tests)

	run := func(args ...string) *process {
		p := command(t.TempDir(), append([]string{"run", "--focus"}, args...)...)
		p.cmd.Path = built
		return p.start(t)
	}
	run("fresh-live|pool-label-lost|pool-taint-lost").
		verdicts(t, verdict.Skipped, verdict.NotReproduced, verdict.Skipped)
	// With Hive's builds at hand, the short guide's example runs too.
	if folder := os.Getenv("REPRO_TEST_BUILDS"); folder != "" {
		run("pool-taint-lost", "--component", "hive="+filepath.Join(folder, "hive-4a4d919ac-after")).
			verdicts(t, verdict.NotReproduced)
	}
	t.Run("from a must-gather", func(t *testing.T) { runFromDumps(t, run) })
	// The example module runs a new bare bug.
	t.Run("on a cluster", func(t *testing.T) {
		needsFull(t)
		run("fresh-hive").inconclusive(t, verdict.Observe, "drive it in reproducers/unknown/fresh-hive/spec.go")
	})
}

// followTheGuide makes the guides' examples from their own listings, each of which starts with its file's name.
// The longer one is also the reproducer that the first release documented.
func followTheGuide(t *testing.T, dir string) {
	command(dir, "new", "pool-taint-lost", "--topology", "bare", "--component", "hive").start(t).exits(t, report.ExitOK)
	NewWithT(t).Expect(os.ReadFile(filepath.Join(dir, "reproducers/hive/pool-taint-lost/bug.yaml"))).
		To(ContainSubstring("shipsWith: mce"))
	command(dir, "new", "pool-label-lost", "--component", "hive").start(t).exits(t, report.ExitOK)
	for _, page := range []string{"add-a-bug.md", "add-a-cluster-bug.md"} {
		for name, text := range listings(t, page) {
			save(t, filepath.Join(dir, name), text)
		}
	}
}

// listings gives a page's files by name.
func listings(t testing.TB, page string) map[string][]byte {
	guide, err := os.ReadFile(filepath.Join(checkout, "docs", page))
	must(t, err)
	files := map[string][]byte{}
	for _, listing := range regexp.MustCompile("(?s)```\\w+\n(?://|#) (\\S+\\.\\w+)\n(.*?)```").
		FindAllSubmatch(guide, -1) {
		files[string(listing[1])] = listing[2]
	}
	NewWithT(t).Expect(files).NotTo(BeEmpty(), page)
	return files
}

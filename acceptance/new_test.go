package acceptance_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/scaffold"
)

// bareCheckout has all that repro new looks at.
func bareCheckout(t *testing.T) (dir string, registry []byte) {
	registry, err := os.ReadFile(filepath.Join(checkout, scaffold.Registry))
	must(t, err)
	dir = t.TempDir()
	save(t, filepath.Join(dir, scaffold.Registry), registry)
	must(t, os.Mkdir(filepath.Join(dir, "reproducers"), 0o755))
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
	save(t, filepath.Join(dir, "reproducers/mybug/notes.txt"), []byte("mine"))
	for text, args := range map[string][]string{
		"lower-case words": {"../OCPBUGS-1"}, "Go package": {"type"}, "already": {autoscalerBug}, "reproducers/mybug exists": {"my-bug"},
		"--topology": {"a-bug", "--topology", "mesh"}, "--release": {"a-bug", "--release", "newest"},
	} {
		command(dir, append([]string{"new"}, args...)...).start(t).exits(t, report.ExitUsage, text)
	}
	repro(t, "new", "a-bug").exits(t, report.ExitUsage, "in a checkout")
	files, _ := filepath.Glob(filepath.Join(dir, "reproducers/*/*"))
	if after, _ := os.ReadFile(filepath.Join(dir, scaffold.Registry)); string(after) != string(registry) || len(files) != 1 {
		t.Errorf("the checkout changed: %v\n%s", files, after)
	}
}

func TestANewBugCompilesAndIsInconclusive(t *testing.T) {
	needsLab(t)
	t.Parallel()
	dir, registry := bareCheckout(t)
	for _, topology := range scaffold.Topologies() {
		command(filepath.Join(dir, "e2e"), "new", "fresh-"+topology, "--topology", topology).start(t).exits(t, report.ExitOK)
	}
	command(dir, "new", "fresh-live", "--live-hub", "--release", "4.20").start(t).exits(t, report.ExitOK, "reproducers/freshlive")
	followTheGuide(t, dir)
	after, err := os.ReadFile(filepath.Join(dir, scaffold.Registry))
	must(t, err)
	if added := strings.Count(string(after), "\n") - strings.Count(string(registry), "\n"); added != len(scaffold.Topologies())+2 {
		t.Errorf("want one line for each bug:\n%s", after)
	}

	// An overlay lays the files over the real checkout, whose packages are compiled already.
	top, err := filepath.Abs(checkout)
	must(t, err)
	files, _ := filepath.Glob(filepath.Join(dir, "reproducers/*/*"))
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, file := range append(files, filepath.Join(dir, scaffold.Registry)) {
		overlay.Replace[top+strings.TrimPrefix(file, dir)] = file
	}
	encoded, err := json.Marshal(overlay)
	must(t, err)
	with := "-overlay=" + save(t, filepath.Join(dir, "overlay.json"), encoded)
	built, tests := filepath.Join(dir, "repro"), filepath.Join(dir, "judge.test")
	succeeds(t, top, "go", "build", with, "-ldflags=-s -w", "-o", built, "./cmd/repro")
	succeeds(t, top, "go", "test", with, "-ldflags=-s -w", "-vet=off", "-c", "-o", tests, "./reproducers/freshhive")
	succeeds(t, dir, tests)

	run := command(t.TempDir(), "run", "--focus", "fresh-hive|fresh-live|pool-label-lost")
	run.cmd.Path = built
	run.start(t).inconclusive(t, verdict.Observe, "drive it in reproducers/freshhive/spec.go")
	run.verdicts(t, verdict.Inconclusive, verdict.Skipped, verdict.NotReproduced)
}

// followTheGuide makes the guide's example from its own listings, each of which starts with its file's name.
func followTheGuide(t *testing.T, dir string) {
	command(dir, "new", "pool-label-lost").start(t).exits(t, report.ExitOK)
	guide, err := os.ReadFile(filepath.Join(checkout, "docs/add-a-bug.md"))
	must(t, err)
	for _, listing := range regexp.MustCompile("(?s)```\\w+\n(?://|#) (reproducers/\\S+)\n(.*?)```").FindAllSubmatch(guide, -1) {
		save(t, filepath.Join(dir, string(listing[1])), listing[2])
	}
}

package acceptance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// sizingTemplates is a machine-config folder whose script reserves the memory that its defaults name.
func sizingTemplates(memory string) map[string]string {
	inline := func(lines ...string) string { return "contents:\n  inline: |\n    " + strings.Join(lines, "\n    ") }
	return map[string]string{
		"common/_base/files/kubelet-auto-sizing.yaml": inline(
			`printf 'SYSTEM_RESERVED_MEMORY=%s\nSYSTEM_RESERVED_CPU=%s\n' $2 $3 >etc/node-sizing.env`),
		"common/_base/files/kubelet-auto-node-sizing-enabled.yaml": inline("NODE_SIZING_ENABLED=false",
			"SYSTEM_RESERVED_MEMORY="+memory, "SYSTEM_RESERVED_CPU=500m"),
	}
}

func sizingFolder(t *testing.T, memory string) string {
	t.Helper()
	files := fstest.MapFS{}
	for name, content := range sizingTemplates(memory) {
		files[name] = &fstest.MapFile{Data: []byte(content)}
	}
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return dir
}

func TestVerifyProvesAFixAndNothingLess(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	var layer payloadtest.Layer
	for name, content := range sizingTemplates("2200Mi") {
		layer = append(layer, payloadtest.File{Name: "etc/mcc/templates/" + name, Content: content})
	}
	// Neither amount is in the lab's table, and both sides have one release.
	before, after := payloadtest.Serve(t).Push("mco:before", layer), sizingFolder(t, "900Mi")
	run := pulling(t, "verify", "autoscaler", "--before", "machine-config="+before, "--after", after,
		"--repeat", "1")
	run.start(t).exits(t, report.ExitOK, "\nverified: autoscaler-scale-down report", "allocate only 5463 MiB")

	page, err := os.ReadFile(filepath.Join(run.artifacts, verification.File))
	must(t, err)
	for _, text := range []string{
		"machine-config: " + before + " sha256:", "machine-config: ./" + filepath.Base(after) + " sha256:",
		"s in true time`", "s in compressed time", "`cluster-autoscaler`", "DaemonSets request",
		"`12 workers [4 4 4]` | `10 workers [4 3 3]`", "repro verify autoscaler-scale-down --case report --before",
		"\n/verified by autoscaler-scale-down report\n",
	} {
		NewWithT(t).Expect(string(page)).To(ContainSubstring(text))
	}
	NewWithT(t).Expect(string(page)).NotTo(ContainSubstring(filepath.Dir(after)))
	nothingElseVerifies(t, "autoscaler-scale-down", run)
}

func TestVerifyRefusesADelay(t *testing.T) {
	needsNamespaces(t)
	needsFull(t)
	t.Parallel()
	build := func(after string) string {
		return "ingress-operator=" + executable(t, newSmallOperator(t).rebuilt(t).evicting(after).script)
	}
	repro(t, "verify", "router", "--before", build("30s"), "--after", build("45s"), "--repeat", "1").
		exits(t, report.ExitUnexpected, "after, in true time", "after: still shows the bug in 1 of 2 runs")
}

func TestASizingScriptThatFailsGivesNoVerdict(t *testing.T) {
	needsNamespaces(t)
	needsFull(t)
	t.Parallel()
	run := repro(t, "run", "--focus", "autoscaler-scale-down report", "--component",
		"machine-config="+sizingFolder(t, "plenty"))
	r := run.exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive)[0]
	NewWithT(t).Expect(r.Reason).
		To(ContainSubstring("the real machine-config: the node-sizing script gave no reservation"))
}

func TestVerifyTakesEarlierResults(t *testing.T) {
	t.Parallel()
	live := func(v verdict.Verdict, digest string) string {
		return writeFile(t, report.ResultsFile,
			"\ufeff"+`{"schemaVersion": 1, "results": [{"bug": "router-eviction", "case": "report", "target": "live", `+
				`"verdict": %q, "payloadDigest": %q, "reason": "the install failed"}]}`+"\r\n", v, digest)
	}
	broken := live(verdict.Reproduced, "sha256:1")
	run := repro(t, "verify", "router", "--before", broken, "--after", live(verdict.NotReproduced, "sha256:2"),
		"--repeat", "1").exits(t, report.ExitOK, "\nverified: ")
	repro(t, "verify", "router", "--before", broken, "--after", live(verdict.NotReproduced, "sha256:2")).
		exits(t, report.ExitInconclusive, "before: has 1 of the 3 runs")
	repro(t, "verify", "router", "--before", broken, "--after", live(verdict.Inconclusive, "sha256:2"), "--artifacts",
		run.artifacts).
		exits(t, report.ExitInconclusive, "not verified", "after: run 1 was inconclusive: the install failed")
	NewWithT(t).Expect(os.ReadFile(filepath.Join(run.artifacts, verification.File))).
		NotTo(ContainSubstring("/verified"))

	for text, args := range map[string][]string{
		"does not name one bug":         {"nonsense", "--before", broken, "--after", broken},
		"has no case":                   {"router", "--case", "nonsense", "--before", broken, "--after", broken},
		"--after: name a build":         {"router", "--before", broken},
		"--after: \"gone.json\" is not": {"router", "--before", broken, "--after", "gone.json"},
		"write NAME=PATH":               {"router", "--before", writeFile(t, "old", "ELF"), "--after", broken},
		"has no result for autoscaler":  {"autoscaler", "--before", broken, "--after", broken},
		"runs to its end":               {"router", "--keep", "--before", broken, "--after", broken},
	} {
		repro(t, append([]string{"verify"}, args...)...).exits(t, report.ExitUsage, text)
	}
}

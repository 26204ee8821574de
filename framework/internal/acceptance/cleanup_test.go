package acceptance_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

func TestCleanupCarriesOnAndListsWhatRemains(t *testing.T) {
	t.Parallel()
	g, lab, ctx := NewWithT(t), sharedLab(t), t.Context()
	object := func(name string) *corev1.ConfigMap {
		return &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "tidy-" + name},
			Data:       map[string]string{"size": "small"},
		}
	}
	asRun := func(id string) *kube.Cluster {
		hub, err := kube.Connect(lab.settings.Kubeconfig, ledger.Ledger{Dir: t.TempDir(), Run: id, Scope: "tidy-" + id})
		must(t, err)
		must(t, hub.OpenMirror(ctx, time.Now().Add(time.Hour)))
		return hub
	}
	ours, theirs, patched, held := asRun("ours"), asRun("theirs"), object("patched"), object("held")
	held.Finalizers = []string{"example.com/hold"}
	must(t, lab.Unrecorded.Create(ctx, patched))
	must(t, theirs.Create(ctx, object("contested")))
	g.Expect(ours.Create(ctx, object("contested"))).NotTo(Succeed())
	patched.Data = map[string]string{"colour": "red"}
	must(t, ours.Update(ctx, patched))
	must(t, ours.CreateAll(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "tidy-space"}}, held))
	g.Expect(ours.OpenMirror(ctx, time.Now().Add(time.Hour))).
		To(MatchError(ContainSubstring("repro cleanup --run-id ours")))

	must(t, ours.MarkEnded(ctx, "ours"))
	before := lab.holdings(t, "tidy-")
	lab.cleanUp(t, "--run-id", "oops").exits(t, report.ExitUsage, "has no record of run oops", "ours, ")
	for _, source := range [][]string{{"--run-id", "ours"}, {"--artifacts", ours.Ledger().Dir}} {
		lab.cleanUp(t, append(source, "--dry-run")...).
			exits(t, report.ExitOK, "would undo: Namespace tidy-space", "would undo: "+
				"the change to ConfigMap default/tidy-patched")
	}
	g.Expect(lab.holdings(t, "tidy-")).To(ConsistOf(before))

	lab.cleanUp(t, "--run-id", "ours", "--timeouts-teardown", "2s").
		exits(t, report.ExitInconclusive, "left behind: ConfigMap default/tidy-held", "example.com/hold")
	must(t, lab.Refresh(ctx, patched))
	g.Expect(patched.Data).To(Equal(object("").Data))
	g.Expect(patched.Annotations).To(BeEmpty())

	dropFinalizers(t, lab, held)
	for _, source := range [][]string{{"--run-id", "ours"}, {"--run-id", "ours"}, {"--artifacts", ours.Ledger().Dir}} {
		lab.cleanUp(t, source...).exits(t, report.ExitOK, "Nothing of the run remains")
	}
	g.Expect(lab.holdings(t, "tidy-")).
		To(ConsistOf("ConfigMap default/tidy-patched", "ConfigMap default/tidy-contested",
			"ConfigMap default/tidy-theirs-ledger"))

	must(t, lab.Unrecorded.Create(ctx, &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: "unlisted", Labels: map[string]string{ledger.RunLabel: "ours"}},
	}))
	lab.cleanUp(t, "--run-id", "ours").
		exits(t, report.ExitInconclusive, "left behind: Namespace unlisted: it has the run's label")
}

// cleanupLeavesAlone takes a run that is going, and has its spoke.
func cleanupLeavesAlone(t *testing.T, lab *hub, run *process) {
	lab.cleanUp(t, "--artifacts", run.artifacts).exits(t, report.ExitUsage, "is still going")
	lab.cleanUp(t, "--run-id", run.stored(t).RunID).exits(t, report.ExitUsage, "is still going")
	lab.run(t, "--artifacts", run.artifacts, "--focus", routerReport).exits(t, report.ExitUsage, "is still going")
	NewWithT(t).Expect(lab.holdings(t, run.namespace(t))).To(ContainElement(HavePrefix("ClusterDeployment ")))
}

func dropFinalizers(t *testing.T, lab *hub, object client.Object) {
	must(t, lab.Unrecorded.Patch(t.Context(), object,
		client.RawPatch("application/merge-patch+json", []byte(`{"metadata": {"finalizers": null}}`))))
}

func TestCleanupRestoresAReusedClusterFromTheRunsID(t *testing.T) {
	needsFull(t)
	t.Parallel()
	g, lab := NewWithT(t), sharedLab(t)
	owner := lab.run(t, "--focus", "autoscaler-scale-down report", "--release", "4.20.13", "--keep").
		exits(t, report.ExitOK)
	name := owner.namespace(t)
	entries := owner.pending(t)
	spoke, err := lab.Guest(t.Context(), "spoke", entries[len(entries)-1].Guest)
	must(t, err)
	threshold := func() string {
		autoscaler := &apis.ClusterAutoscaler{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
		must(t, spoke.Refresh(t.Context(), autoscaler))
		return autoscaler.Spec.ScaleDownInEffect().UtilizationThreshold + autoscaler.Annotations[ledger.PatchAnnotation]
	}
	run := traceable(t, "run", "--config", lab.configFile, "--focus", "autoscaler-scale-down workaround", "--release",
		"4.20.13", "--hive-reuse", name+"/"+name, "--run-id", "borrower").start(t)
	run.awaitOutput(t, "the pool settles")
	must(t, run.cmd.Process.Kill())
	run.awaitEndOfAll(t)
	g.Expect(threshold()).To(Equal("0.6borrower"))

	lab.cleanUp(t, "--run-id", "borrower").exits(t, report.ExitOK)
	g.Expect(threshold()).To(BeEmpty())
	g.Expect(lab.holdings(t, run.namespace(t))).To(BeEmpty())
	holdsNothingOf(t, spoke, strings.TrimPrefix(run.namespace(t), "repro-"))
	lab.cleanUp(t, "--artifacts", owner.artifacts).exits(t, report.ExitOK)
}

func TestCleanupAndReportNameBadInput(t *testing.T) {
	t.Parallel()
	damaged := filepath.Dir(writeFile(t, ledger.FileName, `{"entries": [`))
	must(t, os.WriteFile(filepath.Join(damaged, report.ResultsFile), []byte(`{"schemaVersion": 9}`), 0o600))
	for text, args := range map[string][]string{
		"name the run: its folder":   {"cleanup", "--artifacts", ""},
		"ledger.json does not exist": {"cleanup"},
		"with --run-id alone":        {"cleanup", "--artifacts", damaged},
		"needs the hub's kubeconfig": {"cleanup", "--run-id", "some-run"},
		"must be at most 63":         {"cleanup", "--run-id", "a,b"},
		"holds no results.json":      {"report", t.TempDir()},
		"no such file":               {"report", "missing"},
		"has schemaVersion 9":        {"report", damaged},
	} {
		repro(t, args...).exits(t, report.ExitUsage, text)
	}
}

func TestReportMergesRuns(t *testing.T) {
	t.Parallel()
	run := repro(t, "report", rehearsal(t, "router-eviction").artifacts,
		rehearsal(t, "autoscaler-scale-down").artifacts).exits(t, report.ExitOK, "runs: 2")
	run.artifacts = run.cmd.Dir
	NewWithT(t).Expect(run.published(t, report.PageFile)).
		To(And(ContainSubstring("12 workers [4 4 4]"), ContainSubstring("Router pods on each node")))
}

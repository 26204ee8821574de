package acceptance_test

import (
	"context"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hive"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const autoscalerReport = "autoscaler-scale-down report"

func TestAutoscalerBugReproducesOnTheReportedRelease(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	r := rehearsal(t, "autoscaler-scale-down").exits(t, 0).verdicts(t, verdict.Reproduced, verdict.NotReproduced)[0]
	g.Expect([]string{r.Release, r.Expected, r.Actual}).
		To(Equal([]string{"4.21.0", "10 workers [4 3 3]", "12 workers [4 4 4]"}))
	g.Expect(r.Reason).To(ContainSubstring("threshold of 50%:\n52.8% of memory on 8 nodes, such as "))
	g.Expect(r.Rehearsal && r.Lab).To(BeTrue())
	g.Expect(r.Components).To(ContainElement(verdict.Component{Name: "machine-config", Source: verdict.StandIn}))
}

func TestAutoscalerVerdictFollowsTheWorkersSizeNotTheRelease(t *testing.T) {
	t.Parallel()
	sharedLab(t).run(t, "--focus", autoscalerReport, "--release", "4.21.0", "--hive-worker-type", "m6a.xlarge").
		exits(t, 1, "APPARENTLY FIXED").verdicts(t, verdict.NotReproduced)
}

func TestAutoscalerAcrossReleases(t *testing.T) {
	needsFull(t)
	t.Parallel()
	repro(t, "run", "--focus", autoscalerReport, "--release", "4.20.13,4.21.0,4.22.0-0.nightly-2026-01-31-082403,4.22").
		exits(t, 0).verdicts(t, verdict.NotReproduced, verdict.Reproduced, verdict.Reproduced, verdict.NotReproduced)
}

func TestTheLabDoesNotGuessAFix(t *testing.T) {
	t.Parallel()
	r := sharedLab(t).run(t, "--focus", autoscalerReport, "--release", "4.21.9").exits(t, 3).
		verdicts(t, verdict.Inconclusive)[0]
	NewWithT(t).Expect(r.Reason).To(ContainSubstring("the lab does not know how 4.21.9 sizes its nodes"))
}

func TestFailedInstallIsInconclusive(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	run := h.run(t, "--focus", "autoscaler", "--hive-worker-type", "m9.imaginary")
	run.inconclusive(t, verdict.Provision, "instance type m9.imaginary not found")
	holdsNothingOf(t, h.Cluster, run.namespace(t))
}

func TestPoolThatNeverReachesItsMaximumIsInconclusive(t *testing.T) {
	needsLab(t)
	t.Parallel()
	outwait(t, 20*time.Second, func(limit string) (gotThere bool) {
		run := repro(t, "run", "--focus", autoscalerReport, "--lab-instance-quota", "11", "--timeouts-nodes", limit,
			"--timeouts-poll", "1s")
		r := run.results(t)[0]
		if gotThere = strings.Contains(r.Reason, "of 12 asked for") ||
			!strings.Contains(r.Reason, "timed out"); gotThere {
			run.inconclusive(t, verdict.Trigger, "the quota of 11 instances is used up")
		}
		return gotThere
	})
}

// spokeOf reaches the spoke of a run, once the run has printed text.
func spokeOf(t *testing.T, h *hub, run *process, text string) *kube.Cluster {
	t.Helper()
	run.awaitOutput(t, text)
	name := run.namespace(t)
	spoke, err := h.Guest(t.Context(), "spoke",
		ledger.Guest{Owner: ledger.Ref{Namespace: name}, KubeconfigSecret: name + "-admin-kubeconfig"})
	must(t, err)
	return spoke
}

func TestStoppedAutoscalerIsInconclusive(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	run := h.run(t, "--focus", autoscalerReport, "--timers-pool-stuck", "10s", "--timeouts-poll", "1s")
	autoscaler := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.MachineAPINamespace, Name: "cluster-autoscaler-default"},
	}
	must(t, spokeOf(t, h, run, "observe:").Unrecorded.Patch(t.Context(), autoscaler,
		client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":0}}`))))
	run.inconclusive(t, verdict.Observe, "is not running or cannot be reached")
}

func TestDeniedQueryIsInconclusive(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	run := h.run(t, "--focus", autoscalerReport, "--timers-pool-stuck", "1m", "--hive-platform", "azure")
	must(t, spokeOf(t, h, run, "observe:").Unrecorded.Delete(t.Context(),
		&rbacv1.ClusterRoleBinding{ObjectMeta: metav1.ObjectMeta{Name: "cluster-admins"}}))
	run.inconclusive(t, verdict.Observe, "is forbidden")
}

func TestPreflightNamesEverythingMissingAndCreatesNothing(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	run := repro(t, "run", "--target", "live", "--kubeconfig", h.settings.Kubeconfig, "--focus", autoscalerReport,
		"--release", "4.21", "--hive-platform", "azure")
	for _, missing := range []string{
		"pullSecret", "baseDomain", "hive.azureCredentials", "hive.azureResourceGroup", "releaseImages",
	} {
		run.inconclusive(t, verdict.Preflight, missing)
	}
	NewWithT(t).Expect(run.artifacts + "/" + ledger.FileName).
		To(WithTransform(readText(t), ContainSubstring(`"entries": []`)))
}

func TestReusedSpokeIsRestoredAndKept(t *testing.T) {
	t.Parallel()
	g, h := NewWithT(t), sharedLab(t)
	spoke := standing(t, h, "4.21.0", hive.New, func(s *hive.Spoke) {
		s.Pool.Spec.Autoscaling = &hivev1.MachinePoolAutoscaling{MinReplicas: 3, MaxReplicas: 3}
	})
	must(t, spoke.PatchAutoscaler(t.Context(),
		func(s *apis.ClusterAutoscalerSpec) { s.ScaleDown = &apis.ScaleDown{UtilizationThreshold: "0.9"} }))
	eventually(t, "the spoke's own workers",
		func(ctx context.Context) error { return countIs(ctx, spoke.Cluster, "Node ", 4) })
	before := &apis.ClusterAutoscaler{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	must(t, spoke.Cluster.Refresh(t.Context(), before))

	name := spoke.Installed().Namespace
	run := h.run(t, "--focus", "autoscaler", "--hive-reuse", name+"/"+name)
	run.exits(t, 0).verdicts(t, verdict.Reproduced, verdict.NotReproduced)

	after := &apis.ClusterAutoscaler{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	must(t, spoke.Cluster.Refresh(t.Context(), after))
	g.Expect(after.Spec).To(Equal(before.Spec))
	g.Expect(after.Annotations).To(BeEmpty())
	g.Expect(countIs(t.Context(), spoke.Cluster, "Node ", 4)).To(Succeed())
	holdsNothingOf(t, spoke.Cluster, run.namespace(t))
	holdsNothingOf(t, h.Cluster, strings.ReplaceAll(run.namespace(t), "-", ""))
}

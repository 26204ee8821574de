package acceptance_test

import (
	"context"
	"fmt"
	"os"

	steps "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// idlerBugVariable adds bugs that ask only for what the idler or the lab does. Their verdicts show that it can give
// one.
const idlerBugVariable = "REPRO_TEST_IDLER_BUG"

// idlerBugs are their names, by component.
var idlerBugs = map[string]string{hive.Component.Name: "idler-answers", controlplane.Component.Name: "workloads-marked"}

func init() {
	if os.Getenv(idlerBugVariable) == "" {
		return
	}
	const record = `{name: %s, title: t, topology: bare, component: %s, reported: "4.21", decides: report,
  cases: [{name: report}]}`
	for name, cases := range map[string]spec.Cases[*bare.Hub]{
		hive.Component.Name: {"report": idlerAnswers}, controlplane.Component.Name: {"report": workloadsMarked},
	} {
		spec.Describe(fmt.Appendf(nil, record, idlerBugs[name], name), bare.With(nil, bare.BesideComponent), cases)
	}
}

func idlerAnswers(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, answered := hub.Object("MachinePool", "asked"), match.Condition("Seen", "True")
	steps.By("adding a pool that looks like a probe's")
	Expect(hub.Add(ctx, `{apiVersion: hive.openshift.io/v1, kind: MachinePool, metadata: {name: asked,
  labels: {`+liveness.Label+`: asked}}, spec: {name: asked, clusterDeploymentRef: {name: none}, platform: {}}}`)).
		To(Succeed())
	r.Once(ctx, "it has answered", pool.Get, answered)
	return r.Stays(ctx, "the answer stays", pool.Get, answered)
}

func workloadsMarked(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	const (
		pod      = `{metadata: {labels: {a: b}}, spec: {restartPolicy: %s, containers: [{name: a, image: a}]}}`
		replicas = `{apiVersion: apps/v1, kind: %s, metadata: {namespace: %s, name: a},
  spec: {replicas: 2, selector: {matchLabels: {a: b}}, template: ` + pod + `}}`
		job = `{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: ` + pod + `}}`
	)
	deployment := hub.Object("Deployment", "a")
	for _, object := range []string{
		fmt.Sprintf(replicas, "Deployment", "default", "Always"),
		fmt.Sprintf(replicas, "Deployment", hub.Namespace, "Always"),
		fmt.Sprintf(replicas, "StatefulSet", hub.Namespace, "Always"), fmt.Sprintf(job, "Never"),
	} {
		Expect(hub.Add(ctx, object)).To(Succeed())
	}
	Eventually(deployment.Get).Should(match.Condition("Available", "True"))
	Eventually(hub.Object("StatefulSet", "a").Get).Should(match.Field("status.readyReplicas", 2))
	Eventually(hub.Object("Job", "a").Get).Should(match.Condition("Complete", "True"))

	steps.By("scaling a Deployment")
	Expect(deployment.Patch(ctx, `{spec: {replicas: 3}}`)).To(Succeed())

	r.Once(ctx, "it has rolled out", deployment.Get,
		And(match.Field("status.updatedReplicas", 3), match.Field("status.observedGeneration", 2)))
	return r.Stays(ctx, "one in another namespace is left alone", hub.Object("Deployment", "default/a").Get,
		match.Field("status.replicas", 0))
}

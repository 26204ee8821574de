package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaleroperator"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/components/ingress"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

const idlerName = "idler"

// playIdler is the main function of a program that answers its probe and does nothing else, if this process has its
// name. So it passes for alive, and a spec runs against it.
func playIdler() {
	if filepath.Base(os.Args[0]) != idlerName {
		return
	}
	kubeconfig := os.Getenv("KUBECONFIG")
	for _, arg := range os.Args {
		if guests, given := strings.CutPrefix(arg, "--target-kubeconfig="); given {
			kubeconfig = guests
		}
	}
	cluster, err := kube.Connect(kubeconfig, ledger.Ledger{})
	if err != nil {
		panic(err)
	}
	for range time.Tick(100 * time.Millisecond) {
		idle(context.Background(), cluster.Unrecorded, os.Getenv(idlerVariable))
	}
}

// idlerVariable has the name of the component that the idler takes the place of.
const idlerVariable = "IDLE_AS"

const seen = `{"status": {"conditions": [{"type": "Seen", "status": "True", "reason": "Seen", "message": "Seen",
	"lastTransitionTime": "2026-01-01T00:00:00Z"}]}}`

// idle answers once. A write that fails is made up for by the next.
func idle(ctx context.Context, api client.Client, name string) {
	merge := func(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }
	switch name {
	case autoscaler.Component.Name:
		status := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
			Namespace: apis.MachineAPINamespace, Name: apis.AutoscalerStatusName,
			Annotations: map[string]string{apis.AutoscalerHeartbeat: time.Now().String()},
		}}
		_, _ = api.Create(ctx, status.DeepCopy()), api.Update(ctx, status)
		return
	case configoperator.Component.Name:
		var nodes corev1.NodeList
		_ = api.List(ctx, &nodes, client.HasLabels{liveness.Label})
		for _, node := range nodes.Items {
			const prefix = "machineconfiguration.openshift.io/"
			node.Annotations[prefix+"lastAppliedDrain"] = node.Annotations[prefix+"desiredDrain"]
			_ = api.Update(ctx, &node)
		}
		return
	case controlplane.Component.Name:
		var planes hyperv1.HostedControlPlaneList
		_ = api.List(ctx, &planes, client.HasLabels{liveness.Label})
		for _, plane := range planes.Items {
			_ = api.Patch(ctx, &plane, merge(`{"metadata": {"finalizers": ["lab.invalid/seen"]}}`))
		}
		return
	case autoscaleroperator.Component.Name:
		operator := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: "cluster-autoscaler"}}
		_, _ = api.Create(ctx, operator), api.Status().Patch(ctx, operator, merge(seen))
	}
	answer := map[string]struct {
		kind  evidence.Kind
		patch string
	}{
		hive.Component.Name:       {evidence.MachinePools, seen},
		hypershift.Component.Name: {evidence.HostedClusters, seen},
		agent.Component.Name:      {apis.AgentMachines, seen},
		ingress.Component.Name:    {evidence.IngressControllers, `{"status": {"observedGeneration": 99999}}`},
		autoscaleroperator.Component.Name: {
			evidence.MachineAutoscalers, `{"status": {"lastTargetRef": {"kind": "MachineSet", "name": "any"}}}`,
		},
	}[name]
	probes := &unstructured.UnstructuredList{}
	probes.SetGroupVersionKind(answer.kind.GroupVersionKind)
	_ = api.List(ctx, probes, client.HasLabels{liveness.Label})
	for _, probe := range probes.Items {
		if err := api.Status().Patch(ctx, &probe, merge(answer.patch)); err != nil {
			fmt.Println(err)
		}
	}
}

// reachTheirTrigger are the bugs whose scene needs nothing of the component. The others wait for it before that.
var reachTheirTrigger = []string{
	"backup-misses-machines", "inspect-omits-machines", "paused-pool-shrinks", "pool-shrinks-in-rollout",
	"tls-profile-restart", "first-read-panics", "scale-up-fails-on-conflict",
}

// realCRDs is a folder with a component's CRDs where its checkout has them.
func realCRDs(t *testing.T, c *component.Component) string {
	if c.Program() == controlplane.Component.Name {
		c = hypershift.Component
	}
	pattern, laidOutElsewhere := map[*component.Component]string{
		agent.Component: "agent/capi-provider*.yaml", autoscaleroperator.Component: "autoscaling/*.yaml",
	}[c]
	if !laidOutElsewhere {
		return contractData(t, "component-crds", c.Name)
	}
	dir := t.TempDir()
	files, err := filepath.Glob(contractData(t, "crds", pattern))
	must(t, err)
	for _, file := range files {
		name := strings.Replace(c.Checkout.CRDs[0], "*", filepath.Base(file), 1)
		save(t, filepath.Join(dir, name), []byte(readText(t)(file)))
	}
	return dir
}

// idlerRelease is one for all, so that a component's bugs share their servers.
const idlerRelease = "4.22"

// knowNoHyperShift are the components whose bugs have none of its kinds, which take a server seconds to compile.
// The source of the control plane's two operators has those that they need.
var knowNoHyperShift = []string{
	autoscaleroperator.Component.Name, configoperator.Component.Name, controlplane.Component.Name, hive.Component.Name,
	ingress.Component.Name,
}

// neighboursCRDs leaves out HyperShift's for other releases, which every job would parse for nothing.
func neighboursCRDs(t *testing.T, name string) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(contractData(t, "crds"))))
	releases, err := filepath.Glob(filepath.Join(dir, "hypershift", "*"))
	must(t, err)
	for _, folder := range releases {
		if filepath.Base(folder) != idlerRelease || slices.Contains(knowNoHyperShift, name) {
			must(t, os.RemoveAll(folder))
		}
	}
	addCRDsFromElsewhere(t, dir, name)
	return dir
}

func TestEveryBareBugsFixturesFitTheRealCRDsAndAnIdlerGetsNoVerdict(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	idler := filepath.Join(t.TempDir(), idlerName)
	must(t, os.Symlink(program(), idler))
	faulty := sets.New[string]()
	for _, r := range catalogue.All() {
		if r.Topology == component.Bare {
			faulty.Insert(r.Component)
		}
	}
	for _, name := range sets.List(faulty) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script := fmt.Sprintf("#!/bin/sh\n%s=%s exec %s \"$@\"", idlerVariable, name, shell.Word(idler))
			args := []string{
				"run", "--release", idlerRelease, "--crds", neighboursCRDs(t, name),
				"--component", name + "=" + executable(t, script),
			}
			if c := component.Find(name); c.Checkout.CRDs != nil {
				args = append(args, "--source", name+"="+realCRDs(t, c))
			}
			results := repro(t, append(args, "--timeouts-rollout", "1s", "--timers-settle", "50ms",
				"--label-filter", "topology:bare && component:"+name)...).exits(t, report.ExitInconclusive).results(t)
			NewWithT(t).Expect(results).NotTo(BeEmpty())
			for _, r := range results {
				t.Run(r.Name(), func(t *testing.T) {
					g := NewWithT(t)
					g.Expect(r.Verdict).To(Equal(verdict.Inconclusive))
					// A fixture that is refused would have ended it earlier.
					stage := map[bool]verdict.Stage{false: verdict.Precondition, true: verdict.Trigger}
					g.Expect(r.Stage).To(Equal(stage[slices.Contains(reachTheirTrigger, r.Bug)]), r.Reason)
					g.Expect(r.Reason).To(MatchRegexp(`(?i)^timed out after`))
				})
			}
			if bug := idlerBugs[name]; bug != "" {
				run := command(t.TempDir(), append(args, "--focus", bug)...)
				run.cmd.Env = append(run.cmd.Env, idlerBugVariable+"=1")
				run.start(t).verdicts(t, verdict.NotReproduced)
			}
		})
	}
}

package acceptance_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// savedList returns the one list of a kind in a folder of evidence, and its file.
func savedList[T any](t *testing.T, dir string, kind evidence.Kind) (items []T, file string) {
	t.Helper()
	name := filepath.Join(cmp.Or(kind.Group, "core"), kind.Plural+".yaml")
	namespaced, _ := filepath.Glob(filepath.Join(dir, "namespaces", "*", name))
	clusterScoped, _ := filepath.Glob(filepath.Join(dir, "cluster-scoped-resources", name))
	files := append(namespaced, clusterScoped...)
	NewWithT(t).Expect(files).To(HaveLen(1), "%s in %s", kind, dir)
	var list apis.List[T]
	must(t, yaml.Unmarshal([]byte(readText(t)(files[0])), &list))
	return list.Items, files[0]
}

// poolObjects is what Hive made for a run's pool, as YAML without the names that differ from run to run.
func poolObjects(t *testing.T, run *process) string {
	t.Helper()
	dir := filepath.Join(run.artifacts, run.results(t)[0].Evidence, "spoke")
	sets, _ := savedList[machinev1.MachineSet](t, dir, evidence.MachineSets)
	bounds, _ := savedList[apis.MachineAutoscaler](t, dir, evidence.MachineAutoscalers)
	autoscalers, _ := savedList[apis.ClusterAutoscaler](t, dir, evidence.ClusterAutoscalers)
	NewWithT(t).Expect([]int{len(sets), len(bounds), len(autoscalers)}).To(Equal([]int{3, 3, 1}))
	for i, set := range sets {
		var instance machinev1.AWSMachineProviderConfig
		provider := set.Spec.Template.Spec.ProviderSpec.Value
		must(t, json.Unmarshal(provider.Raw, &instance))
		// The rest of it is for AWS alone.
		provider.Raw = fmt.Appendf(nil, `{%q: %q}`, instance.Placement.AvailabilityZone, instance.InstanceType)
		sets[i] = machinev1.MachineSet{
			ObjectMeta: metav1.ObjectMeta{Name: set.Name, Labels: set.Labels},
			Spec:       set.Spec,
		}
		bounds[i].ObjectMeta = metav1.ObjectMeta{Name: bounds[i].Name, Labels: bounds[i].Labels}
	}
	text, err := yaml.Marshal([]any{sets, bounds, autoscalers[0].Spec})
	must(t, err)
	return regexp.MustCompile(`repro-[\w-]+?(-worker|\n)`).ReplaceAllString(string(text), "INFRA$1")
}

func TestRealBuildsMakeThePoolThatHivesStandInMakes(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	// Hive's first MachineAutoscalers name no kind. The real CRD refuses those, and it tries again.
	run := repro(t, "run", "--focus", autoscalerReport, "--crds", contractData(t, "crds"),
		"--component", upstream(t, "hive", "hive-4a4d919ac-after"))
	r := run.exits(t, report.ExitOK).verdicts(t, verdict.Reproduced)[0]
	g.Expect(componentOf(r, "hive").Digest).NotTo(BeEmpty())
	g.Expect(poolObjects(t, rehearsal(t, "autoscaler-scale-down"))).To(MatchYAML(poolObjects(t, run)))
}

func TestRealBuildsSumUpTheWorkerLoopsMachinesAsTheStandInDoes(t *testing.T) {
	t.Parallel()
	lab := labUp(t, "--component", upstream(t, "hypershift-operator", "hypershift-operator-2ce76f6aa-after"))
	hub, err := bare.With(nil, hypershift.Running)(&topology.Env{
		Config: lab.settings.Clusters(), Name: "loop", Component: "hypershift-operator", Hub: lab.Cluster,
		Release: release.Release{Version: release.MustParseVersion("4.22")},
	})
	must(t, err)
	t.Cleanup(func() { must(t, hub.Discard()) })
	must(t, hub.Build(t.Context()))

	guard, pools := rehearsal(t, workerLoopBug), 0
	for _, r := range guard.results(t) {
		for _, moment := range []string{"symptom", "hub"} {
			t.Run(r.Case+"/"+moment, func(t *testing.T) {
				g, dir := NewWithT(t), t.TempDir()
				must(t, os.CopyFS(dir, os.DirFS(filepath.Join(guard.artifacts, r.Evidence, moment))))
				triaged := diagnose(t, dir).of(workerLoopBug)
				saved, file := savedList[hyperv1.NodePool](t, dir, evidence.NodePools)
				machines, _ := savedList[apis.CAPIMachine](t, dir, evidence.CAPIMachines)
				for i := range saved {
					pools++
					takeRealConditions(t, hub, fmt.Sprint("pool-", pools), &saved[i], machines)
				}
				text, err := yaml.Marshal(hyperv1.NodePoolList{
					TypeMeta: metav1.TypeMeta{APIVersion: hyperv1.GroupVersion.String(), Kind: "NodePoolList"},
					Items:    saved,
				})
				must(t, err)
				save(t, file, text)
				g.Expect(diagnose(t, dir).of(workerLoopBug)).To(ConsistOf(
					And(HaveField("Status", triaged[0].Status), HaveField("Reason", triaged[0].Reason))))
				t.Logf("%s: %s", triaged[0].Status, triaged[0].Reason)
			})
		}
	}
}

// takeRealConditions gives the operator a pool's Machines, requires of each condition that the stand-in derived from
// them that it is the operator's, and puts the operator's in the pool.
func takeRealConditions(t *testing.T, hub *bare.Hub, name string, pool *hyperv1.NodePool, all []apis.CAPIMachine) {
	g, ctx, real, key := NewWithT(t), t.Context(), hub.Object("NodePool", name), hub.Namespace+"/"+name
	controlPlane := hub.Namespace + "-demo"
	for _, machine := range all {
		if machine.Annotations[apis.NodePoolAnnotation] != pool.Namespace+"/"+pool.Name {
			continue
		}
		machine.ObjectMeta = metav1.ObjectMeta{
			Namespace: controlPlane, Name: machine.Name, Annotations: map[string]string{apis.NodePoolAnnotation: key},
		}
		machine.Spec.InfrastructureRef.APIGroup = ""
		text, err := json.Marshal(machine)
		must(t, err)
		must(t, hub.Add(ctx, string(text)))
		defer func() { must(t, hub.Object("Machine", controlPlane+"/"+machine.Name).Delete(ctx)) }()
	}
	must(t, hub.Add(ctx, fmt.Sprintf(`{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool,
	  metadata: {name: %s}, spec: {clusterName: demo, release: {image: {{quote .Values.ReleaseImage}}}, replicas: %d,
	  platform: {type: Agent}, management: {upgradeType: Replace}}}`, name, *pool.Spec.Replicas)))
	g.Eventually(ctx, hub.Object("MachineDeployment", controlPlane+"/"+name).Get, patience).Should(match.Exist())

	if ignition, _ := match.ConditionOf(pool, hyperv1.NodePoolReachedIgnitionEndpoint); ignition.Status == "True" {
		// As the ignition server does when a worker has fetched its configuration.
		var secrets corev1.SecretList
		must(t, hub.List(ctx, &secrets, client.InNamespace(controlPlane)))
		for _, secret := range secrets.Items {
			if strings.HasPrefix(secret.Name, "token-"+name+"-") {
				must(t, hub.Object("Secret", controlPlane+"/"+secret.Name).
					Patch(ctx, `{metadata: {annotations: {hypershift.openshift.io/ignition-reached: "True"}}}`))
			}
		}
	}
	must(t, real.Patch(ctx, `{spec: {nodeDrainTimeout: 1m}}`))
	g.Eventually(ctx, real.Get, patience).Should(match.Observed(hyperv1.NodePoolAllNodesHealthyConditionType))
	written, err := real.Get(ctx)
	must(t, err)
	for _, kind := range []string{
		hyperv1.NodePoolAllMachinesReadyConditionType, hyperv1.NodePoolAllNodesHealthyConditionType,
		hyperv1.NodePoolReachedIgnitionEndpoint,
	} {
		c, err := match.ConditionOf(written, kind)
		must(t, err)
		next := hyperv1.NodePoolCondition{
			Type: kind, Status: corev1.ConditionStatus(c.Status), Reason: c.Reason, Message: c.Message,
			LastTransitionTime: pool.CreationTimestamp,
		}
		i := slices.IndexFunc(pool.Status.Conditions, func(c hyperv1.NodePoolCondition) bool { return c.Type == kind })
		if i < 0 {
			pool.Status.Conditions = append(pool.Status.Conditions, next)
			continue
		}
		played := pool.Status.Conditions[i]
		next.LastTransitionTime, next.ObservedGeneration = played.LastTransitionTime, played.ObservedGeneration
		if pool.Status.Conditions[i] = next; played != next {
			t.Errorf("the stand-in wrote\n%+v\nand the operator\n%+v", played, next)
		}
	}
}

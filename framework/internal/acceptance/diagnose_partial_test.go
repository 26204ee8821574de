package acceptance_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

func TestPodsOfSomeNamespacesDoNotClearAPool(t *testing.T) {
	w := stuckPool("c", poolShape{daemons: "1Gi"})
	others := []string{"openshift-machine-config-operator", "openshift-monitoring", "openshift-ovn-kubernetes"}
	for _, node := range w.objects[evidence.Nodes] {
		node.SetAnnotations(map[string]string{
			"machineconfiguration.openshift.io/state": "Done", "k8s.ovn.org/node-subnets": "{}",
		})
		for _, namespace := range others {
			w.add(evidence.Pods, namespace+"/"+node.GetName(), day,
				"metadata: {ownerReferences: [{kind: DaemonSet, name: d, controller: true}]}, spec: {nodeName: %s}",
				node.GetName())
		}
	}
	diagnose(t, w.mustGather(t, t.TempDir())).says(t, autoscalerBug, "", absent)
	for _, namespace := range append(others, "openshift-dns") {
		dir := w.mustGather(t, t.TempDir())
		must(t, os.RemoveAll(filepath.Join(dir, "namespaces", namespace)))
		diagnose(t, dir).says(t, autoscalerBug, "some of its DaemonSet pods", unknown)
	}
}

func TestPodsOfOtherNamespacesDoNotClearTheRouters(t *testing.T) {
	for _, keep := range []int{0, 1} {
		w := newWorld("c").ingress(ingressShape{})
		w.objects[evidence.Pods] = w.objects[evidence.Pods][:keep]
		w.add(evidence.Pods, "shop/web", day, "")
		w.add(evidence.Pods, "bank/web", day, "")
		diagnose(
			t,
			w.without(evidence.Deployments).
				looseFiles(t, t.TempDir())...).says(t, routerBug, "oc get deployments", unknown)
		if keep == 0 {
			diagnose(t, w.looseFiles(t, t.TempDir())...).says(t, routerBug, "oc get pods", unknown)
		}
	}
}

func TestOnlyItsOwnGuestAnswersForAHub(t *testing.T) {
	hub := newWorld("c").hosted(hostedShape{name: "-guest", infrastructure: "SingleReplica"})
	hub.add(evidence.MachinePools, "spokes/worker", day,
		"spec: {autoscaling: {}}, status: {machineSets: [{name: c-guest-worker-0}]}")
	unseen := func(paths ...string) (subjects []string) {
		for _, f := range diagnose(t, append(paths, hub.mustGather(t, t.TempDir()))...).Findings {
			if f.NotCovered && f.Subject != "" {
				subjects = append(subjects, f.Subject)
			}
		}
		return subjects
	}
	guest := func(name string) *world { return stuckPool(name, poolShape{}).ingress(ingressShape{}) }
	both := []string{"MachinePool spokes/worker", "HostedCluster clusters/c-guest"}
	for name, test := range map[string]struct{ got, want []string }{
		"alone":           {unseen(), both},
		"with a stranger": {unseen(guest("stranger").mustGather(t, t.TempDir())), both},
		"with its guest":  {unseen(guest("c-guest").mustGather(t, t.TempDir())), nil},
		"with a dump's name": {
			unseen(guest("nameless").mustGather(t, filepath.Join(t.TempDir(), "hostedcluster-c-guest"))), both[:1],
		},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s, it asks for %v, want %v", name, test.got, test.want)
		}
	}
}

func TestEC2IsAskedForOnlyOnAWS(t *testing.T) {
	for platform, want := range map[string]bool{"type: AWS": true, "type: KubeVirt": false} {
		w := newWorld("c").hosted(hostedShape{joining: time.Hour, platform: platform})
		d := diagnose(t, w.mustGather(t, t.TempDir())).says(t, workerLoopBug, "", present)
		if strings.Contains(d.Text(), "describe-instances") != want {
			t.Errorf("%s:\n%s", platform, d.Text())
		}
	}
}

// asCollected turns a world's folder into what a must-gather or a dump has: no word on which namespaces there are,
// and a file for each object but pods, events and Deployments.
func (w *world) asCollected(t testing.TB) folder {
	files := folder{"timestamp": []byte(collectedAt.Format(evidence.TimestampLayout) + "\n")}
	lists := []evidence.Kind{evidence.Pods, evidence.Events, evidence.Deployments}
	for _, kind := range w.kinds {
		if slices.Contains(lists, kind) && len(w.objects[kind]) > 0 {
			maps.Copy(files, w.evidenceOf(t, kind))
			continue
		}
		for _, object := range w.objects[kind] {
			dir := "cluster-scoped-resources"
			if object.GetNamespace() != "" {
				dir = "namespaces/" + object.GetNamespace()
			}
			files[path.Join(dir, cmp.Or(kind.Group, "core"), kind.Plural, object.GetName()+".yaml")] = asYAML(t, object)
		}
	}
	delete(files, evidence.CoverageFile)
	files["cluster-scoped-resources/config.openshift.io/clusterversions/version.yaml"] = []byte(
		"apiVersion: config.openshift.io/v1\nkind: ClusterVersion\nmetadata: {name: version}\n")
	return files
}

func TestAMustGatherNeedsAllPodsToClearAPool(t *testing.T) {
	w := stuckPool("c", poolShape{daemons: "1Gi"})
	gathered := w.asCollected(t).write(t, t.TempDir())
	diagnose(t, gathered).says(t, autoscalerBug, "oc get pods -A", unknown)
	diagnose(t, gathered, writeFile(t, "pods.yaml", "%s", w.list(t, evidence.Pods))).says(t, autoscalerBug, "", absent)
	strangers := writeFile(t, "pods.yaml", "%s", stuckPool("other", poolShape{}).list(t, evidence.Pods))
	diagnose(t, gathered, strangers).hasClusters(t, 2).says(t, autoscalerBug, "oc get pods -A", unknown)
	stuckPool("c", poolShape{}).asCollected(t).diagnose(t).says(t, autoscalerBug, "not collected may need", present)
}

func TestAListCoversOnlyItsNamespace(t *testing.T) {
	w := newWorld("c")
	w.node("worker", day, "")
	nodes := string(w.list(t, evidence.Nodes))
	const empty = `{"apiVersion": %q, "kind": "%sList", "items": []}`
	bundle := func(pods, deployments string) string {
		dir := t.TempDir()
		save(t, filepath.Join(dir, "cluster-resources/nodes.yaml"), []byte(nodes))
		save(t, filepath.Join(dir, pods), fmt.Appendf(nil, empty, "v1", "Pod"))
		save(t, filepath.Join(dir, deployments), fmt.Appendf(nil, empty, "apps/v1", "Deployment"))
		return dir
	}
	for namespace, want := range map[string]diagnosis.Status{"default": unknown, apis.IngressNamespace: absent} {
		dir := bundle("cluster-resources/pods/"+namespace+".json", "cluster-resources/deployments/"+namespace+".json")
		diagnose(t, dir).says(t, routerBug, "", want)
	}
	diagnose(t, bundle("pods.json", "deployments.json")).says(t, routerBug, "", unknown)

	// Another namespace may have a cluster that uses the same hosts.
	site := newWorld("c").site(siteShape{hosts: []string{"0", "0", "0", "0"}, alone: true})
	files := site.without(evidence.HostedClusters).looseFiles(t, t.TempDir())
	for name, want := range map[string]diagnosis.Status{"hc.yaml": unknown, evidence.HostedClusters.String() +
		".yaml": absent} {
		clusters := writeFile(t, name, "%s", site.list(t, evidence.HostedClusters))
		diagnose(t, append(files, clusters)...).says(t, agentBug, "", want, want)
	}
}

package acceptance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

func TestPodsOfSomeNamespacesDoNotClearAPool(t *testing.T) {
	w := stuckPool("c", poolShape{daemons: "1Gi"})
	others := []string{"openshift-machine-config-operator", "openshift-monitoring", "openshift-ovn-kubernetes"}
	for _, node := range w.objects[evidence.Nodes] {
		node.SetAnnotations(map[string]string{"machineconfiguration.openshift.io/state": "Done", "k8s.ovn.org/node-subnets": "{}"})
		for _, namespace := range others {
			w.add(evidence.Pods, namespace+"/"+node.GetName(), day, "metadata: {ownerReferences: [{kind: DaemonSet, name: d, controller: true}]}, spec: {nodeName: %s}", node.GetName())
		}
	}
	diagnose(t, w.mustGather(t, t.TempDir())).says(t, autoscalerBug, "", absent)
	for _, namespace := range append(others, "openshift-dns") {
		dir := w.mustGather(t, t.TempDir())
		must(t, os.RemoveAll(filepath.Join(dir, "namespaces", namespace)))
		diagnose(t, dir).says(t, autoscalerBug, "not all of its DaemonSet pods", unknown)
	}
}

func TestPodsOfOtherNamespacesDoNotClearTheRouters(t *testing.T) {
	for _, keep := range []int{0, 1} {
		w := newWorld("c").ingress(ingressShape{})
		w.objects[evidence.Pods] = w.objects[evidence.Pods][:keep]
		w.add(evidence.Pods, "shop/web", day, "")
		w.add(evidence.Pods, "bank/web", day, "")
		diagnose(t, w.without(evidence.Deployments).looseFiles(t, t.TempDir())...).says(t, routerBug, "oc get deployments", unknown)
		if keep == 0 {
			diagnose(t, w.looseFiles(t, t.TempDir())...).says(t, routerBug, "oc get pods", unknown)
		}
	}
}

func TestOnlyItsOwnGuestAnswersForAHub(t *testing.T) {
	hub := newWorld("c").hosted(hostedShape{name: "-guest", infrastructure: "SingleReplica"})
	hub.add(evidence.MachinePools, "spokes/worker", day, "spec: {autoscaling: {}}, status: {machineSets: [{name: c-guest-worker-0}]}")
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
		"alone":              {unseen(), both},
		"with a stranger":    {unseen(guest("stranger").mustGather(t, t.TempDir())), both},
		"with its guest":     {unseen(guest("c-guest").mustGather(t, t.TempDir())), nil},
		"with a dump's name": {unseen(guest("nameless").mustGather(t, filepath.Join(t.TempDir(), "hostedcluster-c-guest"))), both[:1]},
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

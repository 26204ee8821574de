package autoscaler

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

var now = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) string { return now.Add(-d).Format(time.RFC3339) }

// scene is a made-up cluster of which everything was collected. It has objects as JSON, by NAMESPACE/NAME.
type scene map[evidence.Kind]map[string][]byte

func (scene) Covers(evidence.Query) bool { return true }
func (scene) Dated() bool                { return true }

func (s scene) Collect(_ context.Context, queries ...evidence.Query) *evidence.Snapshot {
	snapshot := evidence.NewSnapshot("scene", now)
	for _, q := range queries {
		snapshot.Add(q.Kind)
		for key, object := range s[q.Kind] {
			if namespace, name, _ := strings.Cut(key, "/"); q.Namespace == "" || q.Namespace == namespace {
				snapshot.AddJSON(q.Kind, namespace, name, object)
			}
		}
	}
	return snapshot
}

// put merges YAML into an object, which is a day old if it is new.
func (s scene) put(kind evidence.Kind, key, format string, args ...any) scene {
	if s[kind] == nil {
		s[kind] = map[string][]byte{}
	}
	if namespace, name, _ := strings.Cut(key, "/"); s[kind][key] == nil {
		s[kind][key] = fmt.Appendf(nil, `{"metadata": {"namespace": %q, "name": %q, "creationTimestamp": %q}}`,
			namespace, name, ago(24*time.Hour))
	}
	patch, err := yaml.YAMLToJSONStrict(fmt.Appendf(nil, "{"+format+"}", args...))
	utilruntime.Must(err)
	s[kind][key], err = jsonpatch.MergePatch(s[kind][key], patch)
	utilruntime.Must(err)
	return s
}

func (s scene) without(kind evidence.Kind, key string) scene {
	delete(s[kind], key)
	return s
}

// node has 8 GiB, of which pods can have 6.
func (s scene) node(name, zone string) scene {
	return s.put(evidence.Nodes, "/"+name, `metadata: {labels: {host: %s, topology.kubernetes.io/zone: %s}},
		spec: {providerID: %[1]s}, status: {capacity: {cpu: 2, memory: 8Gi},
		allocatable: {cpu: 2, memory: 6Gi, pods: 9},
		conditions: [{type: Ready, status: "True"}], nodeInfo: {kubeletVersion: v1.34.2}}`, name, zone)
}

func (s scene) pod(key, node, owner, memory string) scene {
	return s.put(evidence.Pods, key, `metadata: {ownerReferences: [{kind: %s, controller: true}]},
		spec: {nodeName: %s, containers: [{resources: {requests: {memory: %s}}}]}`, owner, node, memory)
}

// set adds an autoscaled MachineSet of one node of its name, which DaemonSets hold.
func (s scene) set(name string) scene {
	key := apis.MachineAPINamespace + "/" + name
	return s.put(evidence.MachineSets, key, `metadata: {annotations: {%s: "5"}}`, apis.MaxSizeAnnotation).
		put(evidence.Machines, key, `metadata: {ownerReferences: [{kind: MachineSet, name: %s, controller: true}]},
			status: {nodeRef: {name: %[1]s}}`, name).
		node(name, "a").pod("dns/"+name, name, "DaemonSet", "3200Mi")
}

// overflow has the bug: the pod shop/web on the autoscaled node burst would fit on the fixed node base.
func overflow() scene {
	return scene{}.put(evidence.ClusterAutoscalers, "/default", "").set("burst").
		pod("shop/web", "burst", "ReplicaSet", "1Gi").put(evidence.Pods, "shop/web", "metadata: {labels: {app: web}}").
		node("base", "b").pod("dns/base", "base", "DaemonSet", "3200Mi")
}

type expectation struct {
	name  string
	scene scene
	want  diagnosis.Status
	says  string
}

// check requires what is said of the first subject that ends in burst.
func (e expectation) check(t *testing.T, others ...diagnosis.Cluster) {
	t.Helper()
	findings := diagnose(t.Context(), diagnosis.Evidence{Cluster: e.scene, Others: others})
	for _, f := range findings {
		if strings.HasSuffix(f.Subject, "burst") {
			if text := fmt.Sprint(f.Reason, f.Objects, f.Fixes); f.Status != e.want || !strings.Contains(text, e.says) {
				t.Errorf("%s: got %s: %s\nwant %s with %q", e.name, f.Status, text, e.want, e.says)
			}
			return
		}
	}
	t.Errorf("%s: the pool has no finding among %v", e.name, findings)
}

package gather

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

func TestEveryFormGivesTheSameObject(t *testing.T) {
	const (
		header = "apiVersion: v1\nkind: Pod\n"
		spec   = `spec:
  containers:
  - args:
    - --verbose
    env:
    - name: A
      value: "1"
    name: main
  volumes:
  - emptyDir: {}
    name: scratch
`
		metadata = "metadata:\n  name: a\n  namespace: one\n"
		repeats  = "  annotations:\n    " + evidence.LastApplied + ": '{}'\n  managedFields:\n  - manager: oc\n"
		kindless = metadata + repeats + spec
	)
	var want map[string]any
	must(0, yaml.Unmarshal([]byte(header+metadata+spec), &want))
	list := func(kind, item string) string {
		return "apiVersion: v1\nitems:\n- " + strings.ReplaceAll(strings.TrimSpace(item), "\n", "\n  ") + "\nkind: " +
			kind + "\n"
	}
	asJSON := func(text string) []byte { return must(yaml.YAMLToJSON([]byte(text))) }
	for form, data := range map[string][]byte{
		"YAML":                  []byte(header + kindless),
		"JSON":                  asJSON(header + kindless),
		"a YAML list":           []byte(list("List", header+kindless)),
		"a JSON list":           asJSON(list("List", header+kindless)),
		"the API server's list": asJSON(list("PodList", kindless)),
		"a must-gather":         tarred([]byte(header+kindless), "mg/namespaces/one/pods/a/a.yaml"),
		"an Insights archive": gzipped(tarred(asJSON(kindless),
			"config/pod/one/a.json", "conditional/namespaces/one/pods/a/a.json", "namespaces/one/pods/a/a.json")),
	} {
		result, err := readBytes(data)
		if err != nil || len(result.Clusters) != 1 || result.PassedOver != nil {
			t.Errorf("%s: got %+v and %v", form, result, err)
			continue
		}
		snapshot := result.Clusters[0].Collect(t.Context(), evidence.Query{Kind: evidence.Pods})
		got, err := evidence.List[map[string]any](snapshot, evidence.Pods)
		if err != nil || len(got) != 1 || !reflect.DeepEqual(got[0], want) {
			t.Errorf("%s: got %v and %v, want %v", form, got, err, want)
		}
	}
}

func TestInsightsCoversMachineSetsAndNotPods(t *testing.T) {
	object := []byte(`{"metadata": {"name": "a", "namespace": "openshift-machine-api"}}`)
	archive := tarred(object, "machinesets/openshift-machine-api/a.json", "config/pod/openshift-machine-api/a.json")
	kinds := []evidence.Kind{evidence.MachineSets, evidence.Pods}
	result := must(Read(Request{Paths: []string{Stdin}, Stdin: bytes.NewReader(archive), Kinds: kinds,
		Limits: smallLimits}))
	cluster := result.Clusters[0]
	if !cluster.Covers(evidence.Query{Kind: evidence.MachineSets}) ||
		cluster.Covers(evidence.Query{Kind: evidence.Pods, Namespace: "openshift-machine-api"}) {
		t.Errorf("it lists %v, and has folders of %v", cluster.listed, cluster.folders)
	}
}

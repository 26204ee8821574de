package acceptance_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/cli"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// collectedAt is long ago, so that a judge that looked at the clock would be caught.
var collectedAt = time.Date(2024, 3, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) string { return collectedAt.Add(-d).Format(time.RFC3339) }

// world is a made-up cluster, for repro diagnose.
type world struct {
	// name is in every name and UID.
	name    string
	kinds   []evidence.Kind
	objects map[evidence.Kind][]*unstructured.Unstructured
}

func newWorld(name string) *world {
	return &world{name: name, objects: map[evidence.Kind][]*unstructured.Unstructured{}}
}

// has says that the kinds were collected.
func (w *world) has(kinds ...evidence.Kind) *world {
	for _, kind := range kinds {
		if !slices.Contains(w.kinds, kind) {
			w.kinds = append(w.kinds, kind)
		}
	}
	return w
}

func (w *world) without(kind evidence.Kind) *world {
	return &world{
		w.name,
		slices.DeleteFunc(slices.Clone(w.kinds), func(k evidence.Kind) bool { return k == kind }),
		w.objects,
	}
}

// add takes [NAMESPACE/]NAME, and the rest of the object as YAML.
func (w *world) add(
	kind evidence.Kind, key string, age time.Duration, format string, args ...any,
) *unstructured.Unstructured {
	object := &unstructured.Unstructured{Object: map[string]any{}}
	if err := yaml.Unmarshal(fmt.Appendf(nil, "{"+format+"}", args...), &object.Object); err != nil {
		panic(err)
	}
	object.SetGroupVersionKind(kind.GroupVersionKind)
	namespace, name := filepath.Split(key)
	object.SetNamespace(strings.TrimSuffix(namespace, "/"))
	object.SetName(name)
	metadata := object.Object["metadata"].(map[string]any)
	metadata["uid"] = w.name + "-" + kind.Kind + "-" + key
	metadata["resourceVersion"] = "100"
	metadata["creationTimestamp"] = ago(age)
	w.has(kind).objects[kind] = append(w.objects[kind], object)
	return object
}

// mustGather writes the world in that layout.
func (w *world) mustGather(t testing.TB, dir string) string {
	t.Helper()
	snapshot := evidence.NewSnapshot(w.name, collectedAt)
	for _, kind := range w.kinds {
		snapshot.Add(kind, w.objects[kind]...)
	}
	must(t, snapshot.Write(dir))
	return dir
}

// list is what oc get KIND -A -o yaml prints.
func (w *world) list(t testing.TB, kinds ...evidence.Kind) []byte {
	t.Helper()
	items := []*unstructured.Unstructured{}
	for _, kind := range kinds {
		items = append(items, w.objects[kind]...)
	}
	text, err := yaml.Marshal(map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
	must(t, err)
	return text
}

// looseFiles saves each kind as the commands for an unknown finding do.
func (w *world) looseFiles(t testing.TB, dir string) (paths []string) {
	t.Helper()
	for _, kind := range w.kinds {
		paths = append(paths, save(t, filepath.Join(dir, kind.String()+".yaml"), w.list(t, kind)))
	}
	return paths
}

func save(t testing.TB, path string, data []byte) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, data, 0o644))
	return path
}

type diagnosed struct{ diagnosis.Report }

// diagnose runs the command in this process, which is quick enough for property tests.
func diagnose(t testing.TB, args ...string) (d diagnosed) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	root := cli.Root()
	root.SetArgs(append([]string{"diagnose", "-o", "json"}, args...))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	if err := root.ExecuteContext(t.Context()); json.Unmarshal(stdout.Bytes(), &d.Report) != nil {
		t.Fatalf("diagnose %v printed no report: %v\n%s", args, err, &stderr)
	}
	return d
}

// of returns a bug's findings, but for those that say only that some other cluster was not given.
func (d diagnosed) of(bug string) []diagnosis.Finding {
	return slices.DeleteFunc(slices.Clone(d.Findings),
		func(f diagnosis.Finding) bool { return f.Bug != bug || f.NotCovered && f.Subject != "" })
}

func (d diagnosed) statuses(bug string) (statuses []diagnosis.Status) {
	for _, f := range d.of(bug) {
		statuses = append(statuses, f.Status)
	}
	return statuses
}

// says requires a bug's statuses, the most urgent first, and a text in the report.
func (d diagnosed) says(t testing.TB, bug, text string, want ...diagnosis.Status) diagnosed {
	t.Helper()
	if !slices.Equal(d.statuses(bug), want) || !strings.Contains(d.Text(), text) {
		t.Errorf("want %s to be %v, with %q:\n%s%v", bug, want, text, d.Text(), d.PassedOver)
	}
	return d
}

// gist is the findings without what depends on paths.
func (d diagnosed) gist() string {
	var lines []string
	for _, f := range d.Findings {
		lines = append(lines, fmt.Sprintln(f.Bug, f.Status, f.Subject, f.Objects, f.Remedy))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

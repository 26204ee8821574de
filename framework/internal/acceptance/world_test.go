package acceptance_test

import (
	"archive/tar"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

// These keep YAML by the JSON that it was made from. Worlds share most objects, and printing them is slow.
var yamlByJSON, evidenceByJSON sync.Map

func asYAML(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.Marshal(value)
	must(t, err)
	if text, found := yamlByJSON.Load(string(data)); found {
		return slices.Clone(text.([]byte))
	}
	text, err := yaml.JSONToYAML(data)
	must(t, err)
	yamlByJSON.Store(string(data), slices.Clone(text))
	return text
}

// folder is files by their paths in it.
type folder map[string][]byte

func (f folder) write(t testing.TB, dir string) string {
	t.Helper()
	for name, data := range f {
		save(t, filepath.Join(dir, name), data)
	}
	return dir
}

// evidenceOf is what a run writes of one kind. Nobody may change it.
func (w *world) evidenceOf(t testing.TB, kind evidence.Kind) folder {
	t.Helper()
	key, err := json.Marshal([]any{kind.String(), w.objects[kind]})
	must(t, err)
	if files, found := evidenceByJSON.Load(string(key)); found {
		return files.(folder)
	}
	dir, files, snapshot := t.TempDir(), folder{}, evidence.NewSnapshot(w.name, collectedAt)
	snapshot.Add(kind, w.objects[kind]...)
	must(t, snapshot.Write(dir))
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files[name], err = os.ReadFile(filepath.Join(dir, name))
		}
		return err
	}))
	evidenceByJSON.Store(string(key), files)
	return files
}

// gathered is the world in the layout of a must-gather, as a run writes it.
func (w *world) gathered(t testing.TB) folder {
	t.Helper()
	files := folder{}
	for _, kind := range w.kinds {
		for name, data := range w.evidenceOf(t, kind) {
			if name == evidence.CoverageFile {
				data = slices.Concat(files[name], data)
			}
			files[name] = data
		}
	}
	return files
}

// mustGather writes the world in that layout.
func (w *world) mustGather(t testing.TB, dir string) string {
	t.Helper()
	return w.gathered(t).write(t, dir)
}

// list is what oc get KIND -A -o yaml prints.
func (w *world) list(t testing.TB, kinds ...evidence.Kind) []byte {
	t.Helper()
	items := []map[string]any{}
	for _, kind := range kinds {
		for _, object := range w.objects[kind] {
			items = append(items, object.Object)
		}
	}
	return asYAML(t, map[string]any{"apiVersion": "v1", "kind": "List", "items": items})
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
func diagnose(t testing.TB, args ...string) diagnosed {
	t.Helper()
	return diagnosePiped(t, nil, args...)
}

// diagnose pipes the folder in as an archive, which spares the disk.
func (f folder) diagnose(t testing.TB, paths ...string) diagnosed {
	t.Helper()
	var archive bytes.Buffer
	members := tar.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		must(t, members.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}))
		_, err := members.Write(f[name])
		must(t, err)
	}
	must(t, members.Close())
	if len(f) > 0 {
		paths = append(slices.Clip(paths), "-")
	}
	return diagnosePiped(t, &archive, paths...)
}

func diagnosePiped(t testing.TB, stdin io.Reader, args ...string) (d diagnosed) {
	t.Helper()
	stdout, stderr, err := runDiagnose(t, stdin, append([]string{"-o", "json"}, args...)...)
	if json.Unmarshal([]byte(stdout), &d.Report) != nil {
		t.Fatalf("diagnose %v printed no report: %v\n%s", args, err, stderr)
	}
	return d
}

func runDiagnose(t testing.TB, stdin io.Reader, args ...string) (stdout, stderr string, err error) {
	var out, errOut strings.Builder
	root := cli.Root()
	root.SetArgs(append([]string{"diagnose"}, args...))
	root.SetIn(stdin)
	root.SetOut(&out)
	root.SetErr(&errOut)
	err = root.ExecuteContext(t.Context())
	return out.String(), errOut.String(), err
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

package evidence

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// TimestampLayout is how a must-gather's timestamp file gives the time of collection.
const TimestampLayout = "2006-01-02 15:04:05.999999999 -0700 MST"

// CoverageFile has a line for each kind that was listed in all namespaces, with those in which it had objects.
const CoverageFile = "all-namespaces.txt"

// LastApplied is a second copy of an object, as text, in which a variable's name no longer gives its value away.
const LastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// Write saves the snapshot under dir in must-gather layout, without Secrets or credentials. A kind that failed is named
// in not-collected.txt and gets no file, so that nobody reads it as empty.
func (s *Snapshot) Write(dir string) error {
	errs := []error{writeFile(filepath.Join(dir, "timestamp"), []byte(s.Now.UTC().Format(TimestampLayout)+"\n"))}
	if err := s.Err(); err != nil {
		errs = append(errs, writeFile(filepath.Join(dir, "not-collected.txt"), []byte(redact.Text(err.Error())+"\n")))
	}
	for name, data := range s.Files {
		errs = append(errs, writeFile(filepath.Join(dir, name), []byte(redact.Text(string(data)))))
	}
	var coverage []byte
	for _, entry := range s.sorted() {
		if entry.err != nil || entry.kind.Kind == "Secret" {
			continue
		}
		byNamespace := entry.byNamespace()
		for namespace, objects := range byNamespace {
			errs = append(errs, entry.write(dir, namespace, objects))
		}
		if _, whole := byNamespace[""]; !whole && entry.covers("") {
			namespaces := slices.Sorted(maps.Keys(byNamespace))
			coverage = fmt.Appendf(coverage, "%s: %s\n", entry.kind, strings.Join(namespaces, " "))
		}
	}
	if coverage != nil {
		errs = append(errs, writeFile(filepath.Join(dir, CoverageFile), coverage))
	}
	return errors.Join(errs...)
}

// byNamespace includes the namespaces that were listed and found empty.
func (c *collected) byNamespace() map[string][]*unstructured.Unstructured {
	objects := map[string][]*unstructured.Unstructured{}
	for _, q := range c.asked {
		if q.Namespace != "" {
			objects[q.Namespace] = nil
		}
	}
	if len(c.objects) == 0 && c.covers("") {
		objects[""] = nil
	}
	for _, object := range c.sorted() {
		objects[object.GetNamespace()] = append(objects[object.GetNamespace()], object)
	}
	return objects
}

// write makes a list only of a whole namespace. What labels selected gets a file for each object.
func (c *collected) write(dir, namespace string, objects []*unstructured.Unstructured) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(c.kind.GroupVersion().WithKind(c.kind.Kind + "List"))
	for _, object := range objects {
		object = object.DeepCopy()
		Tidy(object)
		redact.Fields(object.Object)
		list.Items = append(list.Items, *object)
	}
	scope := "cluster-scoped-resources"
	if namespace != "" {
		scope = filepath.Join("namespaces", namespace)
	}
	base := filepath.Join(dir, scope, cmp.Or(c.kind.Group, "core"), c.kind.Plural)
	if c.covers(namespace) {
		return writeYAML(base, list)
	}
	var errs []error
	for _, object := range list.Items {
		errs = append(errs, writeYAML(filepath.Join(base, object.GetName()), &object))
	}
	return errors.Join(errs...)
}

// Tidy drops the two fields that only repeat the others. Nothing else is dropped from evidence, in any form.
func Tidy(object *unstructured.Unstructured) {
	object.SetManagedFields(nil)
	unstructured.RemoveNestedField(object.Object, "metadata", "annotations", LastApplied)
	if len(object.GetAnnotations()) == 0 {
		object.SetAnnotations(nil)
	}
}

func writeYAML(base string, value json.Marshaler) error {
	data, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(base+".yaml", append([]byte("---\n"), data...))
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

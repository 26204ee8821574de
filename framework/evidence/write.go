package evidence

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// TimestampLayout is how a must-gather's timestamp file gives the time of collection.
const TimestampLayout = "2006-01-02 15:04:05.999999999 -0700 MST"

// Write saves the snapshot under dir in must-gather layout, without Secrets or credentials. A kind that failed is named in
// not-collected.txt and gets no file, so that nobody reads it as empty.
func (s *Snapshot) Write(dir string) error {
	errs := []error{writeFile(filepath.Join(dir, "timestamp"), []byte(s.Now.UTC().Format(TimestampLayout)+"\n"))}
	if err := s.Err(); err != nil {
		errs = append(errs, writeFile(filepath.Join(dir, "not-collected.txt"), []byte(redact.Text(err.Error())+"\n")))
	}
	for name, data := range s.Files {
		errs = append(errs, writeFile(filepath.Join(dir, name), []byte(redact.Text(string(data)))))
	}
	for _, entry := range s.sorted() {
		if entry.err != nil || entry.kind.Kind == "Secret" {
			continue
		}
		byNamespace := map[string][]*unstructured.Unstructured{}
		for _, namespace := range entry.asked {
			byNamespace[namespace] = nil
		}
		if len(entry.objects)+len(entry.asked) == 0 {
			byNamespace[""] = nil
		}
		for _, object := range entry.sorted() {
			byNamespace[object.GetNamespace()] = append(byNamespace[object.GetNamespace()], object)
		}
		for namespace, objects := range byNamespace {
			errs = append(errs, writeList(dir, namespace, entry.kind, objects))
		}
	}
	return errors.Join(errs...)
}

func writeList(dir, namespace string, kind Kind, objects []*unstructured.Unstructured) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	for _, object := range objects {
		object = object.DeepCopy()
		object.SetManagedFields(nil)
		// A second copy of the object, as text, in which a variable's name no longer gives its value away.
		unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration")
		redact.Fields(object.Object)
		list.Items = append(list.Items, *object)
	}
	data, err := yaml.Marshal(list)
	if err != nil {
		return err
	}
	scope := "cluster-scoped-resources"
	if namespace != "" {
		scope = filepath.Join("namespaces", namespace)
	}
	return writeFile(filepath.Join(dir, scope, cmp.Or(kind.Group, "core"), kind.Plural+".yaml"), append([]byte("---\n"), data...))
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

package match

import (
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
)

// checkSchema follows the object's CRD as far as that names its fields.
func (f *field) checkSchema(object *unstructured.Unstructured) error {
	at, _ := subject.Schema(object.GroupVersionKind())
	if len(f.names) > 0 && f.names[0] == "metadata" {
		return f.checkPath(&metav1.PartialObjectMetadata{})
	}
	for i, name := range f.names {
		if at == nil || i == 0 && (name == "apiVersion" || name == "kind") {
			return nil
		}
		switch next, listed := at.Properties[name]; {
		case listed:
			at = &next
		case at.AdditionalProperties != nil:
			at = at.AdditionalProperties.Schema
		case ptr.Deref(at.XPreserveUnknownFields, false) || at.XEmbeddedResource:
			return nil
		default:
			return fmt.Errorf("could not find field %s in the CRD of %s", f.path, object.GetKind())
		}
	}
	return nil
}

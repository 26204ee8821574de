package extract

import (
	"maps"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
)

// dropServerFields leaves what a client could have written, the status included.
func (e *extraction) dropServerFields(o *object) {
	old := o.meta
	if old.GetDeletionTimestamp() != nil {
		e.leaveOut("%s: its deletion, which the spec has to ask for again", describe(o.Object))
	}
	delete(o.content.Object, "metadata")
	eachMap(o.content.Object, dropIdentity)
	eachMap(o.content.Object["status"], func(fields map[string]any) {
		// A new object's generation is 1, and a status that was behind stays behind.
		if observed, has := fields["observedGeneration"].(int64); has {
			fields["observedGeneration"] = max(0, min(1, 1+observed-old.GetGeneration()))
		}
	})
	annotations := map[string]string{fixture.MayExist: "true"}
	maps.Copy(annotations, old.GetAnnotations())
	delete(annotations, evidence.LastApplied)
	o.content.SetName(o.Name)
	o.content.SetNamespace(o.Namespace)
	o.content.SetLabels(old.GetLabels())
	o.content.SetAnnotations(annotations)
	o.content.SetFinalizers(old.GetFinalizers())
	e.keepOwners(o, old.GetOwnerReferences())

	spec, _ := o.content.Object["spec"].(map[string]any)
	switch {
	case o.is(evidence.Namespaces):
		delete(o.content.Object, "spec")
		delete(o.content.Object, "status")
		// OpenShift exempts pods from it that the lab would refuse.
		unstructured.RemoveNestedField(o.content.Object, "metadata", "labels", "pod-security.kubernetes.io/enforce")
	case spec == nil:
	case o.is(evidence.Services):
		dropAllocations(spec)
	case o.is(evidence.Pods):
		e.dropAdmitted(o, spec)
	case o.Group == "batch" && o.Kind == "Job" && spec["selector"] != nil:
		spec["manualSelector"] = true // The server made it of the old uid, and its pods have those labels.
	}
}

func eachMap(value any, visit func(map[string]any)) {
	switch value := value.(type) {
	case map[string]any:
		visit(value)
		for _, field := range value {
			eachMap(field, visit)
		}
	case []any:
		for _, item := range value {
			eachMap(item, visit)
		}
	}
}

// dropIdentity is for references and templates.
func dropIdentity(fields map[string]any) {
	if fields["kind"] != nil && fields["name"] != nil {
		delete(fields, "uid")
		delete(fields, "resourceVersion")
	}
	if metadata, has := fields["metadata"].(map[string]any); has {
		delete(metadata, "creationTimestamp")
	}
}

// keepOwners leaves out each uid, which a fixture fills in.
func (e *extraction) keepOwners(o *object, references []metav1.OwnerReference) {
	var kept []metav1.OwnerReference
	for _, reference := range references {
		i := slices.IndexFunc(o.owners, func(owner *object) bool {
			return owner.Name == reference.Name && isOwner(reference)(owner.Object)
		})
		if i < 0 {
			e.leaveOut("%s: its reference to the owner %s %s, which would not exist before it",
				describe(o.Object), reference.Kind, reference.Name)
			continue
		}
		reference.APIVersion = o.owners[i].content.GetAPIVersion()
		kept = append(kept, reference)
	}
	o.content.SetOwnerReferences(kept)
	eachMap(o.content.Object["metadata"], dropIdentity)
}

// dropAllocations removes what a Service got from its cluster's networks.
func dropAllocations(spec map[string]any) {
	if spec["clusterIP"] != "None" {
		delete(spec, "clusterIP")
	}
	for _, key := range []string{"clusterIPs", "ipFamilies", "ipFamilyPolicy", "healthCheckNodePort"} {
		delete(spec, key)
	}
	eachMap(spec["ports"], func(port map[string]any) { delete(port, "nodePort") })
}

// dropAdmitted removes what admission adds to a pod, and what it would refuse in a new one.
func (e *extraction) dropAdmitted(o *object, spec map[string]any) {
	for _, key := range []string{"priority", "preemptionPolicy", "overhead"} {
		delete(spec, key)
	}
	refused := []string{"ephemeralContainers"}
	for key, kind := range map[string]string{"priorityClassName": "PriorityClass", "runtimeClassName": "RuntimeClass"} {
		name, _ := spec[key].(string)
		everywhere := kind == "PriorityClass" && strings.HasPrefix(name, "system-")
		if !everywhere && !slices.ContainsFunc(o.names, func(class *object) bool { return class.Kind == kind }) {
			refused = append(refused, key)
		}
	}
	for _, key := range slices.Sorted(slices.Values(refused)) {
		if spec[key] != nil {
			delete(spec, key)
			e.leaveOut("%s: spec.%s, which the lab would refuse", describe(o.Object), key)
		}
	}
}

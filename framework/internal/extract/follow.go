package extract

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

// follow returns what belongs to the roots, in an order in which it can be created. What a merely named object owns
// is not taken, or one Machine would bring all the others of its set.
func (e *extraction) follow(roots []*gather.Object) ([]*object, error) {
	for _, root := range roots {
		if o, err := decode(root); err != nil {
			return nil, err
		} else if why := whyNot(o); why != "" {
			return nil, fmt.Errorf("--object: %s cannot be a fixture: %s", describe(root), why)
		}
	}
	var family []*object
	for queue, seen := slices.Clone(roots), map[*gather.Object]bool{}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next], queue = true, append(queue, e.byOwner[next.UID]...)
			if o := e.take(next); o != nil {
				family = append(family, o)
			}
		}
	}
	return e.inOrder(family), nil
}

// take also takes the object's namespace, its owners and what it names. It returns nil for what is left out.
func (e *extraction) take(found *gather.Object) *object {
	if o, seen := e.taken[found]; seen {
		return o
	}
	o, err := decode(found)
	if e.taken[found] = nil; err != nil {
		e.leaveOut("%v", err)
		return nil
	} else if why := whyNot(o); why != "" {
		e.leaveOut("%s: %s", describe(found), why)
		return nil
	}
	e.taken[found] = o
	if o.Namespace != "" {
		o.names = e.takeAll(e.namespace(o.Namespace))
	}
	for _, reference := range o.meta.OwnerReferences {
		o.owners = append(o.owners, e.takeAll(e.named(o.Namespace, reference.Name, isOwner(reference)))...)
	}
	for _, r := range referencesIn(o) {
		named := e.named(r.namespace, r.name, r.fits)
		if o.names = append(o.names, e.takeAll(named)...); len(named) == 0 && r.kind != "" {
			e.leaveOut("%s %s: it is named, but was not collected", r.kind, r.name)
		}
	}
	return o
}

func (e *extraction) takeAll(found []*gather.Object) (taken []*object) {
	for _, one := range found {
		if o := e.take(one); o != nil {
			taken = append(taken, o)
		}
	}
	return taken
}

// isOwner refuses a later object of the owner's name.
func isOwner(reference metav1.OwnerReference) func(*gather.Object) bool {
	return func(o *gather.Object) bool {
		return o.GroupKind == schema.FromAPIVersionAndKind(reference.APIVersion, reference.Kind).GroupKind() &&
			(reference.UID == "" || o.UID == "" || o.UID == string(reference.UID))
	}
}

// namespace makes up one that was not collected.
func (e *extraction) namespace(name string) []*gather.Object {
	kind := evidence.Namespaces.GroupKind()
	if len(e.named("", name, ofKind(kind))) == 0 {
		e.byName[name] = append(e.byName[name], &gather.Object{
			GroupKind: kind, Name: name, JSON: []byte(`{"apiVersion": "v1", "kind": "Namespace"}`),
		})
	}
	return e.named("", name, ofKind(kind))
}

// inOrder puts namespaces and owners first, as the server needs. Otherwise an object comes after what it names, since
// the component acts on it at once.
func (e *extraction) inOrder(family []*object) (ordered []*object) {
	var namespaces, preferred []*object
	visited := map[*object]bool{}
	var visit func(*object)
	visit = func(o *object) {
		if visited[o] {
			return
		}
		visited[o] = true
		for _, other := range slices.Concat(o.owners, o.names) {
			visit(other)
		}
		if o.is(evidence.Namespaces) {
			namespaces = append(namespaces, o)
		} else {
			preferred = append(preferred, o)
		}
	}
	for _, o := range family {
		visit(o)
	}
	// placed is false while an object waits for its owners.
	placed := map[*object]bool{}
	var place func(*object)
	place = func(o *object) {
		if _, begun := placed[o]; begun {
			return
		}
		placed[o] = false
		for _, owner := range o.owners {
			place(owner)
		}
		o.owners = slices.DeleteFunc(o.owners, func(owner *object) bool { return !placed[owner] })
		placed[o], ordered = true, append(ordered, o)
	}
	for _, o := range slices.Concat(namespaces, preferred) {
		place(o)
	}
	return ordered
}

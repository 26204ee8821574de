package gather

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// otherKind stands in a catalog for all the kinds that it does not name.
var otherKind = evidence.NewKind("*", "*", "*", "*")

func (c catalog) hasOthers() bool { return slices.Contains(c, otherKind) }

// EveryKind makes a Request read all objects, Secrets among them.
func EveryKind() []evidence.Kind {
	kinds := []evidence.Kind{otherKind}
	for _, p := range insightsPaths { // Their files may not say what they hold.
		kinds = append(kinds, p.kind)
	}
	return kinds
}

// Object is one of a cluster, not yet decoded.
type Object struct {
	schema.GroupKind
	// Plural is empty unless the path of its file gave it.
	Plural               string
	Namespace, Name, UID string
	// Owners are UIDs.
	Owners []string
	JSON   []byte
}

// Objects are in the order of their kinds and names.
func (c *Cluster) Objects() (all []*Object) {
	for o := range maps.Values(c.objects) {
		all = append(all, &Object{o.kind, o.plural, o.namespace, o.name, o.uid, o.owners, o.json})
	}
	slices.SortFunc(all, func(a, b *Object) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Group, b.Group),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return all
}

package extract

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

// index has all objects of one cluster.
type index struct {
	all []*gather.Object
	// byOwner goes by UID.
	byName, byOwner map[string][]*gather.Object
}

func newIndex(all []*gather.Object) index {
	x := index{all, map[string][]*gather.Object{}, map[string][]*gather.Object{}}
	for _, o := range all {
		x.byName[o.Name] = append(x.byName[o.Name], o)
		for _, owner := range o.Owners {
			x.byOwner[owner] = append(x.byOwner[owner], o)
		}
	}
	delete(x.byOwner, "")
	return x
}

// named has what a name can mean in a namespace.
func (x index) named(namespace, name string, fits func(*gather.Object) bool) []*gather.Object {
	return slices.DeleteFunc(slices.Clone(x.byName[name]), func(o *gather.Object) bool {
		return o.Namespace != "" && o.Namespace != namespace || !fits(o)
	})
}

func ofKind(kinds ...schema.GroupKind) func(*gather.Object) bool {
	return func(o *gather.Object) bool { return slices.Contains(kinds, o.GroupKind) }
}

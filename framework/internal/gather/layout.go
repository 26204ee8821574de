package gather

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const (
	clusterScoped = "cluster-scoped-resources"
	namespaced    = "namespaces"
)

// catalog is the kinds that are read: the judges', and those that tell one cluster from another.
type catalog []evidence.Kind

func newCatalog(kinds []evidence.Kind) (c catalog) {
	for _, kind := range slices.Concat(kinds, []evidence.Kind{
		evidence.APIServices, evidence.Nodes, evidence.ClusterVersions, evidence.Infrastructures,
		evidence.HostedClusters,
	}) {
		if !slices.Contains(c, kind) {
			c = append(c, kind)
		}
	}
	return c
}

func (c catalog) where(is func(evidence.Kind) bool) (kinds []schema.GroupKind) {
	for _, kind := range c {
		if slices.ContainsFunc(forms(kind), is) {
			kinds = append(kinds, kind.GroupKind())
		}
	}
	return kinds
}

func (c catalog) has(kind schema.GroupKind) bool { return among(c, kind) || c.hasOthers() }

// kind takes one that the catalog has.
func (c catalog) kind(kind schema.GroupKind) evidence.Kind {
	return c[slices.IndexFunc(c, func(k evidence.Kind) bool { return k.GroupKind() == kind })]
}

// place is what a file's path says it holds.
type place struct {
	// laidOut marks the layout of oc adm inspect, which must-gathers and dumps share. Root is the folder that it starts
	// in.
	laidOut bool
	root    string
	// insights marks a path that only an Insights archive has, and withGroup a loose file named PLURAL.GROUP.
	insights, withGroup bool
	// kinds has several for a loose file whose name fits several, such as machines.yaml.
	kinds []schema.GroupKind
	// plural is what the layout calls the kind.
	plural string
	// name is empty for a list.
	namespace, name string
}

// locate reads a path from its end, so that the layout may start at any depth:
//
//	cluster-scoped-resources/GROUP/PLURAL[/NAME].yaml
//	namespaces/NAMESPACE/GROUP/PLURAL[/NAME].yaml
//	namespaces/NAMESPACE/pods/NAME/NAME.yaml
//	namespaces/NAMESPACE/NAMESPACE.yaml
func (c catalog) locate(name string) place {
	if at, found := c.locateInInsights(name); found {
		return at
	}
	parts := strings.Split(strings.TrimSuffix(name, path.Ext(name)), "/")
	for i := max(len(parts)-5, 0); i < len(parts)-2; i++ {
		at, rest := place{laidOut: true, root: strings.Join(parts[:i], "/")}, parts[i+1:]
		if parts[i] == namespaced {
			at.namespace, rest = rest[0], rest[1:]
		} else if parts[i] != clusterScoped || len(rest) > 3 {
			continue
		}
		switch {
		case len(rest) == 1 && rest[0] != at.namespace:
			continue
		case len(rest) == 1:
			at.namespace, rest = "", []string{"core", "namespaces", rest[0]}
		case len(rest) == 3 && rest[0] == "pods":
			rest = []string{"core", "pods", rest[2]}
		}
		at.kinds = c.where(
			func(k evidence.Kind) bool { return cmp.Or(k.Group, "core") == rest[0] && k.Plural == rest[1] })
		if at.plural = rest[1]; at.kinds == nil && c.hasOthers() {
			at.kinds = []schema.GroupKind{otherKind.GroupKind()}
		}
		if len(rest) == 3 {
			at.name = rest[2]
		}
		return at
	}
	base := strings.ToLower(parts[len(parts)-1])
	// A support bundle has cluster-resources/PLURAL/NAMESPACE.json.
	if n := len(parts); n >= 3 && parts[n-3] == "cluster-resources" {
		return place{kinds: c.named(parts[n-2]), namespace: base}
	}
	return place{kinds: c.named(base), withGroup: strings.Contains(base, ".")}
}

func (c catalog) named(name string) []schema.GroupKind {
	return c.where(func(k evidence.Kind) bool {
		return name == k.String() || name == k.Plural || name == strings.ToLower(k.Kind)
	})
}

// locateFolder gives a folder inside the layout all the kinds that its path leaves open.
func (c catalog) locateFolder(name string) place {
	at := place{}
	for _, kind := range c {
		group := cmp.Or(kind.Group, "core")
		for _, rest := range []string{".yaml", "/" + kind.Plural + ".yaml", "/" + group + "/" + kind.Plural + ".yaml"} {
			if found := c.locate(name + rest); found.laidOut && slices.Contains(found.kinds, kind.GroupKind()) {
				at = place{
					laidOut:   true,
					root:      found.root,
					namespace: found.namespace,
					kinds:     append(at.kinds, kind.GroupKind()),
				}
			}
		}
	}
	return at
}

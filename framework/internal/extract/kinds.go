package extract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/gather"
)

var (
	secrets    = schema.GroupKind{Kind: "Secret"}
	configMaps = schema.GroupKind{Kind: "ConfigMap"}

	// serversOwn are the groups whose objects change the API server. A webhook would have it dial the cluster's hosts.
	serversOwn = []string{
		"admissionregistration.k8s.io", "apiextensions.k8s.io", "apiregistration.k8s.io",
		"flowcontrol.apiserver.k8s.io",
	}
	stable = regexp.MustCompile(`^v\d+$`)
)

// whyNot says why an object cannot be a fixture, or nothing.
func whyNot(o *object) string {
	kind := o.content.GroupVersionKind()
	switch builtIn := scheme.Scheme.IsGroupRegistered(kind.Group); {
	case kind.Version == "":
		return "it has no apiVersion"
	case o.Namespace != "" && validation.IsDNS1123Label(o.Namespace) != nil:
		return fmt.Sprintf("%q cannot be the name of a namespace", o.Namespace)
	case o.is(evidence.Events):
		return "it only tells what happened"
	case slices.Contains(serversOwn, kind.Group):
		return "it would change the lab's API server"
	case builtIn && (!stable.MatchString(kind.Version) || !scheme.Scheme.Recognizes(kind)),
		!builtIn && (apihelpers.IsProtectedCommunityGroup(kind.Group) || !strings.Contains(kind.Group, ".")):
		return "the lab serves no such kind in " + kind.GroupVersion().String()
	}
	return ""
}

func (o *object) is(kind evidence.Kind) bool { return o.GroupKind == kind.GroupKind() }

// pluralOf guesses where no path has given it.
func pluralOf(o *gather.Object) string {
	switch kind := strings.ToLower(o.Kind); {
	case o.Plural != "":
		return o.Plural
	case strings.HasSuffix(kind, "ay"), strings.HasSuffix(kind, "ey"):
		return kind + "s"
	case strings.HasSuffix(kind, "ts"):
		return kind
	}
	plural, _ := meta.UnsafeGuessKindToResource(o.WithVersion(""))
	return plural.Resource
}

func customKinds(objects []*object) (kinds component.Kinds) {
	for _, o := range objects {
		kind, list := evidence.Kind{GroupVersionKind: o.content.GroupVersionKind()}, &kinds.Namespaced
		if kind.Plural = pluralOf(o.Object); o.Namespace == "" {
			list = &kinds.ClusterScoped
		}
		listed := func(other evidence.Kind) bool { return other.GroupVersionKind == kind.GroupVersionKind }
		if !scheme.Scheme.IsGroupRegistered(kind.Group) && !slices.ContainsFunc(*list, listed) {
			*list = append(*list, kind)
		}
	}
	return kinds
}

package component_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

func crd(name string) string {
	return "{kind: CustomResourceDefinition, metadata: {name: " + name + "}}"
}

func folder(t *testing.T, files map[string]string) string {
	dir, all := t.TempDir(), fstest.MapFS{}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	NewWithT(t).Expect(os.CopyFS(dir, all)).To(Succeed())
	return dir
}

func suffix(text string) func(*apiextensionsv1.CustomResourceDefinition) {
	return func(definition *apiextensionsv1.CustomResourceDefinition) { definition.Name += text }
}

var widgets = &component.Component{Repository: "lab.invalid/widgets", Checkout: component.Checkout{
	CRDs: []string{"assets/{crds/,}{widget*,widgets,gadgets}.yaml"}, AdaptCRD: suffix(".v1"),
	Variants: []component.Variant{
		{File: "{cmd/,}main.go", Contains: "api/v3", AdaptCRD: suffix(".v3")},
		{File: "{cmd/,}main.go", Contains: "api/v2", AdaptCRD: suffix(".v2")},
	},
}}

func TestACheckoutAndItsCopyAreReadByWhatTheyHold(t *testing.T) {
	for name, test := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"the older place": {map[string]string{"assets/widgets.yaml": crd("w")}, []string{"w.v1"}},
		"the newer place, with one more": {
			map[string]string{"assets/crds/widgets.yaml": crd("w"), "assets/crds/gadgets.yaml": crd("g")},
			[]string{"w.v1", "g.v1"},
		},
		"no variant": {map[string]string{"assets/widgets.yaml": crd("w"), "main.go": "api/v1"}, []string{"w.v1"}},
		"a variant":  {map[string]string{"assets/widgets.yaml": crd("w"), "cmd/main.go": "api/v2"}, []string{"w.v2"}},
		"the first of two variants": {
			map[string]string{"assets/widgets.yaml": crd("w"), "main.go": "api/v2 api/v3"}, []string{"w.v3"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			g, dir, copied := NewWithT(t), folder(t, test.files), filepath.Join(t.TempDir(), "copy")
			source, err := widgets.ReadSource(dir)
			g.Expect(err).To(Succeed())
			var names []string
			for _, definition := range source.CRDs {
				names = append(names, definition.Name)
			}
			g.Expect(names).To(Equal(test.want))
			g.Expect(widgets.CopySource(dir, copied)).To(Succeed())
			g.Expect(widgets.ReadSource(copied)).To(Equal(source))
		})
	}
}

func TestAFolderWithNoneOfTheAlternativesIsRefused(t *testing.T) {
	_, err := widgets.ReadSource(folder(t, map[string]string{"widgets.yaml": crd("w")}))
	NewWithT(t).Expect(err).
		To(MatchError(ContainSubstring("is not a checkout of lab.invalid/widgets: it has no assets/{crds/,}")))
}

func TestTheDigestCoversTheVariantAndNotTheRestOfItsFile(t *testing.T) {
	g := NewWithT(t)
	digest := func(code string) string {
		dir := folder(t, map[string]string{"assets/widgets.yaml": crd("w"), "main.go": code})
		source, err := widgets.ReadSource(dir)
		g.Expect(err).To(Succeed())
		return source.Digest
	}
	g.Expect(digest("api/v2")).To(And(Equal(digest("api/v2, edited")), Not(Equal(digest("api/v1")))))
}

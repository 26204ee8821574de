package payload_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
)

func TestAnImagesSourceIsTheCommitThatItNames(t *testing.T) {
	g, registry, forge := NewWithT(t), payloadtest.NewRegistry(t), payloadtest.Forge(t.TempDir())
	for variable, value := range forge.Env() {
		t.Setenv(variable, value)
	}
	usersOwn := t.TempDir()
	t.Setenv("GIT_DIR", usersOwn)
	c := &component.Component{
		Name: "widgets", Repository: "lab.invalid/widgets", Checkout: component.Checkout{CRDs: []string{"crds/*.yaml"}},
	}
	store, images, commits := &payload.Store{Dir: t.TempDir()}, map[string]string{}, map[string]string{}
	for _, version := range []string{"old", "new"} {
		dir, file := t.TempDir(), &fstest.MapFile{Data: []byte(version)}
		g.Expect(os.CopyFS(dir, fstest.MapFS{"go.mod": file, "crds/a.yaml": file, "vendor/crds/a.yaml": file})).
			To(Succeed())
		commits[version] = forge.Commit(t, c.Repository, dir, ".")
		images[version] = registry.PushBuild("widgets:"+version, commits[version])
	}
	for commit, cause := range map[string]string{
		"": "names no commit", "--upload-pack=x": "names no commit", strings.Repeat("a", 40): "git fetch",
	} {
		g.Expect(store.Source(t.Context(), c, registry.PushBuild("widgets:bad", commit))).
			Error().To(MatchError(ContainSubstring(cause)))
	}
	for version, image := range images {
		dir, err := store.Source(t.Context(), c, image)
		g.Expect(err).To(Succeed())
		g.Expect(os.ReadFile(filepath.Join(dir, "crds/a.yaml"))).To(BeEquivalentTo(version))
		g.Expect(os.ReadDir(dir)).To(HaveExactElements(
			HaveField("Name()", ".commit"), HaveField("Name()", "crds"), HaveField("Name()", "go.mod")))
		g.Expect(payload.CommitIn(dir)).To(Equal(commits[version]))
	}
	g.Expect(os.ReadDir(usersOwn)).To(BeEmpty())

	registry.Close()
	g.Expect(os.RemoveAll(string(forge))).To(Succeed())
	g.Expect(store.Source(t.Context(), c, images["old"])).To(BeADirectory())
}

func TestAnImagesSourceHasEveryAlternativeAndWhatTellsVariantsApart(t *testing.T) {
	g, registry, forge := NewWithT(t), payloadtest.NewRegistry(t), payloadtest.Forge(t.TempDir())
	for variable, value := range forge.Env() {
		t.Setenv(variable, value)
	}
	c := &component.Component{Name: "widgets", Repository: "lab.invalid/widgets", Checkout: component.Checkout{
		CRDs: []string{"assets/{crds/,}widgets/*.yaml"}, Variants: []component.Variant{{File: "operator/main.go"}},
	}}
	checkout, file := t.TempDir(), &fstest.MapFile{}
	g.Expect(os.CopyFS(checkout, fstest.MapFS{
		"assets/widgets/a.yaml": file, "operator/main.go": file, "vendor/operator/main.go": file,
	})).To(Succeed())
	image := registry.PushBuild("widgets:old", forge.Commit(t, c.Repository, checkout, "."))

	dir, err := (&payload.Store{Dir: t.TempDir()}).Source(t.Context(), c, image)
	g.Expect(err).To(Succeed())
	g.Expect(filepath.Join(dir, "assets/widgets/a.yaml")).To(BeARegularFile())
	g.Expect(filepath.Join(dir, "operator/main.go")).To(BeARegularFile())
	g.Expect(filepath.Join(dir, "vendor")).NotTo(BeAnExistingFile())
}

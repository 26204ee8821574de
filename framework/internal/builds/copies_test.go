package builds

import (
	"io"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

var _ = component.Declare(component.Component{
	Name: "templates", Image: component.Image{Path: "templates", Marker: "marker"},
	Checkout: component.Checkout{CRDs: []string{"crd.yaml"}},
})

func TestACommandKeepsABuildAsItFirstWasAndLeavesNoCopy(t *testing.T) {
	g, cache, dir := NewWithT(t), t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("HOME", cache)
	g.Expect(os.CopyFS(dir, fstest.MapFS{"marker": {Data: []byte("old")}, "crd.yaml": {Data: []byte("# old")}})).
		To(Succeed())
	resolve := func(copies *Copies) config.Build {
		named := map[string]string{"templates": dir}
		run := config.Run{Target: config.TargetLab, NoIsolation: true, Component: named, Source: named}
		_, builds, err := Resolve(t.Context(), Request{Run: run, Copies: copies}, io.Discard)
		g.Expect(err).To(Succeed())
		return builds["templates"]
	}
	var killed, running, later Copies
	abandoned, first := resolve(&killed), resolve(&running)
	g.Expect(killed.held.Close()).To(Succeed())
	for _, name := range []string{"marker", "crd.yaml"} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte("# new"), 0o600)).To(Succeed())
	}
	g.Expect(resolve(&later)).To(And(
		HaveField("Digest", Not(Equal(first.Digest))), HaveField("CheckoutDigest", Not(Equal(first.CheckoutDigest)))))
	g.Expect(abandoned.Path).NotTo(BeADirectory())
	g.Expect(resolve(&running)).To(And(Equal(first), HaveField("Source", dir)))
	g.Expect(os.ReadFile(filepath.Join(first.Path, "marker"))).To(BeEquivalentTo("old"))
	g.Expect(os.ReadFile(filepath.Join(first.Checkout, "crd.yaml"))).To(BeEquivalentTo("# old"))
	running.Close()
	later.Close()
	g.Expect(first.Path).NotTo(BeADirectory())
}

package builds

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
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

func TestAProgramIsCopiedUnderTheDigestOfItsContent(t *testing.T) {
	g, of := NewWithT(t), &component.Component{Name: "program"}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "manager")
	content, err := os.ReadFile("/bin/sh")
	g.Expect(errors.Join(err, os.WriteFile(path, content, 0o700))).To(Succeed())
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has a program at hand that the lab could run")
	}
	var copies Copies
	defer copies.Close()
	build, err := copies.program(t.Context(), new(payload.Store), of, path)
	g.Expect(errors.Join(err, os.WriteFile(path, []byte("rebuilt"), 0o700), build.CheckUnchanged())).To(Succeed())
	g.Expect(build).To(And(HaveField("Name", "program"), HaveField("Source", path),
		HaveField("Digest", fmt.Sprintf("sha256:%x", sha256.Sum256(content)))))
	g.Expect(os.ReadFile(build.Path)).To(Equal(content))
}

func TestASourceThatDoesNotParseIsRefusedEveryTime(t *testing.T) {
	g, build := NewWithT(t), config.Build{Name: "templates", Checkout: t.TempDir()}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Setenv("HOME", t.TempDir())
	for _, text := range []string{"# sound", "a: b: c", "a: b: c", "# sound"} {
		g.Expect(os.WriteFile(filepath.Join(build.Checkout, "crd.yaml"), []byte(text), 0o600)).To(Succeed())
		source, parseErr := component.Find(build.Name).ReadSource(build.Checkout)
		got, err := withSourceDigest(build)
		g.Expect(err == nil).To(Equal(text == "# sound"))
		g.Expect(fmt.Sprint(err, got.CheckoutDigest)).To(Equal(fmt.Sprint(parseErr, source.Digest)))
	}
}

package payload_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/components/machineconfig"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	. "github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
)

const (
	oldProgram  = "#!/bin/sh\necho old\n"
	newProgram  = "#!/bin/sh\necho new\n"
	programPath = "usr/bin/cluster-autoscaler"
	templates   = "etc/mcc/templates/"
	sizing      = "common/_base/files/kubelet-auto-sizing.yaml"
)

func TestAProgramIsReadAsTheContainerWouldSeeIt(t *testing.T) {
	old := Layer{{Name: programPath, Content: oldProgram}}
	for title, test := range map[string]struct {
		layers  []Layer
		problem string
	}{
		"upper layer wins": {layers: []Layer{old, {{Name: "./" + programPath, Content: newProgram}}}},
		"lower layer shows": {
			layers: []Layer{{{Name: "/" + programPath, Content: newProgram}}, {{Name: "usr/bin/other"}}},
		},
		"deleted and added": {
			layers: []Layer{old, {{Name: "usr/bin/.wh..wh..opq"}, {Name: programPath, Content: newProgram}}},
		},
		"relative link": {
			layers: []Layer{{{Name: "opt/ca", Content: newProgram}}, {{Name: programPath, Symlink: "../../opt/ca"}}},
		},
		"absolute link": {
			layers: []Layer{{{Name: programPath, Symlink: "/opt/ca"}}, {{Name: "opt/ca", Content: newProgram}}},
		},
		"linked folder": {
			layers: []Layer{
				old, {{Name: "usr/bin", Symlink: "../opt"}, {Name: "opt/cluster-autoscaler", Content: newProgram}},
			},
		},
		"link above the root": {
			layers: []Layer{{{Name: "ca", Content: newProgram}, {Name: programPath, Symlink: "../../../../../ca"}}},
		},
		"hard link": {
			layers: []Layer{
				{{Name: "ca", Content: newProgram}, {Name: programPath, Hardlink: "ca"}},
				{{Name: "ca", Content: oldProgram}},
			},
		},
		"whiteout in its layer": {layers: []Layer{
			old, {{Name: "usr/.wh.bin"}, {Name: programPath, Content: newProgram}},
		}},
		"whiteout of /name": {
			layers:  []Layer{{{Name: "/" + programPath}}, {{Name: "usr/bin/.wh.cluster-autoscaler"}}},
			problem: "is not in the image",
		},
		"whiteout": {
			layers: []Layer{old, {{Name: "usr/bin/.wh.cluster-autoscaler"}}}, problem: "is not in the image",
		},
		"whiteout of a folder": {
			layers: []Layer{old, {{Name: "usr/.wh.bin"}}, {{Name: "usr/bin/other"}}}, problem: "is not in the image",
		},
		"opaque folder":        {layers: []Layer{old, {{Name: "usr/.wh..wh..opq"}}}, problem: "is not in the image"},
		"folder became a file": {layers: []Layer{old, {{Name: "usr/bin"}}}, problem: "is not in the image"},
		"link to a host's file": {
			layers: []Layer{{{Name: programPath, Symlink: "/bin/sh"}}}, problem: "/bin is not in the image",
		},
		"loop": {
			layers: []Layer{{{Name: programPath, Symlink: "cluster-autoscaler"}}}, problem: "loop of links",
		},
		"loop of hard links": {layers: []Layer{{{Name: programPath, Hardlink: programPath}}}, problem: "loop of links"},
	} {
		t.Run(title, func(t *testing.T) {
			g := NewWithT(t)
			store := payload.Store{Dir: t.TempDir()}
			build, err := store.Resolve(t.Context(), autoscaler.Component,
				NewRegistry(t).Push("ca:1", test.layers...))
			if test.problem != "" {
				g.Expect(err).To(MatchError(ContainSubstring(test.problem)))
				g.Expect(filesUnder(t, store.Dir)).To(BeEmpty())
				return
			}
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(os.ReadFile(build.Path)).To(BeEquivalentTo(newProgram))
			g.Expect(filesUnder(t, store.Dir)).To(HaveLen(1))
		})
	}
}

func TestAFolderIsMergedFromItsLayers(t *testing.T) {
	g := NewWithT(t)
	image := NewRegistry(t).Push("mco:1",
		Layer{
			{Name: templates + sizing, Content: "old"},
			{Name: templates + "kept", Content: "kept"},
			{Name: templates + "gone"},
			{Name: templates + "master/hidden"},
		},
		Layer{
			{
				Name:    templates + sizing,
				Content: "new",
			},
			{Name: templates + ".wh.gone"},
			{Name: templates + "master/.wh..wh..opq"},
			{
				Name:    templates + "master/link",
				Symlink: "../kept",
			},
			{Name: templates + "dangling", Symlink: "/nowhere"},
			{Name: "usr/bin/unwanted"},
		})
	build, err := (&payload.Store{Dir: t.TempDir()}).Resolve(t.Context(), machineconfig.Component, image)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(filesUnder(t, build.Path)).
		To(Equal(map[string]string{sizing: "new", "kept": "kept", "master/link": "kept"}))
}

func TestAFurtherFolderComesFromABuildsImage(t *testing.T) {
	g, registry, store := NewWithT(t), NewRegistry(t), payload.Store{Dir: t.TempDir()}
	registry.Push("ca:1",
		Layer{{Name: "crds/a.yaml", Content: "a"}, {Name: "crds/gone.yaml"}, {Name: "usr/bin/other", Content: "o"}},
		Layer{{Name: "crds/.wh.gone.yaml"}, {Name: "crds/v2/b.yaml", Content: "b"}},
		Layer{{Name: programPath, Content: newProgram}})
	build, err := store.Resolve(t.Context(), autoscaler.Component, registry.Host()+"/ca:1")
	g.Expect(err).NotTo(HaveOccurred())
	folder := func(path string) (map[string]string, error) {
		dir, err := store.Folder(t.Context(), build.Source, path)
		if err != nil {
			return nil, err
		}
		return filesUnder(t, dir), nil
	}
	g.Expect(folder("crds/v2")).To(Equal(map[string]string{"b.yaml": "b"}))
	g.Expect(folder("/crds/")).To(Equal(map[string]string{"a.yaml": "a", "v2/b.yaml": "b"}))
	g.Expect(folder("usr/bin")).To(HaveLen(2), "the cached program is not the whole folder")
	for path, problem := range map[string]string{
		"missing": "/missing is not in the image", "crds/a.yaml": "is not a folder",
		"../crds": "below the image's root", "/": "below the image's root",
	} {
		g.Expect(folder(path)).Error().To(MatchError(ContainSubstring(problem)))
	}
	registry.Close()
	g.Expect(folder("crds")).To(HaveLen(2), "a cached digest needs no registry")
}

func TestNothingIsWrittenOutsideTheCache(t *testing.T) {
	outside := t.TempDir()
	climb := strings.Repeat("../", 20) + outside
	for title, test := range map[string]struct {
		layer   Layer
		refused bool
	}{
		"dots":          {Layer{{Name: templates + climb + "/escaped", Content: "x"}}, true},
		"absolute path": {Layer{{Name: outside + "/escaped", Content: "x"}}, false},
		"through a link": {
			Layer{{Name: templates + "out", Symlink: outside}, {Name: templates + "out/escaped", Content: "x"}}, false,
		},
		"climbing link": {
			Layer{{Name: templates + "out", Symlink: climb}, {Name: templates + "out/escaped", Content: "x"}}, false,
		},
		"hard link": {Layer{{Name: templates + "out", Hardlink: climb + "/escaped"}}, false},
	} {
		t.Run(title, func(t *testing.T) {
			g := NewWithT(t)
			image := NewRegistry(t).Push("mco:1", append(test.layer, File{Name: templates + sizing}))
			build, err := (&payload.Store{
				Dir: filepath.Join(outside, "cache"),
			}).Resolve(t.Context(), machineconfig.Component, image)
			if test.refused {
				g.Expect(err).To(MatchError(ContainSubstring("leads out of the image")))
			} else {
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(filesUnder(t, build.Path)).To(Equal(map[string]string{sizing: ""}))
			}
			g.Expect(filepath.Glob(outside + "/*")).To(ConsistOf(HaveSuffix("/cache")))
		})
	}
}

func TestLimits(t *testing.T) {
	const limit = 1 << 20
	for problem, layer := range map[string]Layer{
		"content past the limit of 1 MiB": {{Name: templates + sizing, Content: strings.Repeat("x", limit)}},
		"layers exceed the limit of 8 MiB": {
			{Name: "filler", Content: strings.Repeat("x", 8*limit)}, {Name: templates + sizing},
		},
		"loop of links": {{Name: templates + sizing}, {Name: templates + "again", Symlink: "."}},
	} {
		store := payload.Store{Dir: t.TempDir(), Limit: limit}
		_, err := store.Resolve(t.Context(), machineconfig.Component, NewRegistry(t).Push("mco:1", layer))
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(problem)))
		NewWithT(t).Expect(os.ReadDir(store.Dir)).To(BeEmpty())
	}
}

// filesUnder maps names to contents, and fails on a link.
func filesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	NewWithT(t).Expect(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		NewWithT(t).Expect(entry.Type().IsRegular()).To(BeTrue(), name)
		content, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(content)
		return err
	})).To(Succeed())
	return files
}

package payload_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	. "github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
)

const foreign = "riscv64"

func TestAPayloadGivesItsVersionAndComponents(t *testing.T) {
	g := NewWithT(t)
	registry := NewRegistry(t)
	base := Layer{{Name: "usr/lib/large"}}
	component := registry.PushList("content:ca",
		registry.Image(foreign, Layer{{Name: programPath, Content: oldProgram}}),
		registry.Image(runtime.GOARCH, base, Layer{{Name: programPath, Content: newProgram}}))
	pinned := registry.Push("release:4.21.3", base,
		References("4.21.3", map[string]string{"cluster-autoscaler": component}))
	var progress strings.Builder
	store := payload.Store{Dir: t.TempDir(), Progress: &progress}

	release, err := store.Release(t.Context(), registry.Host()+"/release:4.21.3")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]string{release.Version, release.Image}).To(Equal([]string{"4.21.3", pinned}))
	g.Expect(pinned).To(HaveSuffix("@" + release.Digest))
	build, err := release.Component(t.Context(), autoscaler.Component)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(build.Source).To(Equal(component))
	g.Expect(os.ReadFile(build.Path)).To(BeEquivalentTo(newProgram))
	g.Expect(progress.String()).To(ContainSubstring("layer 2"))
	g.Expect(progress.String()).NotTo(ContainSubstring("layer 1"), "the base layer is not needed")

	_, err = release.Component(t.Context(), agent.Component)
	g.Expect(err).To(MatchError(ContainSubstring("--component agent-provider=IMAGE")))

	registry.Close()
	release, err = store.Release(t.Context(), "docker://"+pinned)
	g.Expect(err).NotTo(HaveOccurred(), "a cached digest needs no registry")
	g.Expect(release.Component(t.Context(), autoscaler.Component)).To(Equal(build))
}

func TestAMovedTagIsFetchedAgain(t *testing.T) {
	registry := NewRegistry(t)
	store := payload.Store{Dir: t.TempDir()}
	for _, program := range []string{oldProgram, newProgram} {
		registry.Push("provider:latest", Layer{{Name: "manager", Content: program}})
		build, err := store.Resolve(t.Context(), agent.Component, registry.Host()+"/provider:latest")
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		NewWithT(t).Expect(os.ReadFile(build.Path)).To(BeEquivalentTo(program))
	}
}

func TestAForeignPayloadGivesItsVersionButNoComponent(t *testing.T) {
	g := NewWithT(t)
	registry := NewRegistry(t)
	image := registry.Image(foreign, Layer{{Name: programPath, Content: newProgram}})
	for _, component := range []string{
		registry.PushImage("content:one", image), registry.PushList("content:list", image),
	} {
		references := References("4.21.0-okd-scos.9", map[string]string{"cluster-autoscaler": component})
		release, err := (&payload.Store{
			Dir: t.TempDir(),
		}).Release(t.Context(), registry.PushList("release:1", registry.Image(foreign, references)))
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(release.Version).To(Equal("4.21.0-okd-scos.9"))
		_, err = release.Component(t.Context(), autoscaler.Component)
		g.Expect(err).To(
			MatchError(ContainSubstring(foreign + " and this machine is " + runtime.GOARCH + ": use a matching one")))
	}
}

func TestWhatIsNotAPayloadIsRefused(t *testing.T) {
	registry := NewRegistry(t)
	for image, problem := range map[string]string{
		"4.21.0":                       "is not an image in the form",
		registry.Host() + "/missing:1": "no such image",
		registry.Push("plain:1", Layer{{Name: "manager"}}): "not a release payload",
		registry.Push("broken:1", Layer{
			{Name: "release-manifests/image-references", Content: "{"},
		}): "reading /release-manifests",
		registry.Push("nameless:1", References("", nil)): "names no version",
	} {
		_, err := (&payload.Store{Dir: t.TempDir()}).Release(t.Context(), image)
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(problem)))
	}
}

func TestPullSecrets(t *testing.T) {
	g := NewWithT(t)
	registry := NewRegistry(t)
	image := registry.Push("team/release:1", References("4.20.1", nil))
	registry.Password.Store(new("right"))
	secret := func(scope, password string) string {
		return fmt.Sprintf(`{"auths": {%q: {"auth": %q}}}`, registry.Host()+scope,
			base64.StdEncoding.EncodeToString([]byte("user:"+password)))
	}
	pull := func(pullSecret string) error {
		_, err := (&payload.Store{Dir: t.TempDir(), PullSecret: pullSecret}).Release(t.Context(), image)
		return err
	}
	denied := MatchError(ContainSubstring("set REGISTRY_AUTH_FILE to a pull secret with a current entry for " +
		registry.Host()))

	g.Expect(pull("")).To(denied)
	g.Expect(pull(write(t, "secret", secret("/other", "right")))).To(denied)
	g.Expect(pull(write(t, "secret", secret("/team", "right")))).To(Succeed())
	g.Expect(pull(write(t, "secret", "\ufeff"+secret("", "right")+"\r\n"))).To(Succeed())
	g.Expect(pull(write(t, "secret", "hunter2"))).To(MatchError(ContainSubstring("is not a pull secret")))

	t.Setenv("DOCKER_CONFIG", filepath.Dir(write(t, "config.json", secret("", "right"))))
	g.Expect(pull("")).To(Succeed())
	t.Setenv("DOCKER_CONFIG", filepath.Dir(write(t, "config.json", secret("", "expired"))))
	g.Expect(pull("")).To(denied)
	t.Setenv("REGISTRY_AUTH_FILE", write(t, "auth.json", secret("", "right")))
	g.Expect(pull("")).To(Succeed(), "a file that the user names comes before Docker's")
}

package payload_test

import (
	"bytes"
	"crypto/sha256"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/components/machineconfig"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/payload"
	. "github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	NewWithT(t).Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
	NewWithT(t).Expect(os.WriteFile(path, []byte(content), 0o700)).To(Succeed())
	return path
}

func TestALocalProgramHasItsPathAndChecksum(t *testing.T) {
	path := write(t, "my manager", newProgram)
	t.Setenv("HOME", filepath.Dir(path))
	t.Chdir(filepath.Dir(path))
	info, err := os.Stat(path)
	NewWithT(t).Expect(err).To(Succeed())
	for _, typed := range []string{path, "my manager", "~/my manager"} {
		NewWithT(t).Expect(new(payload.Store).
			Resolve(t.Context(), agent.Component, typed)).To(Equal(config.Build{
			Name:     "agent-provider",
			Path:     path,
			Source:   path,
			Modified: info.ModTime(),
			Digest:   fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(newProgram))),
		}))
	}
}

func TestAFoldersDigestFollowsItsContentAlone(t *testing.T) {
	g := NewWithT(t)
	digest := func(location string) string {
		build, err := (&payload.Store{Dir: t.TempDir()}).Resolve(t.Context(), machineconfig.Component, location)
		g.Expect(err).NotTo(HaveOccurred())
		return build.Digest
	}
	folder := func(content string) string {
		return filepath.Join(write(t, "templates/"+sizing, content), "../../../..")
	}
	original := digest(folder("a"))
	g.Expect(digest(filepath.Dir(folder("a")))).To(Equal(original), "the root of a checkout")
	g.Expect(digest(NewRegistry(t).Push("mco:1", Layer{{Name: templates + sizing, Content: "a"}}))).To(Equal(original))
	g.Expect(digest(folder("b"))).NotTo(Equal(original))
}

func TestBadComponentsAreExplained(t *testing.T) {
	unexecutable := write(t, "manager", newProgram)
	NewWithT(t).Expect(os.Chmod(unexecutable, 0o600)).To(Succeed())
	for _, test := range [][3]string{
		{"agent-provider", "", "no path or image"},
		{"agent-provider", "bin/manager", "neither a path that exists nor an image"},
		{"agent-provider", "./bin/manager:2", "neither a path that exists nor an image"},
		{"agent-provider", "v2.13/manager", "neither a path that exists nor an image"},
		{"agent-provider", t.TempDir(), "name the program itself"},
		{"agent-provider", unexecutable, "chmod +x"},
		{"agent-provider", write(t, "manager.exe", "MZ"), "GOOS=linux"},
		{"machine-config", t.TempDir(), "is not a templates folder"},
	} {
		_, err := new(payload.Store).Resolve(t.Context(), component.Find(test[0]), test[1])
		NewWithT(t).Expect(err).To(MatchError(ContainSubstring(test[2])))
	}
}

func TestProgramsThatCannotRunHereAreExplained(t *testing.T) {
	g := NewWithT(t)
	shell, err := os.ReadFile("/bin/sh")
	g.Expect(err).NotTo(HaveOccurred())
	glibc := regexp.MustCompile(`GLIBC_2\.\d\d`)
	if runtime.GOOS != "linux" || !glibc.Match(shell) {
		t.Skip("needs a /bin/sh that is linked with glibc")
	}
	resolve := func(program []byte) error {
		_, err := new(payload.Store).
			Resolve(t.Context(), agent.Component, write(t, "manager", string(program)))
		return err
	}
	g.Expect(resolve(shell)).To(Succeed())
	g.Expect(resolve(glibc.ReplaceAll(shell, []byte("GLIBC_9.99")))).
		To(MatchError(MatchRegexp(`needs glibc 9\.99 and this machine has 2\.\d+: run repro in a container`)))

	const machineOffset = 18
	other := bytes.Clone(shell)
	binary.NativeEndian.PutUint16(other[machineOffset:], uint16(elf.EM_MIPS))
	g.Expect(resolve(other)).To(MatchError(ContainSubstring("build it with GOARCH=" + runtime.GOARCH)))
}

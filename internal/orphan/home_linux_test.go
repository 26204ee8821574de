package orphan

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

// inhabited returns a home, a process that lives in it, and one that only works there.
func inhabited(t *testing.T) (h *Home, resident, visitor *exec.Cmd) {
	g := NewWithT(t)
	t.Setenv("TMPDIR", t.TempDir())
	h, err := NewHome()
	g.Expect(err).NotTo(HaveOccurred())
	start := func(home string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "sleep", "600")
		cmd.Dir, cmd.Env = h.Dir, []string{"HOME=" + home}
		g.Expect(cmd.Start()).To(Succeed())
		return cmd
	}
	resident, visitor = start(h.Dir+"/program"), start(h.Dir+"0/program")
	g.Eventually(h.residents, "1m").Should(ConsistOf(resident.Process.Pid))
	return h, resident, visitor
}

func TestAHomeGoesWithItsLastOwner(t *testing.T) {
	g := NewWithT(t)
	h, resident, visitor := inhabited(t)
	second, err := Join(h.Dir)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(h.Leave()).To(Succeed())
	g.Expect(ClearAbandoned()).To(Succeed())
	g.Expect(h.Dir).To(BeADirectory())
	g.Expect(h.residents()).To(HaveLen(1))

	g.Expect(second.Leave()).To(Succeed())
	g.Expect(h.Dir).NotTo(BeAnExistingFile())
	g.Expect(resident.Wait()).To(MatchError("signal: killed"))
	g.Expect(visitor.Process.Signal(os.Interrupt)).To(Succeed())
	g.Expect(visitor.Wait()).To(MatchError("signal: interrupt"))
}

func TestAHomeWhoseOwnersDiedIsClearedLater(t *testing.T) {
	g := NewWithT(t)
	h, resident, _ := inhabited(t)
	unknown := filepath.Join(os.TempDir(), homePrefix+"without-a-lock")
	g.Expect(os.Mkdir(unknown, 0o700)).To(Succeed())
	g.Expect(h.lock.Close()).To(Succeed())
	g.Expect(ClearAbandoned()).To(Succeed())
	g.Expect(h.Dir).NotTo(BeAnExistingFile())
	g.Expect(resident.Wait()).To(MatchError("signal: killed"))
	g.Expect(unknown).To(BeADirectory())
}

package suite

import (
	"os"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyTheFirstFolderOfAGinkgoCommandRunsTheBugs(t *testing.T) {
	g, dir, top, e2e := NewWithT(t), t.TempDir(), t.TempDir(), t.TempDir()
	g.Expect(claim(dir, "command", top)).To(Equal(top))
	g.Expect(claim(dir, "command", top)).To(Equal(top), "another of its processes")
	g.Expect(claim(dir, "command", e2e)).To(Equal(top))
	g.Expect(claim(dir, "another command", e2e)).To(Equal(e2e))
	g.Expect(os.Remove(top)).To(Succeed())
	g.Expect(claim(dir, "command", e2e)).To(Equal(e2e))
}

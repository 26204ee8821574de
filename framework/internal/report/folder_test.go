package report

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestAReusedFolderKeepsEveryEarlierRun(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	for _, id := range []string{"same", "same", "../other"} {
		release, err := Claim(dir)
		g.Expect(err).To(Succeed())
		g.Expect(Update(dir, id, func(run *Run) { run.Put(verdict.Result{Bug: "b", Evidence: EvidenceDir}) })).
			To(Succeed())
		g.Expect(os.WriteFile(filepath.Join(dir, EvidenceDir, "seen"), []byte(id), 0o600)).To(Succeed())
		g.Expect(Claim(dir)).Error().To(MatchError(ErrRunning))
		release()
	}
	g.Expect(CheckEnded(dir)).To(Succeed())
	g.Expect(filepath.Glob(filepath.Join(dir, EarlierDir, "*_same", EvidenceDir, "seen"))).To(HaveLen(2))
	g.Expect(filepath.Glob(filepath.Join(dir, EarlierDir, "*", ResultsFile))).To(HaveLen(2))
}

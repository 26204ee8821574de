package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

func TestReportKeepsResultsAndOwnsUpToDamagedOnes(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	const results = `{"schemaVersion": 1, "results": [{"bug": "leak", "case": "report", "verdict": "skipped"}]}`
	whole, damaged := filepath.Join(dir, "whole.json"), filepath.Join(dir, "cut.json")
	page := filepath.Join(dir, "page.html")
	g.Expect(os.WriteFile(whole, []byte(results), 0o600)).To(Succeed())
	g.Expect(os.WriteFile(damaged, []byte(results[:30]), 0o600)).To(Succeed())
	merge := func(args ...string) error {
		root := Root()
		root.SetOut(io.Discard)
		root.SetArgs(append([]string{"report"}, args...))
		return root.Execute()
	}

	g.Expect(merge(whole, "--out", whole)).To(MatchError(ContainSubstring("is not a results page")))
	g.Expect(os.ReadFile(whole)).To(BeEquivalentTo(results))

	g.Expect(merge(whole, "--out", page)).To(Succeed())
	err := merge(whole, damaged, "--out", page)
	g.Expect(err).To(MatchError(ContainSubstring(damaged)))
	exit, _ := errors.AsType[exitError](err)
	g.Expect(exit.status).To(Equal(report.ExitInconclusive))
	g.Expect(os.ReadFile(page)).To(And(ContainSubstring("cut.json"), ContainSubstring(`"leak"`)))
}

package cli

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/bisect"
	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestABisectionFromAnotherBranchBlamesTheNewerCommitOfAStep(t *testing.T) {
	g, names := NewWithT(t), []string{"start", "backport", "fork", "merge", "end"}
	b := &bisection{comparison: comparison{repo: &repoFlags{}}, route: checkout.Route{Turn: 2, Merge: 3}}
	b.builds = []*side{{}, {}, {}, {}, {}}
	for ends, says := range map[[2]int]string{
		{1, 2}: "was fixed by backport\n  last reproduced: fork\n",
		{2, 3}: "was brought in by merge\n  last not-reproduced: fork\n",
		{0, 2}: "were skipped:\n  backport\n  start\n",
		{1, 3}: "a fork that was skipped:\n  backport\n  merge\n",
	} {
		var out strings.Builder
		b.summarize(&out, names,
			bisect.Answer{Older: ends[0], Newer: ends[1], From: verdict.NotReproduced, To: verdict.Reproduced})
		g.Expect(out.String()).To(ContainSubstring(says))
	}
	g.Expect([]int{b.pick(0, 4, nil), b.pick(0, 3, nil), b.pick(0, 4, []int{3})}).To(Equal([]int{3, 2, 2}))
}

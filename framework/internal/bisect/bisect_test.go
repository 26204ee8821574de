package bisect

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const yes, no, broken = verdict.Reproduced, verdict.NotReproduced, verdict.Inconclusive

// line is builds with fixed verdicts, and the record of their runs.
type line struct {
	verdicts []verdict.Verdict
	// ran has each build once for each of its runs.
	ran []int
}

func (l *line) search() Search {
	return Search{
		Names: make([]string, len(l.verdicts)), Pick: Middle, Repeat: 2, Progress: io.Discard,
		Run: func(_ context.Context, build, runs int) (verdict.Verdict, error) {
			if l.ran = append(l.ran, slices.Repeat([]int{build}, runs)...); l.verdicts[build] == broken {
				return "", Skip(errors.New("it does not compile"))
			}
			return l.verdicts[build], nil
		},
	}
}

func TestTheAnswerIsAsNarrowAsTheBrokenBuildsAllow(t *testing.T) {
	g, random := NewWithT(t), rand.New(rand.NewPCG(1, 2))
	for range 60 {
		size, ends := 2+random.IntN(30), [][2]verdict.Verdict{{yes, no}, {no, yes}}[random.IntN(2)]
		change := 1 + random.IntN(size-1)
		l := &line{verdicts: append(slices.Repeat(ends[:1], change), slices.Repeat(ends[1:], size-change)...)}
		for i := 1; i < size-1; i++ {
			if random.IntN(4) == 0 {
				l.verdicts[i] = broken
			}
		}
		older := change - 1
		for l.verdicts[older] == broken {
			older--
		}
		answer, err := l.search().Find(t.Context())
		g.Expect(err).To(Succeed())
		g.Expect([]int{answer.Older, answer.Newer}).To(Equal([]int{older, slices.Index(l.verdicts, ends[1])}))
		g.Expect([2]verdict.Verdict{answer.From, answer.To}).To(Equal(ends))
		g.Expect(l.ran[:2]).To(Equal([]int{0, size - 1}))
		g.Expect(l.ran[len(l.ran)-4:]).To(Equal([]int{answer.Older, answer.Older, answer.Newer, answer.Newer}))
		g.Expect(len(l.ran) - len(answer.Skipped)).To(BeNumerically("<=", 2+5+4))
	}
}

func TestAVerdictThatHasChangedGivesNoAnswer(t *testing.T) {
	l := &line{verdicts: []verdict.Verdict{no, yes, yes}}
	search := l.search()
	search.Run = func(ctx context.Context, build, runs int) (verdict.Verdict, error) {
		if runs > 1 {
			l.verdicts[1] = no
		}
		return l.search().Run(ctx, build, runs)
	}
	_, err := search.Find(t.Context())
	NewWithT(t).Expect(err).To(MatchError(ErrUnstable))
}

func TestTheEndsMustDiffer(t *testing.T) {
	g := NewWithT(t)
	for cause, verdicts := range map[string][]verdict.Verdict{
		"both are reproduced": {yes, no, yes}, "the older end": {broken, no, yes}, "the newer end": {no, yes, broken},
	} {
		_, err := (&line{verdicts: verdicts}).search().Find(t.Context())
		g.Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

package bisect

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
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
	// stopAfter interrupts the search once that many runs are done, if it is not 0.
	stopAfter int
}

func (l *line) search(journal string) Search {
	return Search{
		Names: make([]string, len(l.verdicts)), Pick: Middle, Repeat: 2, Journal: journal, Progress: io.Discard,
		Run: func(_ context.Context, build, runs int) (verdict.Verdict, error) {
			if l.stopAfter > 0 && len(l.ran) >= l.stopAfter {
				return "", context.Canceled
			}
			if l.ran = append(l.ran, slices.Repeat([]int{build}, runs)...); l.verdicts[build] == broken {
				return "", Skip(errors.New("it does not compile"))
			}
			return l.verdicts[build], nil
		},
	}
}

func TestTheAnswerIsAsNarrowAsTheBrokenBuildsAllow(t *testing.T) {
	g, random, journal := NewWithT(t), rand.New(rand.NewPCG(1, 2)), filepath.Join(t.TempDir(), "journal")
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
		answer, err := l.search(journal).Find(t.Context())
		g.Expect(err).To(Succeed())
		g.Expect([]int{answer.Older, answer.Newer}).To(Equal([]int{older, slices.Index(l.verdicts, ends[1])}))
		g.Expect([2]verdict.Verdict{answer.From, answer.To}).To(Equal(ends))
		g.Expect(l.ran[:2]).To(Equal([]int{0, size - 1}))
		g.Expect(l.ran[len(l.ran)-4:]).To(Equal([]int{answer.Older, answer.Older, answer.Newer, answer.Newer}))
		g.Expect(len(l.ran) - len(answer.Skipped)).To(BeNumerically("<=", 2+5+4))
		g.Expect(journal).NotTo(BeAnExistingFile())
	}
}

func TestAResumedSearchRepeatsOnlyTheTwoThatDecide(t *testing.T) {
	g, journal := NewWithT(t), filepath.Join(t.TempDir(), "journal")
	l := &line{verdicts: []verdict.Verdict{no, no, no, yes, yes, yes, yes, yes, yes}, stopAfter: 3}
	_, err := l.search(journal).Find(t.Context())
	g.Expect(err).To(MatchError(context.Canceled))
	l.stopAfter = 0
	g.Expect(l.search(journal).Find(t.Context())).To(HaveField("Newer", 3))
	g.Expect(l.ran).To(Equal([]int{0, 8, 4, 2, 3, 2, 2, 3, 3}))
}

func TestAVerdictThatHasChangedGivesNoAnswer(t *testing.T) {
	g, journal := NewWithT(t), filepath.Join(t.TempDir(), "journal")
	l := &line{verdicts: []verdict.Verdict{no, yes, yes}, stopAfter: 3}
	_, err := l.search(journal).Find(t.Context())
	g.Expect(err).To(MatchError(context.Canceled))
	l.verdicts[1], l.stopAfter = no, 0
	_, err = l.search(journal).Find(t.Context())
	g.Expect(err).To(MatchError(ErrUnstable))
	g.Expect(l.search(journal).Find(t.Context())).To(HaveField("Newer", 2))
}

func TestTheEndsMustDiffer(t *testing.T) {
	g, journal := NewWithT(t), filepath.Join(t.TempDir(), "journal")
	for cause, verdicts := range map[string][]verdict.Verdict{
		"both are reproduced": {yes, no, yes}, "the older end": {broken, no, yes}, "the newer end": {no, yes, broken},
	} {
		_, err := (&line{verdicts: verdicts}).search(journal + cause).Find(t.Context())
		g.Expect(err).To(MatchError(ContainSubstring(cause)))
	}
}

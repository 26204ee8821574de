package page

import (
	"cmp"
	"slices"
	"unique"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// cell is one row on one column, through all the runs. Its numbers index its marks.
type cell struct {
	row
	Column string `json:"column"`
	// Current is the results that nothing has replaced. The cell shows the first.
	Current []int `json:"current"`
	// Changes is pairs of an answer and the next, where they differ.
	Changes [][2]int       `json:"changes"`
	Details map[int]detail `json:"details"`
	Packed  []packedMark   `json:"marks"`

	marks []mark
}

// settle orders the marks, oldest first, and finds what stands and what changed.
func (c *cell) settle() {
	attempts := c.attempts()
	c.Current, c.Changes, c.Details = c.current(attempts), [][2]int{}, map[int]detail{}
	before := -1
	for _, attempt := range attempts {
		if now := c.answer(attempt); now >= 0 {
			if before >= 0 && c.state(before).Verdict != c.state(now).Verdict {
				c.Changes = append(c.Changes, [2]int{before, now})
			}
			before = now
		}
	}
}

func (c *cell) state(i int) state { return c.marks[i].state.Value() }

// attempts groups the repeats that one run made on one release, with the most urgent first. Nightlies are in the order
// that they were built, so that trying an old one again does not hide the newest one's result.
func (c *cell) attempts() (attempts [][]int) {
	versions := map[string]release.Version{}
	for _, m := range c.marks {
		versions[m.build.Value().filedUnder()], _ = release.ParseVersion(m.build.Value().filedUnder())
	}
	byAttempt := func(a, b mark) int {
		first, second := a.build.Value(), b.build.Value()
		byRun := cmp.Or(a.run-b.run, cmp.Compare(first.Release, second.Release))
		if first.filedUnder() == second.filedUnder() {
			return byRun
		}
		return cmp.Or(versions[first.filedUnder()].Order(versions[second.filedUnder()]), byRun)
	}
	slices.SortStableFunc(c.marks, byAttempt)
	for i, m := range c.marks {
		if i == 0 || byAttempt(c.marks[i-1], m) != 0 {
			attempts = append(attempts, nil)
		}
		attempts[len(attempts)-1] = append(attempts[len(attempts)-1], i)
	}
	for _, attempt := range attempts {
		c.doubtFixes(attempt)
		slices.SortStableFunc(c.marks[attempt[0]:][:len(attempt)], func(a, b mark) int {
			return a.state.Value().Kind.Compare(b.state.Value().Kind)
		})
	}
	return attempts
}

// doubtFixes takes back the news of a fix where another repeat showed the bug.
func (c *cell) doubtFixes(attempt []int) {
	if answer := c.answer(attempt); answer < 0 || c.state(answer).Verdict != verdict.Reproduced {
		return
	}
	for _, i := range attempt {
		s := c.state(i)
		if s.Kind == report.Kind(verdict.ApparentlyFixed) || s.Kind == report.Kind(verdict.NewlyFixed) {
			s.Kind, s.Standing = report.Intermittent, string(report.Intermittent)
			c.marks[i].state = unique.Make(s)
		}
	}
}

// answer is the repeat that speaks for an attempt, or -1. A bug that showed once is there.
func (c *cell) answer(attempt []int) int {
	for _, wanted := range []verdict.Verdict{verdict.Reproduced, verdict.NotReproduced} {
		if at := slices.IndexFunc(attempt, func(i int) bool { return c.state(i).Verdict == wanted }); at >= 0 {
			return attempt[at]
		}
	}
	return -1
}

// current gives the newest attempt that was not skipped, and each earlier one that says more than all after it.
func (c *cell) current(attempts [][]int) (current []int) {
	heaviest := weighsNothing
	for _, attempt := range slices.Backward(attempts) {
		weight := weighsNothing
		for _, i := range attempt {
			weight = max(weight, c.state(i).weight())
		}
		if weight > heaviest {
			heaviest, current = weight, append(current, attempt...)
		}
	}
	if current == nil {
		current = attempts[len(attempts)-1]
	}
	slices.SortStableFunc(current, func(a, b int) int { return c.state(a).Kind.Compare(c.state(b).Kind) })
	return current
}

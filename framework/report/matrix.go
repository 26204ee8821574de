package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// matrix is what the page shows. Everything that takes judgement is decided here; the page's script only draws.
type matrix struct {
	Runs    []runInfo `json:"runs"`
	Changes []change  `json:"changes"`
	Columns []string  `json:"columns"`
	Cells   []*cell   `json:"cells"`
}

type runInfo struct {
	ID        string `json:"id"`
	StartedAt string `json:"startedAt"`
}

// cell is one case on one release and target, through all the runs.
type cell struct {
	Bug     string  `json:"bug"`
	Case    string  `json:"case"`
	Target  string  `json:"target"`
	Column  string  `json:"column"`
	Results []shown `json:"results"`
}

type shown struct {
	verdict.Result
	// Run indexes the matrix's Runs.
	Run      int    `json:"run"`
	Wording  string `json:"word"`
	Standing string `json:"standing"`
	Note     string `json:"note"`
}

// change is a line of news. Cell and Result index what it is about, or are -1 for a whole run.
type change struct {
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	Cell   int    `json:"cell"`
	Result int    `json:"result"`
}

const (
	leftBehind     = "left-behind"
	verdictChanged = "changed"
)

var urgency = []string{leftBehind, string(verdict.Regression), string(verdict.ApparentlyFixed), verdictChanged, string(verdict.NotFixed), string(verdict.Infrastructure)}

func (h History) matrix() matrix {
	m := matrix{Runs: []runInfo{}, Changes: []change{}, Columns: []string{}, Cells: []*cell{}}
	for i, run := range h {
		info := runInfo{ID: run.RunID}
		if start := run.start(); !start.IsZero() {
			info.StartedAt = start.UTC().Format("2006-01-02 15:04 UTC")
		}
		m.Runs = append(m.Runs, info)
		for _, r := range run.Results {
			c := m.cellFor(r, h.column(run, r))
			c.Results = append(c.Results, shown{Result: r, Run: i, Wording: r.Word(), Standing: standing(r), Note: r.RehearsalNote()})
		}
		for _, leak := range run.leaks() {
			m.Changes = append(m.Changes, change{leftBehind, fmt.Sprintf("Run %s: %s", run.RunID, leak), -1, -1})
		}
	}
	if last := len(h) - 1; last >= 0 && h[last].AllSkipped() {
		m.Changes = append(m.Changes, change{string(verdict.Infrastructure), allSkipped, -1, -1})
	}
	for i, c := range m.Cells {
		m.Changes = append(m.Changes, c.changes(i)...)
	}
	slices.SortStableFunc(m.Changes, func(a, b change) int { return slices.Index(urgency, a.Kind) - slices.Index(urgency, b.Kind) })
	slices.SortFunc(m.Columns, compareColumns)
	return m
}

func (m *matrix) cellFor(r verdict.Result, column string) *cell {
	if !slices.Contains(m.Columns, column) {
		m.Columns = append(m.Columns, column)
	}
	for _, c := range m.Cells {
		if c.Bug == r.Bug && c.Case == r.Case && c.Target == r.Target && c.Column == column {
			return c
		}
	}
	m.Cells = append(m.Cells, &cell{Bug: r.Bug, Case: r.Case, Target: r.Target, Column: column})
	return m.Cells[len(m.Cells)-1]
}

// column gathers a stream's nightlies from run to run, unless one run set two of them side by side.
func (h History) column(run Run, r verdict.Result) string {
	version, _ := release.ParseVersion(r.Release)
	if len(h) == 1 || !version.IsNightly() || slices.ContainsFunc(run.Results, func(o verdict.Result) bool {
		other, _ := release.ParseVersion(o.Release)
		return o.Release != r.Release && other.IsNightly() && other.Stream() == version.Stream()
	}) {
		return r.Release
	}
	return version.Stream().String() + " nightly"
}

func compareColumns(a, b string) int {
	numbers := func(column string) []int {
		n := []int{0, 0, 1 << 30} // a bare stream is its newest
		_, _ = fmt.Sscanf(column, "%d.%d.%d", &n[0], &n[1], &n[2])
		return n
	}
	return cmp.Or(slices.Compare(numbers(a), numbers(b)), cmp.Compare(a, b))
}

// changes gives the news of a cell's latest run, once for each kind: what differs from the record, or else from the run before.
func (c *cell) changes(index int) (changes []change) {
	latest := c.Results[len(c.Results)-1].Run
	for i, r := range c.Results {
		if r.Run != latest {
			continue
		}
		found := change{string(r.Outcome), news(r.Result), index, i}
		if !r.Outcome.Fails() {
			before := c.before(r)
			if before == nil || before.Verdict == r.Verdict {
				continue
			}
			found.Kind, found.Text = verdictChanged, fmt.Sprintf("was %s in the run before, and is now %s", before.Wording, r.Wording)
		}
		if !slices.ContainsFunc(changes, func(o change) bool { return o.Kind == found.Kind }) {
			changes = append(changes, found)
		}
	}
	return changes
}

// before is the last earlier answer to the same question. A rehearsal answers another one than a real build.
func (c *cell) before(r shown) *shown {
	for _, o := range slices.Backward(c.Results) {
		if o.Run < r.Run && conclusive(o.Result) && conclusive(r.Result) && o.Rehearsal == r.Rehearsal && o.Lab == r.Lab {
			return &o
		}
	}
	return nil
}

// standing says how a verdict stands against the record.
func standing(r verdict.Result) string {
	switch {
	case r.Outcome == verdict.Infrastructure:
		return "at " + string(r.Stage)
	case r.Outcome == verdict.NotRun:
		return ""
	case r.Outcome.Fails():
		return shout(string(r.Outcome))
	case r.Expectation == verdict.UnknownVersion:
		return "nothing on record"
	case r.Expectation == verdict.Affected && r.Verdict == verdict.NotReproduced:
		return "on record as affected"
	case r.Expectation == verdict.Affected:
		return "known"
	}
	return "as expected"
}

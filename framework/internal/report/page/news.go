package page

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
	"unique"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// newsItem needs attention. Cell and Mark index what it is about, or are -1.
type newsItem struct {
	Kind report.Kind `json:"kind"`
	Text string      `json:"text"`
	Cell int         `json:"cell"`
	Mark int         `json:"mark"`
}

func (m *matrix) addNews(damaged []error) {
	add := func(k report.Kind, text string) { m.News = append(m.News, newsItem{k, text, -1, -1}) }
	for _, err := range damaged {
		add(report.Unreadable, report.Printable(err.Error()))
	}
	for i, run := range slices.Backward(m.Runs) {
		for _, leak := range run.leaks {
			add(report.LeftBehind, "Run "+run.ID+": "+leak)
		}
		if i == len(m.Runs)-1 && run.allSkipped {
			add(report.Kind(verdict.NotRun), "Run "+run.ID+": "+plaintext.AllSkipped)
		}
	}
	// Within a kind, news of a build comes before that of a rehearsal.
	for _, rehearsals := range []bool{false, true} {
		var items []newsItem
		for i, c := range m.Cells {
			if c.Rehearsal == rehearsals {
				items = append(items, c.news(i)...)
			}
		}
		slices.SortStableFunc(items, func(a, b newsItem) int {
			first, second := m.Cells[a.Cell], m.Cells[b.Cell]
			return cmp.Or(cmp.Compare(first.Bug, second.Bug),
				slices.Index(m.Columns, first.Column)-slices.Index(m.Columns, second.Column))
		})
		m.News = append(m.News, items...)
	}
	slices.SortStableFunc(m.News, func(a, b newsItem) int { return a.Kind.Compare(b.Kind) })
}

// news gives a cell's current news, once for each kind.
func (c *cell) news(index int) (items []newsItem) {
	for _, i := range c.Current {
		k := c.state(i).Kind
		if !k.IsNews() || k == explored || c.state(i).Answered ||
			slices.ContainsFunc(items, func(o newsItem) bool { return o.Kind == k }) {
			continue
		}
		item := newsItem{Kind: k, Cell: index, Mark: i}
		if d, kept := c.Details[i]; k == report.Intermittent {
			item.Text = "not reproduced, though another repeat was"
		} else if kept {
			item.Text = oneLine(gist(d.Result))
		}
		items = append(items, item)
	}
	return items
}

// gist is what a line has to say beside the result's kind.
func gist(r verdict.Result) string {
	switch {
	case r.Outcome == verdict.Infrastructure:
		return fmt.Sprintf("at stage %s: %s", r.Stage, report.WithoutOutput(r.Reason))
	case r.Verdict == verdict.Reproduced && r.Actual != "" && r.Expected != "":
		return r.Actual + "; expected: " + r.Expected
	}
	return plaintext.News(r, r.Reason)
}

// oneLine leaves out the log that may follow a cause. A first line that ends in a colon needs the next.
func oneLine(text string) string {
	const most = 200
	line, rest, _ := strings.Cut(text, "\n")
	if next, _, _ := strings.Cut(rest, "\n"); strings.HasSuffix(line, ":") && next != "" {
		line += " " + next
	}
	if utf8.RuneCountInString(line) > most {
		return fmt.Sprintf("%.*s…", most, line)
	}
	return line
}

// answerDoubts marks the inconclusive results to which a later run has given a verdict in another cell. That is so
// when a real build follows a rehearsal, and when the doubt was of a build that no later run will share a column with.
func (m *matrix) answerDoubts() {
	alike := map[row][]*cell{}
	question := func(c *cell) row { return row{Bug: c.Bug, Case: c.Case, Lab: c.Lab, Setup: c.Setup} }
	for _, c := range m.Cells {
		alike[question(c)] = append(alike[question(c)], c)
	}
	for _, c := range m.Cells {
		for _, i := range c.Current {
			doubt, s := c.marks[i], c.state(i)
			answers := func(other *cell) bool {
				return (c.Rehearsal || !other.Rehearsal) &&
					(other.Column == c.Column || !doubt.build.Value().recurs()) &&
					slices.ContainsFunc(other.marks, func(later mark) bool {
						return later.run > doubt.run && later.state.Value().weight() == weighsVerdict &&
							later.build.Value().Release == doubt.build.Value().Release
					})
			}
			if s.weight() == weighsDoubt && slices.ContainsFunc(alike[question(c)], answers) {
				s.Answered, s.Standing = true, "a later run has a verdict"
				c.marks[i].state = unique.Make(s)
			}
		}
	}
}

package page

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// matrix is what the page shows. Everything that takes judgement is decided here; the page's script only draws.
type matrix struct {
	Runs    []outline  `json:"runs"`
	News    []newsItem `json:"news"`
	Columns []string   `json:"columns"`
	Cells   []*cell    `json:"cells"`

	States   []state    `json:"states"`
	Builds   []build    `json:"builds"`
	Evidence []evidence `json:"evidence"`
}

// newsItem needs attention. Cell and Mark index what it is about, or are -1.
type newsItem struct {
	Kind report.Kind `json:"kind"`
	Text string      `json:"text"`
	Cell int         `json:"cell"`
	Mark int         `json:"mark"`
}

type evidence struct {
	Path string `json:"path"`
	Gone bool   `json:"gone,omitempty"`
}

// packedMark is a mark's run, repeat, and indexes into the matrix's States, Builds and Evidence.
type packedMark [5]int

func newMatrix(runs []outline, damaged []error) *matrix {
	m := &matrix{Runs: runs, News: []newsItem{}}
	m.place()
	for _, c := range m.Cells {
		c.settle()
	}
	m.addDetails()
	m.addNews(damaged)
	m.pack()
	return m
}

// place moves the runs' marks into cells.
func (m *matrix) place() {
	type address struct {
		row    row
		column string
	}
	cells, columnOf, versions := map[address]*cell{}, map[string]string{}, map[string]release.Version{}
	for i, run := range m.Runs {
		for _, mark := range run.marks {
			name := cmp.Or(mark.build.Value().Column, mark.build.Value().Release)
			if _, seen := columnOf[name]; !seen {
				version, _ := release.ParseVersion(name)
				columnOf[name] = m.column(name, version)
				versions[columnOf[name]] = version
			}
			at := address{mark.row.Value(), columnOf[name]}
			if cells[at] == nil {
				cells[at] = &cell{row: at.row, Column: at.column}
				m.Cells = append(m.Cells, cells[at])
			}
			mark.run = i
			cells[at].marks = append(cells[at].marks, mark)
		}
		m.Runs[i].marks = nil
	}
	// Builds without a stream come last.
	last := map[bool]int{true: 1}
	m.Columns = slices.SortedFunc(maps.Keys(versions), func(a, b string) int {
		return cmp.Or(last[versions[a].IsZero()]-last[versions[b].IsZero()], versions[a].Order(versions[b]),
			cmp.Compare(a, b))
	})
}

var datedSeries = regexp.MustCompile(`-0\.(.+?)-\d{4}-\d{2}-\d{2}-`)

// column gathers a history's dated builds by stream and series, as in "4.22 nightly" and "4.22 ci".
func (m *matrix) column(name string, version release.Version) string {
	if series := datedSeries.FindStringSubmatch(version.String()); series != nil && len(m.Runs) > 1 {
		return version.Stream().String() + " " + series[1]
	}
	return name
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
		for i, c := range m.Cells {
			if c.Rehearsal == rehearsals {
				m.News = append(m.News, c.news(i)...)
			}
		}
	}
	slices.SortStableFunc(m.News, func(a, b newsItem) int { return a.Kind.Compare(b.Kind) })
}

// news gives a cell's current news, once for each kind.
func (c *cell) news(index int) (items []newsItem) {
	for _, i := range c.Current {
		k := c.state(i).Kind
		if !k.IsNews() || slices.ContainsFunc(items, func(o newsItem) bool { return o.Kind == k }) {
			continue
		}
		item := newsItem{Kind: k, Cell: index, Mark: i}
		if d, kept := c.Details[i]; k == report.Intermittent {
			item.Text = "not reproduced, though another repeat was"
		} else if kept {
			item.Text = plaintext.News(d.Result, d.Reason)
		}
		items = append(items, item)
	}
	return items
}

func (m *matrix) pack() {
	states, builds, folders := indexer(&m.States), indexer(&m.Builds), indexer(&m.Evidence)
	for _, c := range m.Cells {
		for _, mark := range c.marks {
			c.Packed = append(c.Packed, packedMark{
				mark.run, mark.repeat, states(mark.state.Value()), builds(mark.build.Value()),
				folders(evidence{mark.evidence.Value(), mark.evidenceGone}),
			})
		}
	}
}

// indexer returns a function that gives a value's place in table, and adds it if it is new.
func indexer[T comparable](table *[]T) func(T) int {
	places := map[T]int{}
	return func(value T) int {
		if _, seen := places[value]; !seen {
			places[value], *table = len(*table), append(*table, value)
		}
		return places[value]
	}
}

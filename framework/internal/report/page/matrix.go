package page

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

// matrix is what the page shows. Everything that takes judgement is decided here; the page's script only draws.
type matrix struct {
	Runs    []outline           `json:"runs"`
	News    []newsItem          `json:"news"`
	Columns []string            `json:"columns"`
	Cells   []*cell             `json:"cells"`
	Bugs    map[string]bugEntry `json:"bugs"`
	// Explored counts the results that a merge has left out.
	Explored int `json:"explored"`

	States   []state    `json:"states"`
	Builds   []build    `json:"builds"`
	Evidence []evidence `json:"evidence"`
}

type evidence struct {
	Path string `json:"path"`
	Gone bool   `json:"gone,omitempty"`
}

// packedMark is a mark's run, repeat, and indexes into the matrix's States, Builds and Evidence.
type packedMark [5]int

func newMatrix(runs []outline, damaged []error, stories allowance) *matrix {
	m := &matrix{Runs: runs, News: []newsItem{}, Cells: []*cell{}}
	m.place()
	for _, c := range m.Cells {
		c.settle()
	}
	m.answerDoubts()
	m.addDetails()
	m.addWholeStories(stories)
	m.addBugs()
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
			name := mark.build.Value().filedUnder()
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

package page

import (
	"encoding/json"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const (
	// earlierDetail is how many bytes a page spends on results that later ones have replaced, newest first.
	earlierDetail = 2 << 20
	// comparedCycles is how many of a case's results the page sets side by side.
	comparedCycles = 8
)

// detail is a result in full.
type detail struct {
	verdict.Result
	Note string `json:"note,omitempty"`
	// Record explains a build that bug.yaml does not list.
	Record string `json:"record,omitempty"`
	// Faults and Story take the place of the result's own.
	Faults []fault `json:"faults,omitempty"`
	Story  telling `json:"story"`
	// Whole is the story in the evidence, which the page unpacks when it is opened.
	Whole       []byte `json:"whole,omitempty"`
	WhyNotWhole string `json:"whyNotWhole,omitempty"`
}

func detailOf(r verdict.Result) detail {
	d := detail{Result: r, Note: r.RehearsalNote(), Faults: faultsOf(r)}
	if !r.Explored() {
		d.Record = plaintext.RecordNote(r)
	}
	story := r.Story
	if story == nil {
		story = new(verdict.Story)
		*story, d.Timeline = storyOfChart(r)
	}
	d.Story = tell(*story, r)
	return d
}

// wish asks for the detail of one of a cell's marks.
type wish struct {
	cell    *cell
	mark    int
	current bool
}

// wishes lists by run the results that deserve detail: the current, both ends of a change, and a case's last few.
func (m *matrix) wishes() map[int][]wish {
	byRun, byCase := map[int][]wish{}, map[[2]string][]wish{}
	runOf := func(w wish) int { return w.cell.marks[w.mark].run }
	add := func(w wish) { byRun[runOf(w)] = append(byRun[runOf(w)], w) }
	for _, c := range m.Cells {
		for _, i := range append(slices.Clone(c.Current), len(c.marks)-1) {
			add(wish{c, i, true})
		}
		for _, change := range c.Changes {
			add(wish{c, change[0], false})
			add(wish{c, change[1], false})
		}
		name := [2]string{c.Bug, c.Case}
		for i := max(0, len(c.marks)-comparedCycles); i < len(c.marks); i++ {
			byCase[name] = append(byCase[name], wish{c, i, false})
		}
	}
	for _, c := range m.Cells {
		name := [2]string{c.Bug, c.Case}
		last := byCase[name]
		delete(byCase, name)
		slices.SortStableFunc(last, func(a, b wish) int { return runOf(b) - runOf(a) })
		for _, w := range last[:min(comparedCycles, len(last))] {
			add(w)
		}
	}
	return byRun
}

// addDetails reads again the runs that have a result to show in full.
func (m *matrix) addDetails() {
	wishes, room := m.wishes(), earlierDetail
	for i, outline := range slices.Backward(m.Runs) {
		wanted := slices.DeleteFunc(wishes[i], func(w wish) bool { return !w.current && room <= 0 })
		if len(wanted) == 0 {
			continue
		}
		// A run that has gone or moved on since the first reading keeps only its marks.
		run, _ := outline.reread()
		for _, w := range wanted {
			mark := w.cell.marks[w.mark]
			if _, kept := w.cell.Details[w.mark]; kept || mark.result >= len(run.Results) {
				continue
			}
			r := byTodaysRules(run.Results[mark.result])
			if markOf(r, 0).row != mark.row || r.Verdict != mark.state.Value().Verdict {
				continue
			}
			d := detailOf(r)
			if !w.current {
				encoded, _ := json.Marshal(d)
				if room -= len(encoded); room < 0 {
					continue
				}
			}
			w.cell.Details[w.mark] = d
		}
	}
}

package plaintext

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// writeByBuilds sets the builds side by side, and then explains each cell that needs attention.
func writeByBuilds(out io.Writer, results []verdict.Result) {
	var cases [][2]string
	var builds []string
	cells := map[[2]int][]verdict.Result{}
	for _, r := range results {
		name, build := [2]string{r.Bug, r.Case}, report.Printable(r.On())
		if !slices.Contains(cases, name) {
			cases = append(cases, name)
		}
		if !slices.Contains(builds, build) {
			builds = append(builds, build)
		}
		at := [2]int{slices.Index(cases, name), slices.Index(builds, build)}
		cells[at] = append(cells[at], r)
	}
	rows := [][]string{append([]string{"BUG", "CASE"}, builds...)}
	var notes []string
	for row, name := range cases {
		rows = append(rows, name[:])
		for column := range builds {
			repeats := cells[[2]int{row, column}]
			if repeats == nil {
				rows[row+1] = append(rows[row+1], "-")
				continue
			}
			r := slices.MinFunc(repeats, func(a, b verdict.Result) int { return speaksFor(a).Compare(speaksFor(b)) })
			rows[row+1] = append(rows[row+1], cellText(r, repeats))
			note, _, _ := strings.Cut("  "+report.Printable(explain(r)), "\n")
			if r.Outcome.Fails() && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	WriteTable(out, "", rows)
	if notes != nil {
		fmt.Fprintf(out, "\nNeeds attention:\n%s\n", strings.Join(notes, "\n"))
	}
}

// speaksFor ranks the repeats of a cell. A bug that showed once is there, whatever another repeat suggests.
func speaksFor(r verdict.Result) report.Kind {
	if k := report.KindOf(r); k != report.Known {
		return k
	}
	return report.Kind(verdict.NotFixed)
}

func cellText(r verdict.Result, repeats []verdict.Result) string {
	text := r.Word()
	switch {
	case r.Stage == verdict.Compile:
		return "no build"
	case r.Guard || r.Case == bug.Workaround:
	case r.Verdict == verdict.Reproduced:
		text = "has it"
	case r.NeverHadIt():
		text = "never had it"
	case r.Verdict == verdict.NotReproduced && r.Expectation == verdict.Fixed:
		text = "fixed"
	}
	alike := len(
		slices.DeleteFunc(slices.Clone(repeats), func(o verdict.Result) bool { return o.Verdict != r.Verdict }),
	)
	if alike < len(repeats) {
		text += fmt.Sprintf(" in %d of %d", alike, len(repeats))
	}
	if r.Outcome.Fails() && report.KindOf(r) != report.Kind(verdict.Infrastructure) && !r.FailsControl() {
		text += " (" + outcomeText(r) + ")"
	}
	return text
}

func explain(r verdict.Result) string {
	switch {
	case r.Stage == verdict.Compile: // It is the same for all of a build's cases.
		return r.On() + ": " + report.WithoutOutput(r.Reason)
	case r.Verdict == verdict.Reproduced && r.Placed != "":
		return fmt.Sprintf("%s on %s: reproduced, though %s", r.Name(), r.On(), r.Placed)
	}
	return fmt.Sprintf("%s on %s: %s", r.Name(), r.On(), News(r, r.Reason))
}

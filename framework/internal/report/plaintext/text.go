// Package plaintext words results for the terminal. JUnit and the page quote its sentences.
package plaintext

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/story"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Unplaced explains the outcome not-on-record.
const Unplaced = "not reproduced, but bug.yaml cannot place this build: list it there, or pass --expect fixed"

const unlisted = "bug.yaml does not list this build as affected"

// headlined are the outcomes that a verdict's own word does not suggest.
var headlined = []report.Kind{
	report.Kind(
		verdict.Regression,
	),
	report.Kind(verdict.ApparentlyFixed),
	report.Kind(verdict.NewlyFixed),
	report.Kind(verdict.NotShown),
	report.Crashed,
}

// Headline gives a result in one line.
func Headline(r verdict.Result) string {
	line := fmt.Sprintf("%s on %s: %s", r.Name(), r.On(), r.Word())
	if r.Verdict == verdict.Inconclusive && !r.FailsControl() {
		line += " at stage " + string(r.Stage)
	}
	if r.Rehearsal {
		line += " (rehearsal)"
	}
	if r.Explored() {
		line += " (with a fault from explore)"
	}
	if slices.Contains(headlined, report.KindOf(r)) {
		line += " - " + outcomeText(r)
	}
	return line
}

// Describe gives a result in full.
func Describe(r verdict.Result) string {
	var text strings.Builder
	fmt.Fprintln(&text, Headline(r))
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-9s %s\n", name, strings.ReplaceAll(value, "\n", "\n            "))
		}
	}
	if c := r.Faulty(); c.Origin() != "" {
		field("build:", c.Name+" "+c.Origin())
	}
	field("expected:", r.Expected)
	field("actual:", r.Actual)
	field("reason:", r.Reason)
	for _, fault := range r.Faults {
		field("fault:", fault.String())
	}
	for _, c := range r.Controls {
		if c.Held {
			field("control:", c.Text+" ("+c.Actual+")")
		}
	}
	if r.Watched != nil && (r.Verdict == verdict.NotReproduced || r.Watched.RanOut || r.Watched.Quick) {
		field("watched:", r.Watched.String())
	}
	field("record:", RecordNote(r))
	for _, t := range r.Timings {
		compressed := ""
		if t.Compressed {
			compressed = " (compressed by the lab's clock)"
		}
		field("measured:", fmt.Sprintf("%s %gs%s", t.Name, t.Seconds, compressed))
	}
	for _, table := range r.Tables {
		fmt.Fprintf(&text, "  %s:\n", table.Title)
		WriteTable(&text, "    ", append([][]string{table.Columns}, table.Rows...))
	}
	if r.Story != nil && r.Verdict != verdict.NotReproduced {
		field("story:", strings.TrimSuffix(story.Text(*r.Story), "\n"))
	}
	field("note:", r.RehearsalNote())
	return report.Printable(text.String())
}

// News says why a result turns a run red, with as much of its reason as the caller has room for.
func News(r verdict.Result, reason string) (line string) {
	switch r.Outcome {
	case verdict.Infrastructure:
		line = fmt.Sprintf("inconclusive at stage %s: %s", r.Stage, reason)
	case verdict.ApparentlyFixed:
		line = "not reproduced, though on record as affected: verify the fix and update bug.yaml"
	case verdict.ControlFailed:
		line = fmt.Sprintf("the symptom is gone, but it no longer holds that %s: %s", r.Expected, r.Actual)
	case verdict.NotShown:
		line = "not reproduced without the fix, so the spec proves nothing about that fix"
	default:
		line = fmt.Sprintf("%s: expected %s, got %s", r.Word(),
			cmp.Or(r.Expected, "no symptom"), cmp.Or(r.Actual, reason))
	}
	if note := RecordNote(r); r.Outcome == verdict.NotFixed && note != "" {
		line += "; " + note
	}
	return line
}

// RecordNote says how the record placed a build, where that needs saying.
func RecordNote(r verdict.Result) string {
	switch {
	case r.Outcome == verdict.NotOnRecord:
		return Unplaced
	case r.Outcome == verdict.NotFixed && r.Expectation == verdict.UnknownVersion:
		return unlisted
	case r.Placed != "" && r.Verdict.Conclusive():
		return fmt.Sprintf("taken to be %s, as %s", r.Expectation, r.Placed)
	}
	return ""
}

func outcomeText(r verdict.Result) string {
	switch {
	case r.Outcome == verdict.AsExpected && r.Expectation == verdict.UnknownVersion:
		return "as asked (nothing on record)"
	case r.Outcome == verdict.AsExpected:
		return "ok"
	case r.Outcome == verdict.NotRun:
		return "-"
	}
	return Shout(string(report.KindOf(r)))
}

// Shout writes a word of the results in capitals.
func Shout(word string) string { return strings.ToUpper(strings.ReplaceAll(word, "-", " ")) }

// AllSkipped is the error of a run that showed nothing.
const AllSkipped = "every case was skipped, so the run showed nothing"

// Summarize prints the table of verdicts that ends a run.
func Summarize(out io.Writer, run report.Run) {
	var ran []verdict.Result
	lacking := map[string]int{}
	for _, r := range run.Results {
		if r.Lacks != "" {
			lacking[r.Lacks]++
		} else {
			ran = append(ran, r)
		}
	}
	if slices.ContainsFunc(ran, func(r verdict.Result) bool { return r.Build != ran[0].Build }) {
		writeByBuilds(out, ran)
	} else if ran != nil {
		writeList(out, ran)
	}
	for _, flag := range slices.Sorted(maps.Keys(lacking)) {
		fmt.Fprintf(out, "Skipped for want of a build (cases: %d): use %s\n", lacking[flag], report.Printable(flag))
	}
	if run.AllSkipped() {
		fmt.Fprintln(out, "ERROR:", AllSkipped)
	}
	for _, left := range run.LeftBehind {
		fmt.Fprintln(out, "ERROR: left behind:", report.Printable(left))
	}
}

// writeList gives each result a line.
func writeList(out io.Writer, results []verdict.Result) {
	rows := [][]string{{"BUG", "CASE", "RELEASE", "VERDICT", "ON RECORD", "TIME", "OUTCOME"}}
	for _, r := range results {
		word := r.Word()
		if r.Rehearsal {
			word += " (rehearsal)"
		}
		if r.On() != r.Release {
			rows[0][2] = "BUILD"
		}
		rows = append(rows, []string{
			r.Bug, r.Case, report.Printable(r.On()), word, string(r.Expectation), fmt.Sprintf("%.0fs", r.Seconds),
			outcomeText(r),
		})
	}
	WriteTable(out, "", rows)
}

// WriteTable aligns the columns.
func WriteTable(out io.Writer, indent string, rows [][]string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(table, indent+strings.Join(row, "\t"))
	}
	_ = table.Flush()
}

package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// Unplaced explains the outcome not-on-record.
const Unplaced = "not reproduced, but bug.yaml cannot place this build: list it there, or pass --expect fixed"

const unlisted = "bug.yaml does not list this build as affected"

// headlined are the outcomes that a verdict's own word does not suggest.
var headlined = []kind{
	kind(verdict.Regression), kind(verdict.ApparentlyFixed), kind(verdict.NewlyFixed), kind(verdict.NotShown), crashed,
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
	if slices.Contains(headlined, kindOf(r)) {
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
	for _, c := range r.Controls {
		if c.Held {
			field("control:", c.Text+" ("+c.Actual+")")
		}
	}
	if r.Watched != nil && (r.Verdict == verdict.NotReproduced || r.Watched.RanOut || r.Watched.Quick) {
		field("watched:", r.Watched.String())
	}
	field("record:", recordNote(r))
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
	field("note:", r.RehearsalNote())
	return Printable(text.String())
}

func recordNote(r verdict.Result) string {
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

// Printable masks credentials, and keeps a cluster's text from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return ' '
		}
		return r
	}, redact.Text(text))
}

// OutputFollows stands between the cause of a failed build and the end of its output.
const OutputFollows = "; its output ends:\n"

// WithoutOutput is the cause alone, for a line of a table.
func WithoutOutput(failure string) string {
	cause, _, _ := strings.Cut(failure, OutputFollows)
	return cause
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
	return shout(string(kindOf(r)))
}

func shout(word string) string { return strings.ToUpper(strings.ReplaceAll(word, "-", " ")) }

const allSkipped = "every case was skipped, so the run showed nothing"

// Summarize prints the table of verdicts that ends a run.
func (run Run) Summarize(out io.Writer) {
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
		fmt.Fprintf(out, "Skipped for want of a build (cases: %d): use %s\n", lacking[flag], Printable(flag))
	}
	if run.AllSkipped() {
		fmt.Fprintln(out, "ERROR:", allSkipped)
	}
	for _, left := range run.LeftBehind {
		fmt.Fprintln(out, "ERROR: left behind:", Printable(left))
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
			r.Bug, r.Case, Printable(r.On()), word, string(r.Expectation), fmt.Sprintf("%.0fs", r.Seconds),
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

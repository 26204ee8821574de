package diagnosis

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// shownObjects bounds the text. JSON has them all.
const shownObjects = 12

// Report is what repro diagnose prints.
type Report struct {
	SchemaVersion int          `json:"schemaVersion"`
	Findings      []Finding    `json:"findings"`
	Clusters      []Origin     `json:"clusters"`
	PassedOver    []PassedOver `json:"passedOver,omitempty"`
}

// Origin says what was taken to be one cluster, and when it was seen.
type Origin struct {
	Name    string    `json:"name"`
	At      time.Time `json:"at,omitzero"`
	Sources []string  `json:"sources"`
}

// PassedOver is a file that could not be used.
type PassedOver struct {
	Path  string `json:"path"`
	Cause string `json:"cause"`
}

func (p PassedOver) String() string { return p.Path + ": " + p.Cause }

// ExitStatus does not count it as not knowing when intact evidence was about some of the bugs only.
func (r Report) ExitStatus() int {
	has := func(is func(Finding) bool) bool { return slices.ContainsFunc(r.Findings, is) }
	switch {
	case has(func(f Finding) bool { return f.Status == Present }):
		return report.ExitUnexpected
	case !has(func(f Finding) bool { return f.Status != Unknown }),
		has(func(f Finding) bool { return f.Status == Unknown && (!f.NotCovered || r.PassedOver != nil) }):
		return report.ExitInconclusive
	}
	return report.ExitOK
}

// Text gives the report as people read it.
func (r Report) Text() string {
	var text strings.Builder
	for _, c := range r.Clusters {
		at := "at an unknown time"
		if !c.At.IsZero() {
			at = "as of " + c.At.UTC().Format(time.RFC3339)
		}
		fmt.Fprintf(&text, "Read %s, %s\n", c.Name, at)
	}
	for _, f := range r.Findings {
		fmt.Fprintf(&text, "\n%s: %s\n", f.Bug, f.Status)
		field := func(name string, lines ...string) {
			if value := strings.Join(lines, "\n"); value != "" {
				fmt.Fprintf(&text, "  %-9s %s\n", name, strings.ReplaceAll(value, "\n", "\n            "))
			}
		}
		if len(r.Clusters) > 1 {
			field("cluster:", f.Cluster)
		}
		field("subject:", f.Subject)
		field("reason:", f.Reason)
		if more := len(f.Objects) - shownObjects; more > 1 {
			f.Objects = append(f.Objects[:shownObjects:shownObjects],
				fmt.Sprintf("and %d more, which -o json lists", more))
		}
		field("objects:", f.Objects...)
		for _, t := range f.Tables {
			fmt.Fprintf(&text, "  %s:\n", t.Title)
			table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
			for _, row := range append([][]string{t.Columns}, t.Rows...) {
				fmt.Fprintln(table, "    "+strings.Join(row, "\t"))
			}
			_ = table.Flush()
		}
		field("remedy:", f.Remedy)
		for _, fix := range f.Fixes {
			field("fix:", fix.lines(len(f.Fixes) > 1)...)
		}
		field("collect:", f.Collect...)
	}
	return report.Printable(text.String())
}

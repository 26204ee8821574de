package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

var catalogueIntroduction = strings.ReplaceAll(`# Catalogue

This page says which streams have each bug, at the tip of the branch that the stream is built from. ~make generate~
writes it from the %d records in ~reproducers/~, and [Branches](branches.md) says how they are measured.

| A cell says | When |
|---|---|
| **has it** | the bug is there |
| fixed | the stream's newest builds are free of it; its older ones may not be |
| never had it | the branch lacks the commit that brought the bug |
| a key after the answer | the branch has a backport of the fix, under that tracker key |
| (inferred) | the answer comes from reading the source, or from another branch |
| no such mark | the answer was measured, by running that branch |
| ? | the record does not say |
`, "~", "`")

func catalogueCommand() *cobra.Command {
	return &cobra.Command{
		Use: "catalogue", Short: "Print the page of the bugs", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), Catalogue())
			return err
		},
	}
}

// Catalogue is docs/catalogue.md.
func Catalogue() string {
	var page strings.Builder
	fmt.Fprintf(&page, catalogueIntroduction, len(catalogue.All()))
	sections := map[string][]*catalogue.Reproducer{}
	for _, r := range catalogue.All() {
		// The backtick sorts components before the guards.
		heading := cmp.Or(code(r.Component), "guards, with no known defect")
		sections[heading] = append(sections[heading], r)
	}
	for _, heading := range slices.Sorted(maps.Keys(sections)) {
		fmt.Fprintf(&page, "\n## %s\n\n", strings.ToUpper(heading[:1])+heading[1:])
		c := component.Find(sections[heading][0].Component)
		columns := columnsOf(c)
		headings := []string{"Bug", "Tracker and fix"}
		for _, column := range columns {
			headings = append(headings, column.name)
		}
		if c != nil && len(c.Branches) == 1 {
			fmt.Fprintf(&page, "Every stream is built from %s, so a build's date decides whether it has a fix. Each "+
				"record names the\nolder builds that are known to have the bug.\n\n", code(c.Branches[0].Name))
		}
		tableRow(&page, headings...)
		page.WriteString(strings.Repeat("|---", len(headings)) + "|\n")
		for _, r := range sections[heading] {
			bugRows(&page, r, c, columns)
		}
	}
	return page.String()
}

// column is a stream, or a main branch.
type column struct {
	name   string
	branch component.Branch
	// shared is set for a stream that has no branch of its own.
	shared bool
}

func columnsOf(c *component.Component) (columns []column) {
	if c == nil {
		return nil
	}
	for _, branch := range c.Branches {
		for _, stream := range branch.Streams {
			columns = append(columns, column{stream, branch, branch.Stream() == ""})
		}
		if branch.Stream() == "" {
			columns = append(columns, column{name: code(branch.Name), branch: branch})
		}
	}
	return columns
}

// bugRows has a row for each case that the record says something of.
func bugRows(page *strings.Builder, r *catalogue.Reproducer, c *component.Component, columns []column) {
	links := slices.Clone(r.Trackers)
	if r.Fix != nil && c != nil {
		links = append(links, fmt.Sprintf("[%.9s](https://%s/commit/%[1]s)", r.Fix.Commit, c.Repository))
	}
	cells := []string{
		fmt.Sprintf("[%s](../reproducers/%s/README.md)<br>%s", code(r.Name), r.Folder, r.Title),
		strings.Join(links, ", "),
	}
	for _, one := range r.Cases {
		if one.Name != r.Decides && len(one.Affected) == 0 {
			continue
		}
		if one.Name != "report" && !r.Guard {
			cells[0] = fmt.Sprintf("%s, case %s", code(r.Name), code(one.Name))
		}
		for _, column := range columns {
			cells = append(cells, answerOf(r.Record, one, column))
		}
		tableRow(page, cells...)
		cells = make([]string, 2)
	}
}

func answerOf(record bug.Record, c bug.Case, at column) string {
	expectation, measured := c.Knows(release.MustParseVersion(at.branch.Version))
	answer, known := map[verdict.Expectation]string{
		verdict.Affected: "**has it**", verdict.Fixed: "fixed", verdict.Unaffected: "never had it",
	}[expectation]
	if !known {
		return "?"
	} else if !measured || at.shared {
		answer += " (inferred)"
	}
	return strings.Join(append([]string{answer}, record.KeysOn(at.branch.Name)...), "<br>")
}

package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const catalogueIntroduction = "# Catalogue\n\n" +
	"`make generate` writes this page from the %d records in `reproducers/`. \"Some\" marks a stream of which only\n" +
	"certain builds are on record with the bug. A stream that is not named has the fix, or is not known.\n\n" +
	"```sh\nrepro list --component hive --release 4.18\nrepro run --focus HIVE-2199 --component hive=./manager\n```\n"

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
	fmt.Fprintf(&page, catalogueIntroduction, len(spec.All()))
	sections := map[string][]*spec.Reproducer{}
	for _, r := range spec.All() {
		// The backtick sorts components before the guards.
		heading := cmp.Or(code(r.Component), "guards, with no known defect")
		sections[heading] = append(sections[heading], r)
	}
	for _, heading := range slices.Sorted(maps.Keys(sections)) {
		fmt.Fprintf(&page, "\n## %s\n\n", strings.ToUpper(heading[:1])+heading[1:])
		page.WriteString("| Bug | Symptom | Tracker | Fix | Streams that have it |\n|---|---|---|---|---|\n")
		for _, r := range sections[heading] {
			tableRow(&page, fmt.Sprintf("[%s](../reproducers/%s/README.md)", code(r.Name), r.Folder), r.Title,
				strings.Join(r.Trackers, ", "), fixOf(r.Record), streamsOf(r.Record))
		}
	}
	return page.String()
}

func fixOf(record bug.Record) string {
	c := component.Find(record.Component)
	if record.Fix == nil || c == nil {
		return ""
	}
	return fmt.Sprintf("[%.9s](https://%s/commit/%[1]s)", record.Fix.Commit, c.Repository)
}

func streamsOf(record bug.Record) string {
	var streams []release.Stream
	for _, c := range record.Cases {
		for _, entry := range c.Affected {
			streams = append(streams, entry.Version.Stream())
		}
	}
	slices.SortFunc(streams, release.Stream.Compare)
	var names []string
	for _, stream := range slices.Compact(streams) {
		name := stream.String()
		if !slices.ContainsFunc(record.Cases, func(c bug.Case) bool {
			return record.Expectation(c.Name, release.MustParseVersion(name)) == verdict.Affected
		}) {
			name += " (some)"
		}
		names = append(names, name)
	}
	switch {
	case names == nil:
		return "none on record"
	case record.ShipsWith == bug.MCE:
		return "MCE " + strings.Join(names, ", ")
	}
	return strings.Join(names, ", ")
}

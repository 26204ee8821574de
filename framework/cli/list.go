package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

type listedBug struct {
	Name       string         `json:"name"`
	Title      string         `json:"title"`
	Trackers   []string       `json:"trackers,omitempty"`
	Topology   string         `json:"topology"`
	Component  string         `json:"component,omitempty"`
	Introduced string         `json:"introduced,omitempty"`
	Fix        *bug.Fix       `json:"fix,omitempty"`
	Backports  []bug.Backport `json:"backports,omitempty"`
	Labels     []string       `json:"labels"`
	Guard      bool           `json:"guard"`
	Reported   string         `json:"reported"`
	Cases      []string       `json:"cases"`
	Decides    string         `json:"decides"`
	Workaround string         `json:"workaround,omitempty"`
}

type bugList struct {
	SchemaVersion int         `json:"schemaVersion"`
	Bugs          []listedBug `json:"bugs"`
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the bugs and their cases",
		Example: `  repro list
  repro list --component hive --release 4.18
  repro list -o json
  repro list --components`,
		Args: cobra.NoArgs,
	}
	output := bindOutput(cmd)
	components := cmd.Flags().Bool("components", false, "list the components instead")
	faulty := cmd.Flags().String("component", "", "list only the bugs in the component `NAME`")
	version := cmd.Flags().String("release", "",
		"list only the bugs that are on record in the version or stream `V`, or in the MCE of its time")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *components && *faulty+*version != "" {
			return errors.New("--component and --release filter the bugs: leave out --components")
		} else if *components {
			return listComponents(cmd, output.json)
		}
		chosen, err := filterBugs(*faulty, *version)
		if err != nil {
			return err
		}
		list := bugList{SchemaVersion: 1, Bugs: []listedBug{}}
		for _, r := range chosen {
			listed := listedBug{
				Name:       r.Name,
				Title:      r.Title,
				Trackers:   r.Trackers,
				Topology:   r.Topology,
				Component:  r.Component,
				Introduced: r.Introduced,
				Fix:        r.Fix,
				Backports:  r.Backports,
				Labels:     catalogue.Labels(r.Record),
				Guard:      r.Guard,
				Reported:   r.Reported.String(),
				Decides:    r.Decides,
				Workaround: r.Workaround,
			}
			for _, c := range r.Cases {
				listed.Cases = append(listed.Cases, c.Name)
			}
			list.Bugs = append(list.Bugs, listed)
		}
		if output.json {
			return printJSON(cmd, list)
		}
		table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "BUG\tREPORTED ON\tCASES\tTITLE")
		for _, b := range list.Bugs {
			if b.Guard {
				b.Title += " (a guard: no known defect)"
			}
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", b.Name, b.Reported, strings.Join(b.Cases, ", "), b.Title)
		}
		return table.Flush()
	}
	return cmd
}

func filterBugs(faulty, version string) ([]*catalogue.Reproducer, error) {
	all := catalogue.All()
	if faulty != "" {
		if _, err := component.Get(faulty); err != nil {
			return nil, fmt.Errorf("--component: %w", err)
		}
		all = slices.DeleteFunc(all, func(r *catalogue.Reproducer) bool { return r.Component != faulty })
	}
	if version == "" {
		return all, nil
	}
	asked, err := release.Parse(version)
	if err != nil {
		return nil, fmt.Errorf("--release: %w", err)
	}
	versions := map[bug.Carrier]release.Version{
		bug.Payload: asked.Version, bug.MCE: release.MustParseVersion(facts.Of(asked.Version).MCE),
	}
	return slices.DeleteFunc(all, func(r *catalogue.Reproducer) bool { return !r.Affects(versions[r.ShipsWith]) }), nil
}

type listedComponent struct {
	Name       string `json:"name"`
	Repository string `json:"repository"`
	// Topology is the one in which a real build runs, and StandIn those in which the lab can play it.
	Topology  string   `json:"topology"`
	StandIn   []string `json:"standIn"`
	InPayload bool     `json:"inPayload"`
	NeedsCRDs bool     `json:"needsCRDs"`
}

func listComponents(cmd *cobra.Command, asJSON bool) error {
	list := struct {
		SchemaVersion int               `json:"schemaVersion"`
		Components    []listedComponent `json:"components"`
	}{SchemaVersion: 1}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COMPONENT\tRUNS IN\tSTAND-IN\tREPOSITORY")
	for _, c := range catalogue.Components() {
		list.Components = append(list.Components, listedComponent{
			c.Name, c.Repository, c.Topology(), append([]string{}, c.StandIn...), c.Image.Tag != "", c.NeedsCRDs(),
		})
		runsIn := c.Topology()
		if c.Alone != nil {
			runsIn += ", " + component.Bare
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", c.Name, runsIn, cmp.Or(strings.Join(c.StandIn, ", "), "none"),
			c.Repository)
	}
	if asJSON {
		return printJSON(cmd, list)
	}
	return table.Flush()
}

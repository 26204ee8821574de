package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/spec"
)

type listedBug struct {
	Name       string   `json:"name"`
	Title      string   `json:"title"`
	Trackers   []string `json:"trackers,omitempty"`
	Topology   string   `json:"topology"`
	Component  string   `json:"component,omitempty"`
	Guard      bool     `json:"guard"`
	Reported   string   `json:"reported"`
	Cases      []string `json:"cases"`
	Decides    string   `json:"decides"`
	Workaround string   `json:"workaround,omitempty"`
}

type bugList struct {
	SchemaVersion int         `json:"schemaVersion"`
	Bugs          []listedBug `json:"bugs"`
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list", Short: "List the bugs and their cases", Example: "  repro list\n  repro list -o json", Args: cobra.NoArgs}
	output := bindOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		list := bugList{SchemaVersion: 1}
		for _, r := range spec.All() {
			listed := listedBug{Name: r.Name, Title: r.Title, Trackers: r.Trackers, Topology: r.Topology, Component: r.Component,
				Guard: r.Guard, Reported: r.Reported.String(), Decides: r.Decides, Workaround: r.Workaround}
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

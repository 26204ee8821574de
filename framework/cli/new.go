package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/scaffold"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new BUG",
		Short: "Start a reproducer for another bug",
		Long: `Write the folder reproducers/COMPONENT/BUG with a record, a spec and a README, and register it.
Run it anywhere in a checkout of this project, or in a module of your own whose main.go calls cli.Main.
The new case is inconclusive until it is filled in.`,
		Example: `  repro new pool-ignores-taints --topology bare --component hive
  repro new console-route-lost --topology kubevirt --release 4.20.10 --live-hub`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
	}
	var bug scaffold.Bug
	cmd.Flags().
		StringVar(&bug.Topology, "topology", "hive",
			"the clusters that the bug needs: `"+strings.Join(scaffold.Topologies(), "|")+"`")
	cmd.Flags().StringVar(&bug.Component, "component", "", "the `NAME` of the component at fault")
	cmd.Flags().StringVar(&bug.Release, "release", "4.21", "the version `V` that the bug was reported against")
	cmd.Flags().BoolVar(&bug.LiveHub, "live-hub", false, "the lab cannot show this bug, so skip it there")
	_ = cmd.RegisterFlagCompletionFunc("topology",
		cobra.FixedCompletions(scaffold.Topologies(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if bug.Name = args[0]; catalogue.Find(bug.Name) != nil {
			return fmt.Errorf("there is a bug called %s already", bug.Name)
		}
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		written, err := scaffold.Write(here, bug)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and registered it in %s.\n"+
			"Fill in its files, as docs/add-a-bug.md shows. Then build this program again, and: %s run --focus %s\n",
			written.Folder, written.Registry, self.Name, bug.Name)
		return err
	}
	return cmd
}

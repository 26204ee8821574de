package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/scaffold"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new BUG",
		Short: "Start a reproducer for another bug, in a checkout of this project",
		Long: `Write a folder under reproducers with a record, a spec, a judge, its test and a README, and register it.
Run it anywhere in a checkout of this project. The new case is inconclusive until it is filled in.`,
		Example: `  repro new pool-ignores-taints
  repro new console-route-lost --topology kubevirt --release 4.20.10 --live-hub`,
		Args: cobra.ExactArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
	}
	var bug scaffold.Bug
	cmd.Flags().StringVar(&bug.Topology, "topology", "hive", "the clusters that the bug needs: `"+strings.Join(scaffold.Topologies(), "|")+"`")
	cmd.Flags().StringVar(&bug.Release, "release", "4.21", "the version `V` that the bug was reported against")
	cmd.Flags().BoolVar(&bug.LiveHub, "live-hub", false, "the lab cannot show this bug, so skip it there")
	_ = cmd.RegisterFlagCompletionFunc("topology", cobra.FixedCompletions(scaffold.Topologies(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if bug.Name = args[0]; spec.Find(bug.Name) != nil {
			return fmt.Errorf("there is a bug called %s already", bug.Name)
		}
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		folder, err := scaffold.Write(here, bug)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(cmd.OutOrStdout(), `Wrote %[1]s and registered it in %[2]s.
Fill in bug.yaml, spec.go and judge.go, as docs/add-a-bug.md shows. Then, from the checkout's top folder:
  make generate
  go test ./%[1]s
  go run ./cmd/repro run --focus %[3]s
`, folder, scaffold.Registry, bug.Name)
		return err
	}
	return cmd
}

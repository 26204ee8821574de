package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/scaffold"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

func newCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "new BUG",
		Short: "Start a reproducer for another bug, or a module for a team's own",
		Long: `Write the folder reproducers/COMPONENT/BUG with a record, a spec and a README, and register it.
Run it anywhere in a checkout of this project, or in a module of your own whose main.go calls cli.Main.
The new case is inconclusive until it is filled in.

With --from, the topology is bare, and the fixtures are each --object, all that it owns, and all that those name.
They keep their namespaces and status, lose what the server sets, and are merged into objects that exist already.
Secrets keep only their keys, and other credentials are masked. Names and addresses remain.

With --module and no BUG, write such a module into a new folder here. It declares a --component that is not built in.`,
		Example: `  repro new pool-ignores-taints --topology bare --component hive
  repro new set-not-scaled --component autoscaler-operator --from must-gather.tar.gz --object MachineSet/worker-a
  repro new console-route-lost --topology kubevirt --release 4.20.10 --live-hub
  repro new --module example.com/team/bugs --component machine-approver`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	var bug scaffold.Bug
	var module scaffold.Module
	flags := cmd.Flags()
	flags.StringVar(&bug.Topology, "topology", "hive",
		"the clusters that the bug needs: `"+strings.Join(scaffold.Topologies(), "|")+"`")
	flags.StringVar(&bug.Component, "component", "", "the `NAME` of the component at fault")
	flags.StringVar(&bug.Release, "release", "4.21", "the version `V` that the bug was reported against")
	flags.BoolVar(&bug.LiveHub, "live-hub", false, "the lab cannot show this bug, so skip it there")
	flags.StringArrayVar(&bug.From.Paths, "from", nil, "take the fixtures from this `PATH`, read as by diagnose")
	flags.StringArrayVar(&bug.From.Objects, "object", nil, "an object to take, as `KIND/[NAMESPACE/]NAME`; repeatable")
	flags.StringVar(&module.Path, "module", "", "start a module with this `PATH`")
	flags.StringVar(&module.Checkout, "suite", "",
		"the `DIR` of this project that the module uses; by default, the one that you are in or built from")
	_ = cmd.RegisterFlagCompletionFunc("topology",
		cobra.FixedCompletions(scaffold.Topologies(), cobra.ShellCompDirectiveNoFileComp))
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if !flags.Changed("module") && flags.Changed("suite") {
			return errors.New("--suite is for --module")
		} else if !flags.Changed("module") {
			return cobra.ExactArgs(1)(cmd, args)
		}
		for _, name := range []string{"topology", "release", "live-hub", "from", "object"} {
			if flags.Changed(name) || len(args) > 0 {
				return errors.New("--module takes only --component and --suite: start the module, and then a bug in it")
			}
		}
		return nil
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		here, err := os.Getwd()
		if err != nil {
			return err
		}
		if module.Component = bug.Component; flags.Changed("module") {
			return newModule(cmd, here, module)
		}
		if bug.Name, bug.From.Stdin = args[0], cmd.InOrStdin(); bug.From.Paths != nil && !flags.Changed("topology") {
			bug.Topology = component.Bare
		}
		return newBug(cmd, here, bug)
	}
	return cmd
}

func newBug(cmd *cobra.Command, here string, bug scaffold.Bug) error {
	if catalogue.Find(bug.Name) != nil {
		return fmt.Errorf("there is a bug called %s already", bug.Name)
	}
	written, err := scaffold.Write(here, bug)
	if err != nil {
		return err
	}
	if fixture := written.Fixture; fixture != nil {
		list := func(title string, lines []string) {
			for i, line := range lines {
				if i == 0 {
					fmt.Fprintln(cmd.OutOrStdout(), title)
				}
				fmt.Fprintln(cmd.OutOrStdout(), " ", report.Printable(strings.ReplaceAll(line, "\n", " ")))
			}
		}
		list("Took, without what the server sets:", fixture.Taken)
		list("Left out:", fixture.LeftOut)
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: warning: the cluster's names and addresses remain, as may a credential "+
			"that does not look like one. Read %s/fixtures.yaml before you share it.\n", self.Name, written.Folder)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s and registered it in %s.\n"+
		"Fill in its files, as docs/add-a-bug.md shows. Then build this program again, and: %s run --focus %s\n",
		written.Folder, written.Registry, self.Name, bug.Name)
	return err
}

func newModule(cmd *cobra.Command, here string, module scaffold.Module) error {
	if err := scaffold.WriteModule(here, module); err != nil {
		return err
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Wrote the module %s in the folder %s.\n", module.Path, module.Folder())
	if module.Declares() {
		fmt.Fprintf(cmd.OutOrStdout(), "Fill in its components/component.go, as docs/add-a-component.md shows.\n")
	}
	_, err := fmt.Fprintf(
		cmd.OutOrStdout(),
		"To start a bug: cd %s && go run . new BUG --topology bare --component %s\n",
		module.Folder(),
		cmp.Or(module.Component, "NAME"),
	)
	return err
}

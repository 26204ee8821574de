// Package cli is the command line, for whichever bugs a program imports.
package cli

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/launch"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// exitError ends a command with a status other than the one for bad input, which any other error gives.
type exitError struct {
	status int
	cause  error // nil when the command has said all there is to say
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func exitWith(status int) error {
	if status == report.ExitOK {
		return nil
	}
	return exitError{status: status}
}

// Main runs the command line and exits.
func Main() {
	launch.Dispatch()
	err := Root().Execute()
	if err == nil {
		os.Exit(report.ExitOK)
	}
	exit, ok := errors.AsType[exitError](err)
	if !ok {
		exit = exitError{report.ExitUsage, err}
	}
	if exit.cause != nil {
		fmt.Fprintln(os.Stderr, self.Name+":", report.Printable(exit.cause.Error()))
	}
	os.Exit(exit.status)
}

// Root is the tree of commands.
func Root() *cobra.Command {
	root := &cobra.Command{
		Use:           self.Name,
		Short:         "Reproduce reported OpenShift Hive and HyperShift bugs, in a local lab or on a real hub",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(
		listCommand(),
		runCommand(),
		verifyCommand(),
		bisectCommand(),
		exploreCommand(),
		reportCommand(),
		cleanupCommand(),
		labCommand(),
		diagnoseCommand(),
		newCommand(),
		versionCommand(),
		referenceCommand(),
		catalogueCommand(),
	)
	addCompletions(root)
	rename(root)
	return root
}

// rename puts this program's name into the help, which is written for repro.
func rename(cmd *cobra.Command) {
	inText := strings.NewReplacer("repro ", self.Name+" ").Replace
	cmd.Long, cmd.Example = inText(cmd.Long), inText(cmd.Example)
	if component := cmd.Flags().Lookup("component"); component != nil {
		component.Usage = inText(component.Usage)
	}
	for _, below := range cmd.Commands() {
		rename(below)
	}
}

// bindSettings gives a command a flag for every setting. Help shows only those that shown accepts.
func bindSettings(cmd *cobra.Command, shown func(config.Setting) bool) *config.Flags {
	set := flag.NewFlagSet(cmd.Name(), flag.ContinueOnError)
	flags := config.Bind(set)
	cmd.Flags().AddGoFlagSet(set)
	for _, setting := range config.Settings() {
		cmd.Flags().Lookup(setting.Flag).Hidden = !shown(setting)
	}
	return flags
}

// outputFlag is -o: text or json.
type outputFlag struct{ json bool }

func bindOutput(cmd *cobra.Command) *outputFlag {
	output := &outputFlag{}
	cmd.Flags().VarP(output, "output", "o", "the output's format")
	return output
}

func (o *outputFlag) Type() string { return "text|json" }

func (o *outputFlag) String() string {
	if o.json {
		return "json"
	}
	return "text"
}

func (o *outputFlag) Set(text string) error {
	if o.json = text == "json"; o.String() != text {
		return errors.New("use text or json")
	}
	return nil
}

func printJSON[T any](cmd *cobra.Command, document T) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(document)
}

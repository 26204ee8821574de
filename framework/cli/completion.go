package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
)

// addCompletions works from what help calls each value, so that a new flag or command needs nothing here.
func addCompletions(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	for _, cmd := range commandsOf(root) {
		switch words := strings.Fields(cmd.Use); {
		case cmd.Name() == "completion":
			cmd.Short = "Print the completion script for bash, zsh, fish or PowerShell"
			cmd.Example = "  source <(repro completion bash)"
		case cmd.ValidArgsFunction != nil:
		case len(words) == 1:
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		case words[1] == "BUG":
			cmd.ValidArgsFunction = completeBugs
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			// Registering fails only for a flag that has a completion of its own.
			if choices := strings.Split(f.Value.Type(), "|"); len(choices) > 1 {
				_ = cmd.RegisterFlagCompletionFunc(f.Name,
					cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
			} else if f.Name == "focus" {
				_ = cmd.RegisterFlagCompletionFunc(f.Name, completeBugs)
			}
		})
	}
}

func completeBugs(*cobra.Command, []string, string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
	for _, r := range catalogue.All() {
		names = append(names, cobra.CompletionWithDesc(r.Name, r.Title))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// commandsOf returns every command below one, each before its own.
func commandsOf(parent *cobra.Command) (all []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		all = append(append(all, cmd), commandsOf(cmd)...)
	}
	return all
}

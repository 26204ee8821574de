package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ocp-repro/ocp-repro/framework/config"
)

const referenceIntroduction = "# Reference\n\n`make generate` writes this page from the command tree and from " +
	"`framework/config/config.go`.\n"

const settingsIntroduction = `
## Settings

Each setting is a key of the ` + "`--config`" +
	` file, a flag and a variable. A flag wins over a variable, that over the file,
and that over the default. A dot in a key is a level of YAML. The flags also work after ` + "`ginkgo … --`" + `.

| Key | Flag and variable | Default | Meaning |
|---|---|---|---|
`

func referenceCommand() *cobra.Command {
	return &cobra.Command{
		Use: "reference", Short: "Print the reference page", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), Reference())
			return err
		},
	}
}

// Reference is docs/reference.md.
func Reference() string {
	var page strings.Builder
	page.WriteString(referenceIntroduction)
	for _, cmd := range commandsOf(Root()) {
		if !cmd.Hidden && cmd.Example != "" {
			describeCommand(&page, cmd)
		}
	}
	page.WriteString(settingsIntroduction)
	for _, s := range config.Settings() {
		value := code(s.Default)
		if s.LabDefault != "" {
			value += " (lab: " + code(s.LabDefault) + ")"
		}
		tableRow(&page, code(s.Key), code("--"+s.Flag+" "+s.Arg)+"<br>"+code(s.Variable), value, s.Help)
	}
	return page.String()
}

func describeCommand(page *strings.Builder, cmd *cobra.Command) {
	about := cmd.Long
	if about == "" || cmd.HasSubCommands() {
		about = cmd.Short + "."
	}
	examples := strings.TrimSpace(strings.ReplaceAll("\n"+cmd.Example, "\n  ", "\n"))
	fmt.Fprintf(page, "\n## %s\n\n%s\n\n```sh\n%s\n```\n", code(cmd.Parent().CommandPath()+" "+cmd.Use),
		strings.ReplaceAll(about, "*", `\*`), examples)
	if cmd.HasAvailableFlags() {
		page.WriteString("\n| Flag | Default | Meaning |\n|---|---|---|\n")
	}
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		value, meaning := pflag.UnquoteUsage(f)
		name := "--" + f.Name + " " + value
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		tableRow(page, code(name), code(strings.NewReplacer("false", "", "[]", "").Replace(f.DefValue)), meaning)
	})
}

func code(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return "`" + text + "`"
}

func tableRow(page *strings.Builder, cells ...string) {
	for _, cell := range cells {
		page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
	}
	page.WriteString("|\n")
}

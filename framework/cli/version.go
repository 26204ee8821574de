package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/internal/self"
)

// version is set by make dist. Other builds have what the go command recorded.
var version string

type versionInfo struct {
	Version  string `json:"version"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func currentVersion() versionInfo {
	recorded := "(devel)"
	if build, ok := debug.ReadBuildInfo(); ok {
		recorded = cmp.Or(build.Main.Version, recorded)
	}
	return versionInfo{cmp.Or(version, recorded), runtime.Version(), runtime.GOOS + "/" + runtime.GOARCH}
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  repro version\n  repro version -o json",
		Args:    cobra.NoArgs,
	}
	output := bindOutput(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		v := currentVersion()
		if output.json {
			return printJSON(cmd, v)
		}
		_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s %s (%s, %s)\n", self.Name, v.Version, v.Go, v.Platform)
		return err
	}
	return cmd
}

package cli

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/report"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR…",
		Short: "Merge runs into one page, with their history",
		Long: `Merge runs into one page, with their history.

Each DIR is searched, at any depth, for results.json; such a file can also be named itself.`,
		Example: "  repro report _artifacts\n  repro report monday tuesday --out week.html",
		Args:    cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().String("out", report.PageFile, "write the page to this `FILE`")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		history, err := report.ReadHistory(paths...)
		if err != nil {
			return err
		}
		page, err := history.Page()
		if err != nil {
			return err
		}
		if err := os.WriteFile(*out, page, 0o644); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s (runs: %d)\n", *out, len(history))
		return nil
	}
	return cmd
}

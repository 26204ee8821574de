package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/page"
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
		if err := page.CheckReplaceable(*out); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		merged, err := page.Merge(filepath.Dir(*out), paths...)
		if err != nil {
			return err
		}
		if err := os.WriteFile(*out, merged.Page, 0o644); err != nil {
			return fmt.Errorf("--out: %w", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s (runs: %d)\n", *out, merged.Runs)
		if merged.Explored > 0 {
			fmt.Fprintf(cmd.OutOrStdout(), "Left out the tries of explore, which have a fault that their spec lacks "+
				"(results: %d)\n", merged.Explored)
		}
		if merged.Damaged != nil {
			cause := fmt.Errorf("the page lacks what could not be read:\n%w", errors.Join(merged.Damaged...))
			return exitError{report.ExitInconclusive, cause}
		}
		return nil
	}
	return cmd
}

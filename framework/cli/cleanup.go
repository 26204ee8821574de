package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/publish"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/internal/sweep"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

func cleanupCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "cleanup",
		Short: "Remove what a run left on a live hub, and restore what it changed",
		Long: `Remove what a run left on a live hub, and restore what it changed.

It works from the ledger in the run's folder or, given the run's id, from the copy on the hub.
It touches nothing of any other run, refuses a run that is still going or that the hub does not know, ` +
			`and is safe to repeat.
With --expired it does that for every run that has ended and is past its expiry.

Exit status: 0 nothing remains, 2 bad input, 3 something remains and is listed.`,
		Example: `  repro cleanup --config hub.yaml --artifacts _artifacts/20260202-102312-x7k2
  repro cleanup --config hub.yaml --run-id 20260202-102312-x7k2 --dry-run
  repro cleanup --config hub.yaml --expired`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(cmd, func(s config.Setting) bool {
		return slices.Contains([]string{"artifacts", "runID", "dryRun", "kubeconfig"}, s.Key)
	})
	cmd.Flags().Lookup("artifacts").Usage = "the folder of the run, which holds its ledger"
	cmd.Flags().Lookup("run-id").Usage = "the id of the run, for when its ledger is lost"
	cmd.Flags().Lookup("dry-run").Usage = "list what would be undone, and change nothing"
	expired := cmd.Flags().Bool("expired", false, "clean up every run on the hub that is past its expiry")
	cmd.MarkFlagsMutuallyExclusive("expired", "artifacts")
	cmd.MarkFlagsMutuallyExclusive("expired", "run-id")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.LoadLive()
		if err != nil {
			return err
		}
		if *expired {
			return cleanUpExpired(cmd, cfg)
		}
		return cleanUp(cmd, cfg)
	}
	return cmd
}

func cleanUp(cmd *cobra.Command, cfg config.Config) error {
	if err := schedule.CheckRunID(cfg.RunID); err != nil {
		return err
	}
	cfg.LearnCredentials()
	stored, err := report.Read(filepath.Join(cfg.Artifacts, report.ResultsFile))
	hasResults := err == nil && cfg.Artifacts != "" && (cfg.RunID == "" || cfg.RunID == stored.RunID)
	if err := report.CheckEnded(cfg.Artifacts); hasResults && !cfg.DryRun && err != nil {
		return fmt.Errorf("%w: interrupt it, and it cleans up", err)
	}
	if hasResults && len(stored.Results) > 0 && stored.Results[0].Target == config.TargetLab {
		fmt.Fprintln(cmd.OutOrStdout(), "Run", report.Printable(stored.RunID), "was in a lab, which ended with it.")
		if cfg.DryRun {
			return nil
		}
		if err := (ledger.Ledger{Dir: cfg.Artifacts, Run: stored.RunID}).Forget(); err != nil {
			return err
		}
		// A folder that was used before may still list what a live run left.
		pending, err := (ledger.Ledger{Dir: cfg.Artifacts, Run: cfg.RunID}).Pending()
		if err == nil && len(pending) == 0 {
			_, err := publish.Finish(cfg.Artifacts, stored.RunID, stored.LeftBehind)
			return err
		}
	}
	cleanup, err := sweep.OpenCleanup(cfg)
	if err != nil {
		return err
	}
	defer cleanup.Close()
	ctx, stop := supervisor.Interruptible(cmd.Context())
	defer stop()
	remaining, err := cleanup.Run(supervisor.CleanupPace(ctx, cfg, cmd.ErrOrStderr()))
	if _, refused := errors.AsType[sweep.Refusal](err); refused {
		return err
	}
	if hasResults && !cfg.DryRun && (err == nil || remaining != nil) {
		_, writeErr := publish.Finish(cfg.Artifacts, stored.RunID, remaining)
		err = errors.Join(err, writeErr)
	}
	return listRemaining(cmd.OutOrStdout(), cfg.DryRun, remaining, err)
}

func cleanUpExpired(cmd *cobra.Command, cfg config.Config) error {
	cfg.LearnCredentials()
	hub, err := kube.Connect(cfg.Kubeconfig, ledger.Ledger{})
	if err != nil {
		return err
	}
	ctx, stop := supervisor.Interruptible(cmd.Context())
	defer stop()
	out, found := cmd.OutOrStdout(), false
	var unfinished []string
	err = sweep.Expired(supervisor.CleanupPace(ctx, cfg, cmd.ErrOrStderr()), cfg, hub, func(e sweep.Ending) {
		found = true
		fmt.Fprintln(out, "Run", e.Run, "has expired.")
		if _, refused := errors.AsType[sweep.Refusal](e.Err); refused {
			fmt.Fprintln(out, "left alone:", report.Printable(e.Err.Error()))
			return
		}
		if listRemaining(out, cfg.DryRun, e.Remaining, e.Err) != nil {
			unfinished = append(unfinished, e.Run)
		}
		if e.Err != nil {
			fmt.Fprintln(out, "ERROR:", report.Printable(e.Err.Error()))
		}
	})
	if unfinished != nil {
		err = errors.Join(err, fmt.Errorf("could not finish with %s", strings.Join(unfinished, ", ")))
	}
	if err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	if !found {
		fmt.Fprintln(out, "No run on the hub has expired.")
	}
	return nil
}

func listRemaining(out io.Writer, dryRun bool, remaining []string, failure error) error {
	prefix := "ERROR: left behind:"
	if dryRun {
		prefix = "would undo:"
	}
	for _, left := range remaining {
		fmt.Fprintln(out, prefix, report.Printable(left))
	}
	switch {
	case failure != nil || remaining != nil && !dryRun:
		return exitError{report.ExitInconclusive, failure}
	case remaining == nil:
		fmt.Fprintln(out, "Nothing of the run remains.")
	}
	return nil
}

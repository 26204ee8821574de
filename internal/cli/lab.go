package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/builds"
	"github.com/ocp-repro/ocp-repro/internal/supervisor"
)

func labCommand() *cobra.Command {
	up := &cobra.Command{
		Use:   "up",
		Short: "Start a hub to explore, or to aim --target live at, until Ctrl-C",
		Example: `  repro lab up --write-config lab.yaml
  repro run --target live --config lab.yaml --focus autoscaler   # in another terminal`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(up, func(s config.Setting) bool {
		return slices.Contains([]string{"release", "releaseImage", "component", "noIsolation", "mce", "crds", "kubeBinaries", "trueTime"}, s.Key)
	})
	configFile := up.Flags().String("write-config", "", "save the configuration that reaches the lab to this `FILE`")
	up.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.Load()
		if err != nil {
			return err
		}
		return labUp(cmd, cfg, *configFile)
	}
	cmd := &cobra.Command{Use: "lab", Short: "Work with the local hub", Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(up)
	return cmd
}

func labUp(cmd *cobra.Command, cfg config.Config, configFile string) error {
	if err := config.CheckReplaceable(configFile); configFile != "" && err != nil {
		return fmt.Errorf("--write-config: %w", err)
	}
	ctx, stop := supervisor.Interruptible(cmd.Context())
	defer stop()
	bugs, err := spec.Focused("", nil)
	if err != nil {
		return err
	}
	cfg.Target, cfg.DryRun = config.TargetLab, false
	if cfg, err = builds.Resolve(ctx, cfg, bugs, cmd.ErrOrStderr()); err != nil {
		return err
	}
	releases, err := spec.Releases(cfg)
	if err != nil {
		return err
	}
	if len(releases) > 1 {
		return errors.New("a hub has one release; it can host that one and any earlier")
	}
	var hubRelease release.Version
	if releases != nil {
		hubRelease = releases[0].Version
	}
	if cfg.Isolated() {
		if err := lab.FetchHosted(ctx, cfg, hubRelease, cmd.ErrOrStderr()); err != nil {
			return exitError{report.ExitInconclusive, err}
		}
	}
	cfg, stopLab, err := lab.Start(ctx, cfg, hubRelease)
	if err != nil {
		return exitError{report.ExitInconclusive, err}
	}
	defer stopLab()
	out := cmd.OutOrStdout()
	fmt.Fprintln(out, "The lab is up. Its hub: export KUBECONFIG="+spec.ShellWord(cfg.Kubeconfig))
	if configFile != "" {
		if err := cfg.WriteLive(configFile); err != nil {
			return fmt.Errorf("--write-config: %w", err)
		}
		fmt.Fprintln(out, "To run against it: repro run --target live --config "+spec.ShellWord(configFile))
	}
	fmt.Fprintln(out, "Press Ctrl-C to end it.")
	<-ctx.Done()
	return nil
}

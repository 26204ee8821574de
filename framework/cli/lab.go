package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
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
		return slices.Contains([]string{
			"release", "releaseImage", "component", "source", "noIsolation", "mce", "crds", "kubeBinaries", "trueTime",
		}, s.Key)
	})
	configFile := up.Flags().String("write-config", "", "save the configuration that reaches the lab to this `FILE`")
	up.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.Load()
		if err != nil {
			return err
		}
		return labUp(cmd, cfg, *configFile)
	}
	cmd := &cobra.Command{
		Use:   "lab",
		Short: "Work with the local hub",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(up)
	return cmd
}

func labUp(cmd *cobra.Command, cfg config.Config, configFile string) error {
	if err := config.CheckReplaceable(configFile); configFile != "" && err != nil {
		return fmt.Errorf("--write-config: %w", err)
	}
	ctx, stop := supervisor.Interruptible(cmd.Context())
	defer stop()
	var bugs []bug.Record
	for _, reproducer := range spec.All() {
		bugs = append(bugs, reproducer.Record)
	}
	var err error
	cfg.Target, cfg.DryRun = config.TargetLab, false
	if cfg.Run, cfg.Builds, err = builds.Resolve(ctx, cfg.Run, cfg.PullSecret, bugs, cmd.ErrOrStderr()); err != nil {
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
		if err := lab.FetchHosted(ctx, cfg.KubeBinaries, hubRelease, cmd.ErrOrStderr()); err != nil {
			return exitError{report.ExitInconclusive, err}
		}
	}
	topologies, err := topologiesFor(bugs, cfg.Builds)
	if err != nil {
		return err
	}
	cfg, stopLab, err := lab.Start(ctx, cfg, hubRelease, topologies...)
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

// topologiesFor gives a hub all that the bugs need or, if a real component runs on the hub itself, nothing else.
func topologiesFor(bugs []bug.Record, builds map[string]config.Build) ([]string, error) {
	onHub, topologies := sets.New[string](), sets.New[string]()
	for name, build := range builds {
		if c := component.Find(name); c.NeedsCRDs() && build.Checkout == "" {
			return nil, fmt.Errorf("%s needs its CRDs: use --source %[1]s=DIR", name)
		} else if c.Guests == "" {
			onHub.Insert(name)
		}
	}
	for _, record := range bugs {
		topologies.Insert(record.Topology)
	}
	switch topologies.Delete(component.Bare); {
	case onHub.Len() > 0 && onHub.Len() < len(builds):
		return nil, fmt.Errorf("the real %s needs a hub of its own, without guests", sets.List(onHub)[0])
	case onHub.Len() > 0 || topologies.Len() == 0:
		return []string{component.Bare}, nil
	}
	return sets.List(topologies), nil
}

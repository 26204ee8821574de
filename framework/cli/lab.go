package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/self"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

func labCommand() *cobra.Command {
	up := &cobra.Command{
		Use:   "up",
		Short: "Keep the lab's servers running between runs, until Ctrl-C",
		Long: `Keep the lab's servers running between runs, until Ctrl-C.

Your runs in other terminals find this lab by themselves, and borrow their bare hubs from it, whatever their component
and build. Unless it is bare, the lab also has a hub with stand-ins, to explore or to try --target live on.`,
		Example: `  repro lab up --bare
  repro run --focus syncset --component hive=./bin/manager       # in another terminal
  repro lab up --write-config lab.yaml
  repro run --target live --config lab.yaml --focus autoscaler   # in another terminal`,
		Args: cobra.NoArgs,
	}
	flags := bindSettings(up, func(s config.Setting) bool {
		return slices.Contains([]string{
			"release", "releaseImage", "component", "source", "noIsolation", "mce", "crds", "kubeBinaries", "trueTime",
		}, s.Key)
	})
	configFile := up.Flags().String("write-config", "", "save the configuration that reaches the lab to this `FILE`")
	bare := up.Flags().Bool("bare", false,
		"leave out the hub with stand-ins (default: if a --component runs nowhere else)")
	up.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := flags.Load()
		if err != nil {
			return err
		}
		return labUp(cmd, cfg, *configFile, *bare)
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

func labUp(cmd *cobra.Command, cfg config.Config, configFile string, bare bool) error {
	if err := config.CheckReplaceable(configFile); configFile != "" && err != nil {
		return fmt.Errorf("--write-config: %w", err)
	}
	ctx, stop := supervisor.Interruptible(cmd.Context())
	defer stop()
	bugs, topologies, err := servedBugs(cfg.Component, bare)
	if err != nil {
		return err
	}
	cfg.Target, cfg.DryRun = config.TargetLab, false
	request := builds.Request{Run: cfg.Run, PullSecret: cfg.PullSecret, Bugs: bugs}
	if cfg.Run, cfg.Builds, err = builds.Resolve(ctx, request, cmd.ErrOrStderr()); err != nil {
		return err
	}
	releases, err := schedule.Releases(cfg)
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
	for name, build := range cfg.Builds {
		if component.Find(name).In(topologies[0]).NeedsCRDs() && build.Checkout == "" {
			return fmt.Errorf("%s needs its CRDs: use --source %[1]s=DIR", name)
		}
	}
	out, pool := cmd.OutOrStdout(), &lab.Pool{}
	defer pool.Close()
	bare = topologies[0] == component.Bare
	if !cfg.NoIsolation {
		err = isolate.Check(ctx)
	}
	if err == nil {
		err = pool.Share(ctx, cfg)
	}
	if err != nil && bare {
		return exitError{report.ExitInconclusive, err}
	} else if err != nil { // The stand-ins need no namespace.
		fmt.Fprintln(out, "This lab lends no bare hubs:", err)
	}
	if bare {
		cfg.Hub = config.Hub{BaseDomain: config.LabDomain}
		fmt.Fprintln(out, "The lab is up. Each run chooses its own builds, release and CRDs, or takes them from the "+
			"file of --write-config.")
	} else {
		hub, err := startHub(ctx, cfg, hubRelease, topologies, cmd.ErrOrStderr())
		if err != nil {
			return exitError{report.ExitInconclusive, err}
		}
		defer hub.Stop()
		cfg = hub.Config
		fmt.Fprintln(out, "The lab is up. Its hub: export KUBECONFIG="+shell.Word(cfg.Kubeconfig))
	}
	if configFile != "" {
		if err := cfg.WriteLive(configFile); err != nil {
			return fmt.Errorf("--write-config: %w", err)
		}
		fmt.Fprintln(out, "To run against it:", self.Name, "run --config", shell.Word(configFile))
	}
	fmt.Fprintln(out, "Press Ctrl-C to end it.")
	select {
	case <-ctx.Done():
		return nil
	case <-pool.Ended():
		return exitError{report.ExitInconclusive, errors.New("the pool has ended")}
	}
}

func startHub(
	ctx context.Context, cfg config.Config, version release.Version, topologies []string, progress io.Writer,
) (labinfo.Lab, error) {
	if cfg.Isolated() {
		if err := lab.FetchHosted(ctx, cfg.KubeBinaries, version, progress); err != nil {
			return labinfo.Lab{}, err
		}
	}
	return lab.Start(ctx, cfg, version, topologies...)
}

// servedBugs gives a hub all the topologies that the bugs need, or else bare alone.
func servedBugs(named map[string]string, bare bool) (bugs []bug.Record, topologies []string, err error) {
	var onHub, inGuests []string
	for _, name := range slices.Sorted(maps.Keys(named)) {
		c, err := component.Get(name)
		if err != nil {
			return nil, nil, err
		}
		if c.Guests == "" {
			onHub = append(onHub, name)
		} else if !bare || !c.RunsIn(component.Bare) {
			inGuests = append(inGuests, name)
		}
	}
	switch {
	case bare && inGuests != nil:
		return nil, nil, fmt.Errorf("--bare: %s does not run on a bare hub", inGuests[0])
	case onHub != nil && inGuests != nil:
		return nil, nil, fmt.Errorf("the real %s needs a hub of its own, without guests", onHub[0])
	}
	bare = bare || onHub != nil ||
		!slices.ContainsFunc(
			catalogue.All(),
			func(r *catalogue.Reproducer) bool { return r.Topology != component.Bare },
		)
	for _, r := range catalogue.All() {
		if bare == (r.Topology == component.Bare) {
			bugs, topologies = append(bugs, r.Record), append(topologies, r.Topology)
		}
	}
	if bare {
		return bugs, []string{component.Bare}, nil
	}
	return bugs, sets.List(sets.New(topologies...)), nil
}

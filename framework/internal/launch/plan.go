package launch

import (
	"context"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

// Prepare is spec.NewPlan, and also fetches all that a run with real components needs: once contained, it has no
// network.
func Prepare(
	ctx context.Context, cfg config.Config, selected spec.Selector, progress io.Writer,
) (spec.Plan, error) {
	ctx, stop := supervisor.Interruptible(ctx)
	defer stop()
	bugs, err := spec.Focused(cfg.Run, selected)
	if err != nil {
		return spec.Plan{}, err
	}
	if cfg.Run, cfg.Builds, err = builds.Resolve(ctx, cfg.Run, cfg.PullSecret, bugs, progress); err != nil {
		return spec.Plan{}, err
	}
	plan, err := spec.NewPlan(cfg, selected)
	if err != nil || !cfg.Isolated() || cfg.DryRun {
		return plan, err
	}
	for _, job := range plan.Runnable() {
		if err := lab.Fetch(ctx, cfg.KubeBinaries, job.Release.Version, progress); err != nil {
			return plan, err
		}
	}
	return plan, nil
}

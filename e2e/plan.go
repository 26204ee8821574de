package e2e

import (
	"context"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/internal/builds"
	"github.com/ocp-repro/ocp-repro/internal/supervisor"
)

// Prepare is spec.NewPlan, and also fetches all that a run with real components needs: once contained, it has no network.
func Prepare(ctx context.Context, cfg config.Config, selected func(name string) bool, progress io.Writer) (spec.Plan, error) {
	ctx, stop := supervisor.Interruptible(ctx)
	defer stop()
	bugs, err := spec.Focused(cfg.Focus, selected)
	if err != nil {
		return spec.Plan{}, err
	}
	if cfg, err = builds.Resolve(ctx, cfg, bugs, progress); err != nil {
		return spec.Plan{}, err
	}
	plan, err := spec.NewPlan(cfg, selected)
	if err != nil || !cfg.Isolated() || cfg.DryRun {
		return plan, err
	}
	for _, job := range plan.Jobs {
		if err := lab.Fetch(ctx, cfg, job.Release.Version, progress); err != nil {
			return plan, err
		}
	}
	return plan, nil
}

package awslifecycle

import (
	"context"
	_ "embed"

	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, newDriver, spec.Cases[*driver]{"report": report})

func report(ctx context.Context, r *spec.Run, cluster *driver) verdict.Finding {
	life := Lifecycle{Poll: r.Timeouts.Poll, Limits: cluster.limits}

	r.Stage(verdict.Trigger, "creating the cluster")
	r.Must(cluster.Create(ctx, nil))

	r.Stage(verdict.Observe, "every start-up gate should pass")
	var err error
	life.Startup, err = cluster.watchStartup(ctx)
	r.Must(err)
	r.Keep(cluster.started(ctx)...)
	if cluster.Env.Config.Keep {
		return life.beforeTeardown()
	}

	r.Stage(verdict.Teardown, "destroying the cluster; every resource should go")
	if life.Teardown, err = cluster.watchTeardown(ctx); err != nil {
		life.Unwatched = err.Error()
	}
	r.Saw(life)
	return Judge(life)
}

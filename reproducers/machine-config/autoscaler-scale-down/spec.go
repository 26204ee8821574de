// Package autoscaler reproduces a Hive pool that never scales back down.
package autoscaler

import (
	"context"
	_ "embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hive"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, hive.New, spec.Cases[*hive.Spoke]{"report": report, "workaround": workaround})

// minReservedMiB leaves a fix some room below the 1 GiB that a worker reserves without node sizing.
const minReservedMiB = 768

func report(ctx context.Context, r *spec.Run, spoke *hive.Spoke) verdict.Finding {
	pool := newDriver(spoke, r.Timeouts, r.Timers)
	r.Control("every worker still reserves memory for its system", pool.leastReserved,
		HaveField("ReservedMiB", BeNumerically(">=", minReservedMiB)))
	surge(ctx, r, pool)
	return observe(ctx, r, pool)
}

func workaround(ctx context.Context, r *spec.Run, spoke *hive.Spoke) verdict.Finding {
	pool := newDriver(spoke, r.Timeouts, r.Timers)
	stuck, err := pool.idleAtMaximum(ctx)
	r.Must(err)

	r.Stage(verdict.Trigger, "raising the utilization threshold to 0.6")
	r.Must(spoke.PatchAutoscaler(ctx, func(s *apis.ClusterAutoscalerSpec) { s.ScaleDown.UtilizationThreshold = "0.6" }))
	if !stuck {
		surge(ctx, r, pool)
	}
	return observe(ctx, r, pool)
}

func surge(ctx context.Context, r *spec.Run, pool *driver) {
	By("the pool settles at its minimum")
	r.Must(pool.awaitSize(ctx, Minimum))

	r.Stage(verdict.Trigger, "a workload drives the pool to its maximum")
	r.Must(pool.addWorkload(ctx))
	r.Must(pool.awaitSize(ctx, Maximum))
	By("the workload goes")
	r.Must(pool.removeWorkload(ctx))
}

func observe(ctx context.Context, r *spec.Run, pool *driver) verdict.Finding {
	r.Stage(verdict.Observe, "the pool should return to its minimum")
	observation, err := pool.watchScaleDown(ctx, r.Signs)
	r.Must(err)
	r.Saw(observation)
	return Judge(observation)
}

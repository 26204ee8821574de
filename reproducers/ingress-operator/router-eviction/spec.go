// Package router reproduces routers that are evicted from one node for ever.
package router

import (
	"context"
	_ "embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/ocp-repro/ocp-repro/framework/hypershift/kubevirt"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, kubevirt.New, spec.Cases[*kubevirt.Cluster]{"report": report, "workaround": workaround})

func report(ctx context.Context, r *spec.Run, cluster *kubevirt.Cluster) verdict.Finding {
	routers := driver{cluster, r.Timeouts}
	steerScheduler(ctx, r, routers)
	r.Must(routers.checkNothingSpreads(ctx))
	history, err := watchRouters(ctx, cluster.Guest)
	r.Must(err)
	r.Control("nothing refuses the eviction of a router, which a drain needs", routers.refusals, BeEmpty())

	r.Stage(verdict.Trigger, "scaling the default IngressController to 2")
	r.Must(routers.scale(ctx, 2))
	return observe(ctx, r, history)
}

func workaround(ctx context.Context, r *spec.Run, cluster *kubevirt.Cluster) verdict.Finding {
	routers := driver{cluster, r.Timeouts}
	hasBallast, err := routers.hasBallast(ctx)
	r.Must(err)
	if !hasBallast {
		steerScheduler(ctx, r, routers)
	}
	r.Must(routers.scale(ctx, 2))

	r.Stage(verdict.Trigger, "setting infrastructureAvailabilityPolicy to HighlyAvailable")
	r.Must(cluster.Env.Hub.Patch(ctx, cluster.Hosted,
		func() { cluster.Hosted.Spec.InfrastructureAvailabilityPolicy = hyperv1.HighlyAvailable }))
	r.Must(routers.awaitHighAvailability(ctx))
	By("the routers roll out")
	r.Must(routers.allowRollout(ctx))
	history, err := watchRouters(ctx, cluster.Guest)
	r.Must(err)
	return observe(ctx, r, history)
}

// steerScheduler makes the scheduler prefer the node that has the first router, as it did by chance in the report.
func steerScheduler(ctx context.Context, r *spec.Run, routers driver) {
	By("one router, two usable workers, and ballast on the other")
	r.Must(routers.scale(ctx, 1))
	r.Must(routers.addBallast(ctx))
}

func observe(ctx context.Context, r *spec.Run, history *history) verdict.Finding {
	r.Stage(verdict.Observe, "both routers should stay")
	observation, err := history.await(ctx, r.Timeouts.Rollout, r.Timers.RoutersQuiet, r.Signs)
	r.Must(err)
	r.Saw(observation)
	return Judge(observation)
}

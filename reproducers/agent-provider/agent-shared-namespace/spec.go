// Package agents reproduces hosted clusters that take each other's hosts, and hosts that no pool can take again.
package agents

import (
	"context"
	_ "embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, agent.New,
	spec.Cases[*agent.Site]{"report": report, "machine-deleted": DeleteMachines, "workaround": workaround})

// half is how many of the hosts go astray in the report.
const half = agent.Workers / 2

func report(ctx context.Context, r *spec.Run, site *agent.Site) verdict.Finding {
	return Compete(ctx, r, site)
}

func workaround(ctx context.Context, r *spec.Run, site *agent.Site) verdict.Finding {
	return Compete(ctx, r, site, site.Own, site.Other)
}

// Compete has both clusters ask for workers when only one's hosts have booted. The selective ones ask for their own
// hosts only.
func Compete(ctx context.Context, r *spec.Run, site *agent.Site, selective ...*hypershift.Cluster) verdict.Finding {
	hosts := freeHosts(ctx, r, site, selective)

	r.Stage(verdict.Trigger, "the other cluster asks for %d workers first", half)
	r.Must(hosts.offer(ctx, site.Other, half))
	By("both clusters ask for all the hosts")
	r.Must(hosts.offer(ctx, site.Own, agent.Workers))
	r.Must(hosts.scale(ctx, site.Other, agent.Workers))
	return observe(ctx, r, hosts)
}

// DeleteMachines takes two Machines away from hosts that have yet to join.
func DeleteMachines(ctx context.Context, r *spec.Run, site *agent.Site) verdict.Finding {
	hosts := freeHosts(ctx, r, site, nil)
	r.Control("a host that has joined is given back when its pool shrinks", hosts.held, HaveLen(agent.Workers-1),
		func() { r.Must(hosts.shrink(ctx, agent.Workers-1)) })

	r.Stage(verdict.Trigger, "deleting %d Machines while their hosts install", half)
	r.Must(hosts.scale(ctx, site.Own, agent.Workers))
	r.Must(hosts.interruptInstalls(ctx, half))
	return observe(ctx, r, hosts)
}

func freeHosts(ctx context.Context, r *spec.Run, site *agent.Site, selective []*hypershift.Cluster) *driver {
	By("both pools are empty, and one cluster's hosts have booted discovery")
	hosts := &driver{site: site, timeouts: r.Timeouts, patience: r.Timers.AgentsIdle, signs: r.Signs}
	r.Must(hosts.reset(ctx, selective))
	r.Must(hosts.record(ctx))
	return hosts
}

func observe(ctx context.Context, r *spec.Run, hosts *driver) verdict.Finding {
	r.Stage(verdict.Observe, "the hosts' own cluster should get all %d", agent.Workers)
	observation, err := hosts.await(ctx)
	r.Must(err)
	r.Saw(observation)
	return Judge(observation)
}

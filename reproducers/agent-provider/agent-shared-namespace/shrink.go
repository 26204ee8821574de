package agents

import (
	"context"
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// shrink gives the hosts' own pool the time to drain a Node and to reboot its host. If it does not, the control says
// which hosts are still held.
func (d *driver) shrink(ctx context.Context, replicas int32) error {
	if err := d.scale(ctx, d.site.Own, replicas); err != nil {
		return err
	}
	err := wait.For(ctx, "the pool to shrink", d.timeouts.Nodes, func(ctx context.Context) error {
		fleet, err := d.fleet(ctx)
		if err != nil || len(fleet.Claims) <= int(replicas) {
			return err
		}
		return fmt.Errorf("%d AgentMachines are left", len(fleet.Claims))
	})
	if wait.TimedOut(err) {
		return nil
	}
	return err
}

// held names the hosts that are bound to a cluster, or labelled for an AgentMachine.
func (d *driver) held(ctx context.Context) (names []string, _ error) {
	fleet, err := d.fleet(ctx)
	for _, host := range fleet.Hosts {
		if host.TakenBy() != "" || host.Labels[apis.ClaimLabel] != "" {
			names = append(names, host.Hostname())
		}
	}
	return names, err
}

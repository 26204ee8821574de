package agents

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// idleClock measures how long a description has stayed the same while the providers were alive.
type idleClock struct {
	state string
	since time.Time
}

func (c *idleClock) see(state string, signs liveness.Signs) time.Duration {
	if state != c.state {
		c.state, c.since = state, time.Now()
	}
	return signs.Since(c.since).Time
}

func (d *driver) look(ctx context.Context) (o Observation, err error) {
	o = Observation{
		Subject:     d.site.Own.Hosted.Name,
		Nodes:       map[string][]corev1.Node{},
		Interrupted: d.interrupted,
		Patience:    d.patience,
	}
	if o.Fleet, err = d.fleet(ctx); err != nil {
		return o, err
	}
	for _, cluster := range d.site.Clusters() {
		var nodes corev1.NodeList
		if err := cluster.Guest.List(ctx, &nodes); err != nil {
			return o, fmt.Errorf("listing the Nodes of %s: %w", cluster.Hosted.Name, err)
		}
		o.Nodes[cluster.Hosted.Name] = nodes.Items
	}
	o.History = d.history()
	return o, nil
}

// await looks until the outcome is plain or the time is up. Either way the judge decides, unless the last look failed.
func (d *driver) await(ctx context.Context) (last Observation, err error) {
	var idle idleClock
	var judgeable bool
	// A host may have to install, reboot and install again.
	err = wait.For(ctx, "the hosts to settle", 2*d.timeouts.Nodes+d.patience, func(ctx context.Context) error {
		o, err := d.look(ctx)
		if err != nil {
			judgeable = judgeable && wait.Expired(ctx)
			return err
		}
		o.Idle = idle.see(fmt.Sprint(o.hostTable(), o.workers(), o.unsettled(), o.broken(), len(o.Fleet.Claims)),
			d.signs())
		if last, judgeable = o, true; o.History.Gap != nil && !o.History.Gap.Lost {
			return o.History.Gap
		} else if o.History.Gap != nil || o.decided() {
			return nil
		}
		return fmt.Errorf("%d workers; %s", o.workers(), cmp.Or(o.unsettled(), "no host is on its way"))
	})
	if wait.TimedOut(err) && judgeable {
		err = nil
	}
	return last, err
}

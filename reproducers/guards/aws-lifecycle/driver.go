package awslifecycle

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscli"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

var controlPlaneKinds = []evidence.Kind{
	evidence.HostedControlPlanes, evidence.ControlPlaneComponents, evidence.Deployments, evidence.CAPIClusters,
	evidence.AWSClusters, evidence.CAPIMachines,
}

// driver collects the evidence of one cluster's life.
type driver struct {
	*awscluster.Cluster
	limits map[string]time.Duration
}

func newDriver(env *topology.Env) (*driver, error) {
	cluster, err := awscluster.New(env)
	limits, limitsErr := ParseLimits(env.Config.AWS.Limits)
	return &driver{cluster, limits}, errors.Join(err, limitsErr)
}

// watchStartup collects until start-up is complete or out of time. What that means is for the judge to say.
func (d *driver) watchStartup(ctx context.Context) (Startup, error) {
	startup := Startup{Stream: d.Env.Release.Version.Stream()}
	kinds := append(slices.Clone(controlPlaneKinds), evidence.CAPIMachineDeployments)
	err := wait.For(ctx, "start-up", d.Env.Config.Timeouts.Install, func(ctx context.Context) error {
		hub := d.Snapshot(ctx, kinds)
		guest := d.GuestSnapshot(ctx, hub, evidence.ClusterOperators, evidence.ClusterVersions)
		if wait.Expired(ctx) {
			return context.DeadlineExceeded
		}
		if startup.Observe(hub, guest); startup.Complete() {
			return nil
		}
		return startup.Gates.next()
	})
	if wait.TimedOut(err) {
		return startup, nil
	}
	return startup, err
}

// started is the evidence that teardown is about to remove.
func (d *driver) started(ctx context.Context) []*evidence.Snapshot {
	snapshots := d.Evidence(ctx)
	for _, snapshot := range snapshots {
		snapshot.Cluster += "-started"
	}
	return snapshots
}

// watchTeardown runs destroy and collects meanwhile. It fails only if there would be nothing to judge the teardown by.
func (d *driver) watchTeardown(ctx context.Context) (Teardown, error) {
	removal, err := d.PrepareRemoval(ctx)
	if err != nil {
		return Teardown{}, err
	}
	if err := Unwatchable(removal.Recorded); err != nil {
		return Teardown{}, err
	}
	cfg := d.Env.Config
	teardown := Teardown{Stream: d.Env.Release.Version.Stream(), Began: time.Now()}
	command := start(ctx, removal.Destroy)
	cloud := make([]aws.Status, len(removal.Recorded.Resources))
	// Running out of time leaves gates open, which the judge names.
	_ = wait.For(ctx, "teardown", cfg.Timeouts.Teardown, func(ctx context.Context) error {
		returned := command.returned()
		hub := d.Snapshot(ctx, append(slices.Clone(controlPlaneKinds), evidence.Pods), d.ControlPlaneNamespace())
		for i, resource := range removal.Recorded.Resources {
			if cloud[i].Presence != aws.Gone { // The leak check asks again.
				cloud[i] = d.AWS.Status(ctx, resource)
			}
		}
		if wait.Expired(ctx) {
			return context.DeadlineExceeded
		}
		teardown.Observe(hub, cloud, time.Now())
		if returned && (teardown.Complete() || hub.Now.Sub(command.ended) > cfg.AWS.Settle) {
			return nil
		}
		if err := teardown.Gates.next(); err != nil {
			return err
		}
		return errors.New("destroy has not returned")
	})
	command.stop()
	if teardown.Returned = command.ended; command.err != nil {
		failed, ran := errors.AsType[*awscli.FailedError](command.err)
		teardown.Failure, teardown.Refused = command.err.Error(), !ran || failed.Refused()
	}
	teardown.Leaks = removal.CheckLeaks(ctx, cfg.AWS.Settle-time.Since(command.ended))
	if teardown.Complete() && teardown.Leaks.Err() == nil {
		// If this cannot be written, the sweep destroys the cluster once more, which does no harm.
		_ = removal.Finish()
	}
	return teardown, nil
}

// command runs beside the collection cycles. Its fields can be read once it has returned.
type command struct {
	cancel context.CancelFunc
	done   chan struct{}
	ended  time.Time
	err    error
}

func start(ctx context.Context, run func(context.Context) error) *command {
	ctx, cancel := context.WithCancel(ctx)
	c := &command{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(c.done)
		c.err = run(ctx)
		c.ended = time.Now()
	}()
	return c
}

func (c *command) returned() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (c *command) stop() {
	c.cancel()
	<-c.done
}

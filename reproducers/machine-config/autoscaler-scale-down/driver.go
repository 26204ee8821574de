package autoscaler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/hive"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// driver moves the pool and keeps what it sees. It looks at the spoke, because the hub's MachinePool status lags by up
// to 30 minutes.
type driver struct {
	spoke    *hive.Spoke
	timeouts config.Timeouts
	seen     Observation
	timeline verdict.Timeline
}

func newDriver(spoke *hive.Spoke, timeouts config.Timeouts, timers config.Timers) *driver {
	return &driver{
		spoke: spoke, timeouts: timeouts,
		// However the user sets the timers, the autoscaler's own delays must have run out first.
		seen:     Observation{Patience: max(timers.PoolStuck, 3*timers.Autoscaler)},
		timeline: verdict.Timeline{Chart: "Workers in each zone", Start: time.Now()},
	}
}

func (d *driver) look(ctx context.Context) error {
	all, err := ReadPool(d.spoke.Snapshot(ctx))
	if err != nil {
		return err
	}
	d.seen.Pool = all.Only(d.spoke.Pool.Spec.Name)
	d.seen.Peaked = d.seen.Peaked || d.complete() && d.seen.Pool.At(Maximum)
	for _, set := range d.seen.Pool.Sets {
		d.timeline.Mark(time.Now(), set.Name, strconv.Itoa(len(set.Nodes)), len(set.Nodes) > set.Min)
	}
	return nil
}

// complete reports that Hive's bounds have reached a MachineSet in every zone.
func (d *driver) complete() bool {
	pool, bounds := d.seen.Pool, d.spoke.Pool.Spec.Autoscaling
	return len(pool.Sets) == hive.Zones && pool.Total(Minimum) == int(bounds.MinReplicas) &&
		pool.Total(Maximum) == int(bounds.MaxReplicas)
}

func (d *driver) awaitSize(ctx context.Context, size Size) error {
	bounds := d.spoke.Pool.Spec.Autoscaling
	goal := fmt.Sprintf("the pool to reach %d workers",
		size(Set{Min: int(bounds.MinReplicas), Max: int(bounds.MaxReplicas)}))
	return wait.For(ctx, goal, d.timeouts.Nodes, func(ctx context.Context) error {
		if err := d.look(ctx); err != nil {
			return err
		}
		switch pool := d.seen.Pool; {
		case !d.complete():
			return fmt.Errorf("%d of %d MachineSets have their bounds", len(pool.Sets), hive.Zones)
		case !pool.At(size):
			return fmt.Errorf("%s, of %d asked for%s", pool.Shape(Workers),
				pool.Total(func(s Set) int { return s.Replicas }), pool.Failure())
		}
		return nil
	})
}

// leastReserved is the worker that keeps the least memory from pods.
func (d *driver) leastReserved(ctx context.Context) (Node, error) {
	if err := d.look(ctx); err != nil {
		return Node{}, err
	}
	nodes := d.seen.Pool.Nodes()
	if nodes == nil {
		return Node{}, errors.New("the pool has no workers")
	}
	return slices.MinFunc(nodes, func(a, b Node) int { return cmp.Compare(a.ReservedMiB, b.ReservedMiB) }), nil
}

// idleAtMaximum reports the state that a reproduction leaves.
func (d *driver) idleAtMaximum(ctx context.Context) (bool, error) {
	if err := d.look(ctx); err != nil {
		return false, err
	}
	return d.seen.Peaked, d.removeWorkload(ctx)
}

func (d *driver) addWorkload(ctx context.Context) error {
	return d.spoke.Cluster.Create(ctx, d.spoke.Workload(d.seen.Pool.Nodes()[0].Allocatable))
}

func (d *driver) removeWorkload(ctx context.Context) error {
	workload := d.spoke.Workload(kube.Resources{})
	err := d.spoke.Cluster.Delete(ctx, workload, client.PropagationPolicy(metav1.DeletePropagationForeground))
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	return wait.For(ctx, "the workload to go", d.timeouts.Rollout, func(ctx context.Context) error {
		if err := d.countWorkload(ctx); err != nil {
			return err
		}
		if d.seen.WorkloadPods > 0 {
			return fmt.Errorf("%d pods are left", d.seen.WorkloadPods)
		}
		if err := d.spoke.Cluster.Refresh(ctx, workload); err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("%s is left", kube.RefTo(workload))
	})
}

func (d *driver) countWorkload(ctx context.Context) error {
	var pods corev1.PodList
	err := d.spoke.Cluster.List(ctx, &pods, client.InNamespace(d.spoke.Workload(kube.Resources{}).Namespace))
	d.seen.WorkloadPods = len(pods.Items)
	return err
}

// watchScaleDown looks until the outcome is plain or the time is up. Either way the judge decides, unless the last look
// failed.
func (d *driver) watchScaleDown(ctx context.Context, signs func() liveness.Signs) (Observation, error) {
	var state string
	var changed time.Time
	var failed error
	err := wait.For(ctx, "the autoscaler to act", d.timeouts.Nodes+d.seen.Patience, func(ctx context.Context) error {
		// Taken first, so that the look shows whatever the autoscaler did up to its last sign.
		alive := signs()
		err := errors.Join(d.look(ctx), d.countWorkload(ctx))
		if !wait.Expired(ctx) {
			failed = err
		}
		if err != nil {
			return err
		}
		pool := d.seen.Pool
		if now := fmt.Sprint(pool.Shape(Workers), pool.Settled(), pool.Threshold, d.seen.WorkloadPods); now != state {
			state, changed = now, time.Now()
		}
		unchanged := alive.Since(changed)
		if d.seen.Loops, d.seen.Active = unchanged.Signs, unchanged.Time; d.seen.decided() {
			return nil
		}
		return errors.New(pool.Shape(Workers))
	})
	if wait.TimedOut(err) && failed == nil && state != "" {
		err = nil
	}
	d.seen.Timeline = d.timeline.End(time.Now())
	return d.seen, err
}

// Package autoscaler stands in for the cluster autoscaler. Like the real one, it works from pending pods,
// requests, allocatable and its command line.
package autoscaler

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/machineapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// options are the real flags that the stand-in obeys, with the real defaults.
type options struct {
	scanInterval, delayAfterAdd, delayAfterDelete, unneededTime time.Duration
	threshold                                                   float64
	scaleDown, balance, ignoreDaemonSets                        bool
}

func parse(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("cluster-autoscaler", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.DurationVar(&o.scanInterval, "scan-interval", 10*time.Second, "")
	flags.DurationVar(&o.delayAfterAdd, "scale-down-delay-after-add", 10*time.Minute, "")
	flags.DurationVar(&o.delayAfterDelete, "scale-down-delay-after-delete", 0, "")
	flags.DurationVar(&o.unneededTime, "scale-down-unneeded-time", 10*time.Minute, "")
	flags.Float64Var(&o.threshold, "scale-down-utilization-threshold", 0.5, "")
	flags.BoolVar(&o.scaleDown, "scale-down-enabled", true, "")
	flags.BoolVar(&o.balance, "balance-similar-node-groups", false, "")
	flags.BoolVar(&o.ignoreDaemonSets, "ignore-daemonsets-utilization", false, "")
	err = flags.Parse(args)
	return o, err
}

type autoscaler struct {
	options
	cluster             *plane.Plane
	lastAdd, lastDelete time.Time
	unneededSince       map[string]time.Time
}

// Run scans the cluster until ctx ends.
func Run(ctx context.Context, cluster *plane.Plane, args []string) error {
	o, err := parse(args)
	if err != nil {
		return err
	}
	a := &autoscaler{options: o, cluster: cluster}
	for {
		if err := a.scan(ctx); err != nil && ctx.Err() == nil {
			cluster.Logf("autoscaler: %v", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(a.scanInterval):
		}
	}
}

func (a *autoscaler) scan(ctx context.Context) error {
	state, err := read(ctx, a.cluster)
	if err != nil {
		return err
	}
	if grown := a.scaleUp(state); len(grown) > 0 {
		a.lastAdd = time.Now()
		for g, extra := range grown {
			err = errors.Join(err, a.resize(ctx, g, extra))
		}
	} else {
		for _, n := range a.scaleDownCandidates(state, time.Now()) {
			a.lastDelete = time.Now()
			err = errors.Join(err, a.remove(ctx, n))
		}
	}
	if err != nil {
		return err
	}
	status := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.MachineAPINamespace, Name: apis.AutoscalerStatusName},
	}
	now := time.Now().UTC().String()
	return a.cluster.Apply(ctx, status,
		func() { status.Annotations = map[string]string{apis.AutoscalerHeartbeat: now} })
}

func (a *autoscaler) remove(ctx context.Context, n *node) error {
	err := a.cluster.Change(ctx, n.machine,
		func() { metav1.SetMetaDataAnnotation(&n.machine.ObjectMeta, machineapi.DeleteAnnotation, "true") })
	if err != nil {
		return err
	}
	return a.resize(ctx, n.group, -1)
}

func (a *autoscaler) resize(ctx context.Context, g *group, by int) error {
	return a.cluster.Change(ctx, g.set, func() { g.set.Spec.Replicas = new(*g.set.Spec.Replicas + int32(by)) })
}

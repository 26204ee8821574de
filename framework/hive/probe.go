package hive

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// Probes implements topology.Probed. Node sizing is no program: it acts through the autoscaler, which rewrites its
// status after every scan.
func (s *Spoke) Probes(component string) []liveness.Probe {
	if component != "cluster-autoscaler" && component != "machine-config" {
		return nil
	}
	heartbeat := func(ctx context.Context) (string, error) {
		var status corev1.ConfigMap
		key := client.ObjectKey{Namespace: apis.MachineAPINamespace, Name: apis.AutoscalerStatusName}
		err := s.Cluster.Get(ctx, key, &status)
		return status.Annotations[apis.AutoscalerHeartbeat], client.IgnoreNotFound(err)
	}
	return []liveness.Probe{{Name: "the autoscaler", Ask: func(ctx context.Context) (func(context.Context) error, error) {
		last, err := heartbeat(ctx)
		return func(ctx context.Context) error {
			if beat, err := heartbeat(ctx); err != nil || beat != last && beat != "" {
				return err
			}
			return errors.New("it has not rewritten its status")
		}, err
	}}}
}

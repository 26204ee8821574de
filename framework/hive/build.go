package hive

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Build implements topology.Topology.
func (s *Spoke) Build(ctx context.Context) error {
	if !s.reused {
		if err := s.install(ctx); err != nil {
			return err
		}
	}
	// Before a reused spoke's pool: Hive would otherwise create a ClusterAutoscaler of its own, which nobody would
	// remove.
	if err := s.configureAutoscaler(ctx); err != nil {
		return err
	}
	if s.reused {
		// Hive lets a pool go before its Machines have.
		if err := s.Cluster.IntendWorkers(s.Pool.Spec.Name); err != nil {
			return err
		}
		if err := s.env.Hub.Create(ctx, s.Pool); err != nil {
			return err
		}
	}
	return s.Cluster.Create(ctx, s.env.Namespace())
}

func (s *Spoke) install(ctx context.Context) error {
	hub := s.env.Hub
	if err := hub.CreateAll(ctx, s.support...); err != nil {
		return err
	}
	// Hive gives the installer's workers only to a pool that exists when the install starts.
	// This order also removes the pool last: removed first, it would have Hive drain every worker.
	if err := hub.CreateAll(ctx, s.Pool, s.deployment); err != nil {
		return err
	}
	var progress installProgress
	ctx = wait.Closely(ctx)
	return wait.For(ctx, "the spoke to install", s.env.Config.Timeouts.Install, func(ctx context.Context) error {
		if err := hub.Refresh(ctx, s.deployment); apierrors.IsNotFound(err) {
			return wait.Stop(err)
		} else if err != nil {
			return err
		}
		if !s.deployment.Spec.Installed || s.deployment.Spec.ClusterMetadata == nil {
			return progress.see(s.deployment)
		}
		return s.connect(ctx)
	})
}

func (s *Spoke) connect(ctx context.Context) error {
	cluster, err := s.env.Hub.Guest(ctx, "spoke", ledger.Guest{
		Owner:            kube.RefTo(s.deployment),
		KubeconfigSecret: s.deployment.Spec.ClusterMetadata.AdminKubeconfigSecretRef.Name,
		Disposable:       !s.reused,
	})
	if err != nil {
		return err
	}
	if s.installed, err = topology.ReadInstalled(ctx, cluster, s.deployment.Namespace); err == nil {
		s.Cluster = cluster
	}
	return err
}

// configureAutoscaler also clears a threshold that a reused spoke may have raised, which would hide the symptom.
func (s *Spoke) configureAutoscaler(ctx context.Context) error {
	want := s.autoscaler().Spec
	if err := s.Cluster.Create(ctx, s.autoscaler()); !apierrors.IsAlreadyExists(err) {
		return err
	}
	return s.PatchAutoscaler(ctx, func(spec *apis.ClusterAutoscalerSpec) {
		spec.ScaleDown, spec.IgnoreDaemonsetsUtilization = want.ScaleDown, nil
	})
}

// PatchAutoscaler changes the spoke's ClusterAutoscaler.
func (s *Spoke) PatchAutoscaler(ctx context.Context, change func(*apis.ClusterAutoscalerSpec)) error {
	autoscaler := s.autoscaler()
	return s.Cluster.Patch(ctx, autoscaler, func() { change(&autoscaler.Spec) })
}

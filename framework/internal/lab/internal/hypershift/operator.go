// Package hypershift stands in for the HyperShift operator. It does what is the same on every platform,
// and leaves the rest to a Platform.
package hypershift

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Finalizer is the operator's, on HostedClusters and NodePools.
const Finalizer = "hypershift.openshift.io/finalizer"

// Kinds are the namespaced kinds that HyperShift adds to a hub.
var Kinds = []evidence.Kind{
	evidence.HostedClusters, evidence.NodePools, evidence.HostedControlPlanes, evidence.CAPIClusters,
	evidence.CAPIMachines,
}

// Platform is what differs between kinds of infrastructure. Any method may return plane.ErrPending.
type Platform interface {
	// Watches lists further kinds on the hub whose changes need another pass.
	Watches() []evidence.Kind
	// Reconcile brings up a valid cluster whose namespace and HostedControlPlane exist.
	Reconcile(context.Context, *Cluster) error
	// ReconcilePool keeps a pool's workers. For a pool that is being deleted, nil means that they are gone.
	ReconcilePool(context.Context, *Cluster, *hyperv1.NodePool) error
	// Delete runs once a deleted cluster's pools are gone. After nil, the guest and the namespace go.
	Delete(context.Context, *Cluster) error
}

// Platforms holds those that a hub has.
type Platforms map[hyperv1.PlatformType]Platform

type operator struct {
	fleet     *guest.Fleet
	hub       *plane.Plane
	supported []release.Stream
	platforms Platforms
	loop      *plane.Loop
}

// Run starts the operator on the fleet's hub, and publishes the streams that it can host.
func Run(ctx context.Context, fleet *guest.Fleet, supported []release.Stream, platforms Platforms) error {
	o := &operator{fleet: fleet, hub: fleet.Hub, supported: supported, platforms: platforms}
	o.loop = o.hub.NewLoop(evidence.HostedClusters, evidence.NodePools, evidence.CAPIMachines, evidence.Namespaces)
	for _, platform := range platforms {
		o.loop.Watch(o.hub, platform.Watches()...)
	}
	o.loop.Start(o.hub, "HyperShift", o.pass)
	var published struct {
		Versions []string `json:"versions"`
	}
	for _, stream := range slices.Backward(supported) {
		published.Versions = append(published.Versions, stream.String())
	}
	text, err := json.Marshal(published)
	if err != nil {
		return err
	}
	storage := &storagev1.StorageClass{Provisioner: "lab.invalid", ObjectMeta: metav1.ObjectMeta{
		Name: "lab", Annotations: map[string]string{"storageclass.kubernetes.io/is-default-class": "true"},
	}}
	return o.hub.Ensure(ctx, storage, &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: "hypershift"},
	}, &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "hypershift",
			Name:      "supported-versions",
		},
		Data: map[string]string{"supported-versions": string(text)},
	})
}

func (o *operator) pass(ctx context.Context) error {
	var clusters hyperv1.HostedClusterList
	var pools hyperv1.NodePoolList
	// Pools second, so that a cluster is never let go while a pool that was made before its deletion is unseen.
	if err := errors.Join(o.hub.List(ctx, &clusters), o.hub.List(ctx, &pools)); err != nil {
		return err
	}
	return plane.Each(ctx, clusters.Items, func(ctx context.Context, hosted *hyperv1.HostedCluster) error {
		c := &Cluster{HostedCluster: hosted, Fleet: o.fleet, Hub: o.hub, Guest: o.fleet.Find(hosted), loop: o.loop}
		c.Pools = slices.DeleteFunc(slices.Clone(pools.Items), func(p hyperv1.NodePool) bool {
			return p.Namespace != hosted.Namespace || p.Spec.ClusterName != hosted.Name
		})
		platform := o.platforms[hosted.Spec.Platform.Type]
		if platform == nil {
			return c.SetCondition(ctx, hyperv1.SupportedHostedCluster, false, hyperv1.UnsupportedHostedClusterReason,
				"the lab has no platform "+string(hosted.Spec.Platform.Type))
		}
		steps := []func(context.Context, *Cluster, Platform) error{o.reconcile, o.reconcilePools}
		if hosted.DeletionTimestamp != nil {
			steps[0] = o.delete
		}
		return plane.Each(ctx, steps, func(
			ctx context.Context, step *func(context.Context, *Cluster, Platform) error,
		) error {
			return (*step)(ctx, c, platform)
		})
	})
}

func (o *operator) reconcile(ctx context.Context, c *Cluster, platform Platform) error {
	if err := o.hub.AddFinalizer(ctx, c.HostedCluster, Finalizer); err != nil {
		return err
	}
	err := o.hub.Change(ctx, c.HostedCluster, func() { c.Spec.InfraID = cmp.Or(c.Spec.InfraID, c.Name) })
	if err != nil {
		return err
	}
	if c.Guest == nil {
		if err := o.validate(ctx, c); err != nil {
			return err
		}
		controlPlane := c.ControlPlane()
		controlPlane.Spec = hyperv1.HostedControlPlaneSpec{
			ReleaseImage: c.Spec.Release.Image,
			InfraID:      c.Spec.InfraID,
			Platform:     c.Spec.Platform,
			DNS:          c.Spec.DNS,
			PullSecret:   c.Spec.PullSecret,
			Services:     c.Spec.Services,
			Etcd:         c.Spec.Etcd,
			Networking:   c.Spec.Networking,
			IssuerURL:    c.Spec.IssuerURL,
		}
		err := o.hub.Ensure(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.ControlPlaneNamespace()}},
			controlPlane)
		if err != nil {
			return err
		}
	}
	return platform.Reconcile(ctx, c)
}

// validate sets the conditions that come before anything is built, and is pending while one is False.
func (o *operator) validate(ctx context.Context, c *Cluster) (pending error) {
	version, releaseErr := o.fleet.VersionOf(c.Spec.Release.Image)
	if releaseErr == nil && !slices.Contains(o.supported, version.Stream()) {
		releaseErr = fmt.Errorf("this operator does not support %s", version.Stream())
	}
	configErr := o.hub.Get(ctx, client.ObjectKey{Namespace: c.Namespace, Name: c.Spec.PullSecret.Name},
		&corev1.Secret{})
	for condition, problem := range map[hyperv1.ConditionType]error{
		hyperv1.SupportedHostedCluster: nil, hyperv1.ValidHostedClusterConfiguration: configErr,
		hyperv1.ValidReleaseImage: releaseErr,
	} {
		reason, message := hyperv1.AsExpectedReason, ""
		if problem != nil {
			reason, message, pending = hyperv1.InvalidConfigurationReason, problem.Error(), plane.ErrPending
		}
		if err := c.SetCondition(ctx, condition, problem == nil, reason, message); err != nil {
			return err
		}
	}
	return pending
}

func (o *operator) reconcilePools(ctx context.Context, c *Cluster, platform Platform) error {
	return plane.Each(ctx, c.Pools, func(ctx context.Context, pool *hyperv1.NodePool) error {
		if pool.DeletionTimestamp != nil {
			if err := platform.ReconcilePool(ctx, c, pool); err != nil {
				return err
			}
			return o.hub.RemoveFinalizer(ctx, pool, Finalizer)
		}
		if c.DeletionTimestamp != nil {
			return o.hub.Remove(ctx, pool)
		}
		if err := o.hub.AddFinalizer(ctx, pool, Finalizer); err != nil {
			return err
		}
		return platform.ReconcilePool(ctx, c, pool)
	})
}

func (o *operator) delete(ctx context.Context, c *Cluster, platform Platform) error {
	if len(c.Pools) > 0 || !slices.Contains(c.Finalizers, Finalizer) {
		return nil
	}
	if err := platform.Delete(ctx, c); err != nil {
		return err
	}
	err := errors.Join(o.fleet.Destroy(ctx, c.HostedCluster),
		o.hub.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.ControlPlaneNamespace()}}))
	if !apierrors.IsNotFound(err) {
		return err // The namespace's end wakes the loop.
	}
	return o.hub.RemoveFinalizer(ctx, c.HostedCluster, Finalizer)
}

package hive

import (
	"context"
	"encoding/json"
	"fmt"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/machineapi"
)

const (
	poolFinalizer  = "hive.openshift.io/remotemachineset"
	installersPool = "worker"
)

func (c controller) reconcilePool(ctx context.Context, pool *hivev1.MachinePool) error {
	// As Hive does, whether or not the pool's cluster exists.
	if err := c.hub.ChangeStatus(ctx, pool, func() { pool.Status.ControlledByReplica = new(int64(0)) }); err != nil {
		return err
	}
	var cd hivev1.ClusterDeployment
	err := c.hub.Get(ctx, client.ObjectKey{Namespace: pool.Namespace, Name: pool.Spec.ClusterDeploymentRef.Name}, &cd)
	if client.IgnoreNotFound(err) != nil {
		return err
	}
	spoke := c.fleet.Find(&cd)
	if spoke == nil || !cd.Spec.Installed || cd.DeletionTimestamp != nil {
		return c.hub.RemoveFinalizer(ctx, pool, poolFinalizer)
	}
	if pool.DeletionTimestamp != nil {
		if err := removePool(ctx, spoke, pool); err != nil {
			return err
		}
		return c.hub.RemoveFinalizer(ctx, pool, poolFinalizer)
	}
	if pool.Name != cd.Name+"-"+pool.Spec.Name { // Hive's webhook refuses this
		return fmt.Errorf("MachinePool %s must be called %s-%s", pool.Name, cd.Name, pool.Spec.Name)
	}
	if _, taken := c.unadopted.Load(cd.UID); taken && pool.Spec.Name == installersPool {
		return fmt.Errorf("the MachineSets of MachinePool %s already exist: it came too late to adopt the installer's",
			pool.Name)
	}
	if err := c.hub.AddFinalizer(ctx, pool, poolFinalizer); err != nil {
		return err
	}
	zones := providerSpecs(pool)
	var sets []hivev1.MachineSetStatus
	for i, zone := range zones {
		share := func(total int32) int32 { return (total + int32(len(zones)-1-i)) / int32(len(zones)) }
		low := share(int32(ptr.Deref(pool.Spec.Replicas, 0)))
		high := low
		if bounds := pool.Spec.Autoscaling; bounds != nil {
			low, high = share(bounds.MinReplicas), share(bounds.MaxReplicas)
		}
		infraID := cd.Spec.ClusterMetadata.InfraID
		name := fmt.Sprintf("%s-%s-%s", infraID, pool.Spec.Name, zone.ZoneName())
		if err := (zoneSet{name, infraID, zone, low, high}).sync(ctx, spoke, pool); err != nil {
			return err
		}
		sets = append(sets, hivev1.MachineSetStatus{Name: name, MinReplicas: low, MaxReplicas: high})
	}
	err = c.hub.ChangeStatus(ctx, pool, func() { pool.Status.MachineSets = sets })
	if err != nil || pool.Spec.Autoscaling == nil {
		return err
	}
	return spoke.Ensure(ctx, &apis.ClusterAutoscaler{
		ObjectMeta: metav1.ObjectMeta{Name: "default"},
		Spec: apis.ClusterAutoscalerSpec{
			ScaleDown:                &apis.ScaleDown{Enabled: true},
			BalanceSimilarNodeGroups: new(true),
		},
	})
}

func providerSpecs(pool *hivev1.MachinePool) (specs []machineapi.ProviderSpec) {
	switch p := pool.Spec.Platform; {
	case p.AWS != nil:
		for _, zone := range p.AWS.Zones {
			spec := machineapi.ProviderSpec{InstanceType: p.AWS.InstanceType}
			spec.Placement.AvailabilityZone = zone
			specs = append(specs, spec)
		}
	case p.Azure != nil:
		for _, zone := range p.Azure.Zones {
			specs = append(specs, machineapi.ProviderSpec{VMSize: p.Azure.InstanceType, Zone: zone})
		}
	case p.GCP != nil:
		for _, zone := range p.GCP.Zones {
			specs = append(specs, machineapi.ProviderSpec{MachineType: p.GCP.InstanceType, Zone: zone})
		}
	}
	return specs
}

// zoneSet is one zone's share of a pool.
type zoneSet struct {
	name, infraID string
	provider      machineapi.ProviderSpec
	low, high     int32
}

// sync only clamps the count into its bounds: moving within them is the autoscaler's job.
func (z zoneSet) sync(ctx context.Context, spoke *guest.Guest, pool *hivev1.MachinePool) error {
	raw, err := json.Marshal(z.provider)
	if err != nil {
		return err
	}
	meta := metav1.ObjectMeta{
		Namespace: apis.MachineAPINamespace, Name: z.name, Labels: labels.Set{apis.MachinePoolLabel: pool.Spec.Name},
	}
	set := &machinev1.MachineSet{ObjectMeta: meta}
	set.Labels = labels.Merge(meta.Labels,
		labels.Set{"hive.openshift.io/managed": "true", machinev1.MachineClusterIDLabel: z.infraID})
	err = spoke.Apply(ctx, set, func() {
		const prefix = "machine.openshift.io/cluster-api-"
		members := labels.Set{machinev1.MachineClusterIDLabel: z.infraID, prefix + "machineset": z.name}
		roles := labels.Set{prefix + "machine-role": "worker", prefix + "machine-type": "worker"}
		set.Spec.Replicas = new(min(max(ptr.Deref(set.Spec.Replicas, z.low), z.low), z.high))
		set.Spec.Selector.MatchLabels = members
		set.Spec.Template.Labels = labels.Merge(pool.Spec.MachineLabels, labels.Merge(members, roles))
		set.Spec.Template.Spec.Labels, set.Spec.Template.Spec.Taints = pool.Spec.Labels, pool.Spec.Taints
		set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: raw}
	})
	if err != nil || pool.Spec.Autoscaling == nil || z.high == 0 {
		return err
	}
	bounds := &apis.MachineAutoscaler{ObjectMeta: meta}
	return spoke.Apply(ctx, bounds, func() {
		bounds.Spec.MinReplicas, bounds.Spec.MaxReplicas = z.low, z.high
		bounds.Spec.ScaleTargetRef = autoscalingv1.CrossVersionObjectReference{
			APIVersion: machinev1.GroupVersion.String(), Kind: "MachineSet", Name: z.name,
		}
	})
}

// removePool does not wait for the Machines, as Hive does not.
func removePool(ctx context.Context, spoke *guest.Guest, pool *hivev1.MachinePool) error {
	in := client.InNamespace(apis.MachineAPINamespace)
	members := client.MatchingLabels{apis.MachinePoolLabel: pool.Spec.Name}
	if err := spoke.DeleteAllOf(ctx, &apis.MachineAutoscaler{}, in, members); err != nil {
		return err
	}
	return spoke.DeleteAllOf(ctx, &machinev1.MachineSet{}, in, members)
}

// Package machineapi stands in for the Machine API: MachineSets keep their count of Machines, and each Machine gets an
// instance and a Node.
package machineapi

import (
	"cmp"
	"context"
	"errors"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// DeleteAnnotation marks the Machines that a shrinking set removes first.
const DeleteAnnotation = "machine.openshift.io/delete-machine"

// Kinds are the namespaced kinds that a cluster with the Machine API serves.
var Kinds = []evidence.Kind{evidence.MachineSets, evidence.Machines}

// Controller is the Machine API of one cluster.
type Controller struct {
	Cluster *plane.Plane
	Cloud   Cloud
	// Join registers the Node of an instance that has booted.
	Join func(context.Context, kubelet.Node) error
}

// Run starts the controller.
func (c Controller) Run() {
	c.Cluster.Control("Machine API", c.pass, evidence.MachineSets, evidence.Machines)
}

func (c Controller) pass(ctx context.Context) error {
	var sets machinev1.MachineSetList
	var machines machinev1.MachineList
	// Machines second: whoever lowers a set's count marks its victim first, and the mark must be seen.
	if err := errors.Join(c.Cluster.List(ctx, &sets), c.Cluster.List(ctx, &machines)); err != nil {
		return err
	}
	setsErr := plane.Each(ctx, sets.Items, func(ctx context.Context, set *machinev1.MachineSet) error {
		return c.reconcileSet(ctx, set, slices.DeleteFunc(slices.Clone(machines.Items), func(m machinev1.Machine) bool {
			return !metav1.IsControlledBy(&m, set) || m.DeletionTimestamp != nil
		}))
	})
	return errors.Join(setsErr, plane.Each(ctx, machines.Items, c.reconcileMachine))
}

func (c Controller) reconcileSet(ctx context.Context, set *machinev1.MachineSet, machines []machinev1.Machine) error {
	if set.DeletionTimestamp != nil {
		return nil
	}
	want := int(ptr.Deref(set.Spec.Replicas, 1))
	for range want - len(machines) {
		machine := &machinev1.Machine{Spec: set.Spec.Template.Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: set.Namespace, GenerateName: set.Name + "-", Labels: set.Spec.Template.Labels,
			OwnerReferences: plane.OwnedBy(set), Finalizers: []string{machinev1.MachineFinalizer},
		}}
		if err := c.Cluster.Create(ctx, machine); err != nil {
			return err
		}
	}
	slices.SortStableFunc(machines, func(a, b machinev1.Machine) int { return cmp.Compare(worth(a), worth(b)) })
	err := plane.Each(ctx, machines[:max(len(machines)-want, 0)],
		func(ctx context.Context, m *machinev1.Machine) error { return c.Cluster.Remove(ctx, m) })
	if err != nil {
		return err
	}
	ready := int32(len(slices.DeleteFunc(slices.Clone(machines),
		func(m machinev1.Machine) bool { return m.Status.NodeRef == nil })))
	return c.Cluster.ChangeStatus(ctx, set, func() {
		set.Status.Replicas, set.Status.ReadyReplicas, set.Status.AvailableReplicas = int32(len(machines)), ready, ready
	})
}

func worth(m machinev1.Machine) int {
	switch {
	case m.Annotations[DeleteAnnotation] != "":
		return 0
	case m.Status.NodeRef == nil:
		return 1
	}
	return 2
}

package machineapi

import (
	"context"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
)

// MachineAnnotation ties a Node to its Machine.
const MachineAnnotation = "machine.openshift.io/machine"

func (c Controller) reconcileMachine(ctx context.Context, machine *machinev1.Machine) error {
	switch {
	case machine.DeletionTimestamp != nil:
		return c.deleteMachine(ctx, machine)
	case machine.Status.NodeRef != nil || ptr.Deref(machine.Status.Phase, "") == machinev1.PhaseFailed:
		return nil
	}
	spec, err := readProviderSpec(machine)
	if err != nil {
		return c.fail(ctx, machine, err)
	}
	if machine.Spec.ProviderID == nil {
		providerID, err := c.Cloud.Launch(ctx, machine, spec)
		if err != nil {
			return c.fail(ctx, machine, err)
		}
		return c.Cluster.Change(ctx, machine, func() {
			machine.Spec.ProviderID = &providerID
			machine.Labels = labels.Merge(machine.Labels, labels.Set{apis.MachineZoneLabel: spec.ZoneName()})
		})
	}
	err = c.Join(ctx, kubelet.Node{
		Name:       machine.Name,
		ProviderID: *machine.Spec.ProviderID,
		Shape:      facts.Shapes[spec.Type()],
		Taints:     machine.Spec.Taints,
		Labels: labels.Merge(machine.Spec.Labels,
			labels.Set{corev1.LabelTopologyZone: spec.ZoneName(), corev1.LabelInstanceTypeStable: spec.Type()}),
		Annotations: map[string]string{MachineAnnotation: machine.Namespace + "/" + machine.Name},
	})
	if err != nil {
		return err
	}
	return c.Cluster.ChangeStatus(ctx, machine, func() {
		machine.Status.Phase, machine.Status.NodeRef = new(machinev1.PhaseRunning), &corev1.ObjectReference{
			Kind: "Node",
			Name: machine.Name,
		}
	})
}

func (c Controller) fail(ctx context.Context, machine *machinev1.Machine, cause error) error {
	return c.Cluster.ChangeStatus(ctx, machine, func() {
		machine.Status.Phase, machine.Status.ErrorMessage = new(machinev1.PhaseFailed), new(cause.Error())
		machine.Status.ErrorReason = new(machinev1.InvalidConfigurationMachineError)
	})
}

func (c Controller) deleteMachine(ctx context.Context, machine *machinev1.Machine) error {
	if err := c.Cloud.Terminate(ctx, machine); err != nil {
		return err
	}
	if err := c.Cluster.Remove(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: machine.Name}}); err != nil {
		return err
	}
	return c.Cluster.RemoveFinalizer(ctx, machine, machinev1.MachineFinalizer)
}

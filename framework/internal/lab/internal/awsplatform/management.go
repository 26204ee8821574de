package awsplatform

import (
	"context"
	"errors"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/machineapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const hubInfraID = "lab-hub"

// management is the hub as a cluster on AWS.
type management struct {
	account
	hub *plane.Plane
	vpc string
}

func installManagement(ctx context.Context, hub *plane.Plane, cloud account) error {
	vpc, err := cloud.ensure(hubInfraID, hubInfraID+"-vpc", awsapi.Resource{Kind: aws.VPC})
	if err != nil {
		return err
	}
	// The hub's control plane has an instance before any Machine has.
	master := awsapi.Resource{Kind: aws.EC2Instance, VPC: vpc.ID}
	if _, err := cloud.ensure(hubInfraID, hubInfraID+"-master", master); err != nil {
		return err
	}
	m := management{cloud, hub, vpc.ID}
	hub.Go(func(ctx context.Context) error { return kubelet.Run(ctx, hub, kubelet.Hurried) })
	machineapi.Controller{
		Cluster: hub,
		Cloud:   m,
		Join:    func(ctx context.Context, node kubelet.Node) error { return kubelet.Register(ctx, hub, node) },
	}.Run()
	cloud.OnInstanceEnd(hub.Control("instances", m.followInstances).Wake)
	hub.Control("service controller", m.balanceServices, evidence.Services)
	hub.Go(m.runNodeLifecycle)

	infra := &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	return errors.Join(hub.Ensure(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: apis.MachineAPINamespace}},
		m.workers()), hub.Apply(ctx, infra, func() {
		infra.Status.InfrastructureName = hubInfraID
		infra.Status.PlatformStatus = &configv1.PlatformStatus{
			Type: configv1.AWSPlatformType,
			AWS:  &configv1.AWSPlatformStatus{Region: cloud.Region()},
		}
	}))
}

func (m management) workers() *machinev1.MachineSet {
	const name = hubInfraID + "-worker"
	selector := map[string]string{
		machinev1.MachineClusterIDLabel:               hubInfraID,
		"machine.openshift.io/cluster-api-machineset": name,
	}
	provider := fmt.Appendf(nil, `{"instanceType": "m6a.2xlarge", "placement": {"availabilityZone": %q}}`,
		m.Region()+"a")
	return &machinev1.MachineSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.MachineAPINamespace, Name: name},
		Spec: machinev1.MachineSetSpec{
			Replicas: new(int32(1)),
			Selector: metav1.LabelSelector{MatchLabels: selector},
			Template: machinev1.MachineTemplateSpec{
				ObjectMeta: machinev1.ObjectMeta{Labels: selector},
				Spec: machinev1.MachineSpec{
					ObjectMeta:   machinev1.ObjectMeta{Labels: map[string]string{kubelet.WorkerLabel: ""}},
					ProviderSpec: machinev1.ProviderSpec{Value: &runtime.RawExtension{Raw: provider}},
				},
			},
		},
	}
}

// Launch implements machineapi.Cloud.
func (m management) Launch(_ context.Context, machine *machinev1.Machine, _ machineapi.ProviderSpec) (string, error) {
	instance, err := m.ensure(hubInfraID, machine.Name, awsapi.Resource{Kind: aws.EC2Instance, VPC: m.vpc})
	return m.providerID(instance), err
}

// Terminate implements machineapi.Cloud.
func (m management) Terminate(_ context.Context, machine *machinev1.Machine) error {
	return m.discard(machine.Name, aws.EC2Instance)
}

// followInstances fails a Machine whose instance has gone, and marks its Node as the node controller would
// after 50 s without a heartbeat. Removing the Node is left to the real cloud controller.
func (m management) followInstances(ctx context.Context) error {
	var machines machinev1.MachineList
	if err := m.hub.List(ctx, &machines); err != nil {
		return err
	}
	return plane.Each(ctx, machines.Items, func(ctx context.Context, machine *machinev1.Machine) error {
		if machine.DeletionTimestamp != nil || machine.Status.NodeRef == nil ||
			ptr.Deref(machine.Status.Phase, "") == machinev1.PhaseFailed {
			return nil
		}
		switch instance, state := m.Get(aws.EC2Instance, aws.InstanceID(*machine.Spec.ProviderID)); {
		case instance.Reason == "":
			return nil
		case state != "terminated":
			return plane.ErrPending
		}
		var node corev1.Node
		err := m.hub.Get(ctx, client.ObjectKey{Name: machine.Status.NodeRef.Name}, &node)
		if err == nil {
			err = m.hub.ChangeStatus(ctx, &node, func() {
				node.Status.Conditions = []corev1.NodeCondition{
					{
						Type:               corev1.NodeReady,
						Status:             corev1.ConditionUnknown,
						Reason:             "NodeStatusUnknown",
						Message:            "Kubelet stopped posting node status.",
						LastTransitionTime: metav1.Now(),
					},
				}
			})
		}
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		return m.hub.ChangeStatus(ctx, machine, func() {
			machine.Status.Phase, machine.Status.ErrorMessage = new(machinev1.PhaseFailed),
				new("can't find created instance")
		})
	})
}

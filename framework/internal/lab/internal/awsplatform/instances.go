package awsplatform

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/capi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const instanceFinalizer = "awsmachine.infrastructure.cluster.x-k8s.io"

// runInstances plays Cluster API's AWS provider, and the instances that it launches.
func (w workers) runInstances(ctx context.Context, live []apis.CAPIMachine) error {
	var all apis.List[apis.AWSMachine]
	if err := w.Hub.List(ctx, &all, client.InNamespace(w.ControlPlaneNamespace())); err != nil {
		return err
	}
	return plane.Each(ctx, all.Items, func(ctx context.Context, infra *apis.AWSMachine) error {
		if infra.Annotations[apis.NodePoolAnnotation] != w.pool.Namespace+"/"+w.pool.Name {
			return nil
		}
		if infra.DeletionTimestamp != nil {
			return w.terminate(ctx, infra)
		}
		i := slices.IndexFunc(live, func(m apis.CAPIMachine) bool { return m.Name == infra.Name })
		if i >= 0 && live[i].Status.NodeRef == nil {
			return w.boot(ctx, infra, &live[i])
		}
		return nil
	})
}

func (w workers) boot(ctx context.Context, infra *apis.AWSMachine, machine *apis.CAPIMachine) error {
	fail := func(reason, message string) error {
		return w.Hub.ChangeStatus(ctx, machine,
			func() { machine.Status.Conditions.Set(capi.Ready, false, reason, message) })
	}
	if infra.Spec.ProviderID == "" {
		uses := []string{
			ptr.Deref(w.pool.Spec.Platform.AWS.Subnet.ID, ""), w.Status.Platform.AWS.DefaultWorkerSecurityGroupID,
		}
		instance, err := w.ensure(w.Spec.InfraID, infra.Name,
			awsapi.Resource{Kind: aws.EC2Instance, VPC: w.vpc(), Uses: uses})
		if err != nil {
			return errors.Join(fail("InstanceProvisionFailed", err.Error()), err)
		}
		return w.Hub.Change(ctx, infra, func() { infra.Spec.ProviderID = w.providerID(instance) })
	}
	instance, state := w.Get(aws.EC2Instance, aws.InstanceID(infra.Spec.ProviderID))
	err := w.Hub.ChangeStatus(ctx, infra,
		func() { infra.Status.Ready, infra.Status.InstanceState = state == "running", state })
	if err != nil {
		return err
	}
	switch {
	case state == "terminated" && machine.Spec.ProviderID == "":
		return fail("InstanceTerminated", instance.Reason)
	case state == "terminated":
		return nil
	case state != "running" || w.Isolated(instance):
		return plane.ErrPending
	case !w.running(ignitionServer, apiServer, machineApprover):
		return nil // A kubelet needs its configuration, the API server, and its certificate approved.
	}
	shape := cmp.Or(facts.Shapes[infra.Spec.InstanceType], facts.Shapes["m5.large"])
	return w.Guest.Join(ctx, kubelet.Node{Name: infra.Name, ProviderID: infra.Spec.ProviderID, Shape: shape})
}

func (w workers) terminate(ctx context.Context, infra *apis.AWSMachine) error {
	if err := w.discard(infra.Name, aws.EC2Instance); err != nil {
		return err
	}
	_, exists := w.named(aws.EC2Instance, infra.Name)
	_, state := w.Get(aws.EC2Instance, aws.InstanceID(infra.Spec.ProviderID))
	if exists || state != "" && state != "terminated" {
		return plane.ErrPending
	}
	return w.Hub.RemoveFinalizer(ctx, infra, instanceFinalizer)
}

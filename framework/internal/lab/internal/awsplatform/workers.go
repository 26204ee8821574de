package awsplatform

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/capi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const (
	defaultStartupTimeout = 20 * time.Minute
	// maxUnhealthy is the most Machines without a Node that auto-repair still acts on.
	maxUnhealthy = 2
)

// workers is one NodePool during one pass.
type workers struct {
	controlPlane
	pool *hyperv1.NodePool
}

func (p platform) ReconcilePool(ctx context.Context, cluster *hypershift.Cluster, pool *hyperv1.NodePool) error {
	c, err := p.read(ctx, cluster)
	if err != nil {
		return err
	}
	w := workers{c, pool}
	deployment := &apis.CAPIMachineDeployment{
		ObjectMeta: c.Meta(pool.Name),
		Spec:       apis.CAPIMachineDeploymentSpec{ClusterName: c.Spec.InfraID},
	}
	if !w.has(hyperv1.NodePoolAWSSecurityGroupAvailableConditionType) {
		if pool.DeletionTimestamp != nil {
			return nil
		}
		return w.prepare(ctx, deployment)
	}
	if !c.running(clusterAPI, capiProvider) {
		if pool.DeletionTimestamp != nil {
			return plane.ErrPending
		}
		return nil
	}
	var live []apis.CAPIMachine
	machines := capi.Pool{Cluster: cluster, NodePool: pool, Kind: apis.AWSMachines,
		New: func(meta metav1.ObjectMeta) client.Object {
			meta.Finalizers = []string{instanceFinalizer}
			return &apis.AWSMachine{
				ObjectMeta: meta,
				Spec:       apis.AWSMachineSpec{InstanceType: pool.Spec.Platform.AWS.InstanceType},
			}
		},
		Summarize: func(machines []apis.CAPIMachine) { live = machines; w.summarize(machines) },
	}
	err = machines.Reconcile(ctx)
	err = errors.Join(w.runInstances(ctx, live), w.repair(ctx, live), err)
	if err != nil || pool.DeletionTimestamp == nil {
		return err
	}
	return c.Hub.Remove(ctx, deployment)
}

func (w workers) has(conditionType string) bool {
	return slices.ContainsFunc(w.pool.Status.Conditions, func(c hyperv1.NodePoolCondition) bool {
		return c.Type == conditionType && c.Status == corev1.ConditionTrue
	})
}

// prepare waits for the two things without which a pool gets no Machines.
func (w workers) prepare(ctx context.Context, deployment client.Object) error {
	payload := w.running(ignitionServer)
	ready := payload && w.Status.Platform != nil && w.pool.Spec.Platform.AWS != nil
	if ready {
		if err := w.Hub.Ensure(ctx, deployment); err != nil {
			return err
		}
	}
	return w.Hub.ChangeStatus(ctx, w.pool, func() {
		w.set(hyperv1.NodePoolValidGeneratedPayloadConditionType, payload, hyperv1.NodePoolNotFoundReason,
			"The ignition server has not generated a payload")
		w.set(hyperv1.NodePoolAWSSecurityGroupAvailableConditionType, ready,
			hyperv1.DefaultAWSSecurityGroupNotReadyReason,
			"Waiting for AWS default security group to be created for hosted cluster")
	})
}

func (w workers) set(conditionType string, holds bool, reason, message string) {
	if holds {
		reason, message = hyperv1.AsExpectedReason, ""
	}
	capi.SetCondition(w.pool, conditionType, holds, reason, message)
}

// summarize derives the pool's conditions. One instance that has fetched its configuration proves the endpoint for
// good.
func (w workers) summarize(live []apis.CAPIMachine) {
	booted := slices.ContainsFunc(live, func(m apis.CAPIMachine) bool { return m.Status.Conditions.True(capi.Ready) })
	reached := w.has(hyperv1.NodePoolReachedIgnitionEndpoint) || booted && w.running(ignitionServer)
	w.set(hyperv1.NodePoolReachedIgnitionEndpoint, reached, hyperv1.IgnitionNotReached, "")
	capi.SumUp(w.pool, live)
}

// repair is the pool's MachineHealthCheck, which exists only once ignition has been reached and needs the guest's API.
func (w workers) repair(ctx context.Context, live []apis.CAPIMachine) error {
	nodeless := slices.DeleteFunc(slices.Clone(live),
		func(m apis.CAPIMachine) bool { return m.Status.NodeRef != nil || !m.Status.Conditions.True(capi.Ready) })
	if !w.pool.Spec.Management.AutoRepair || !w.has(hyperv1.NodePoolReachedIgnitionEndpoint) || !w.running(apiServer) ||
		len(nodeless) > maxUnhealthy {
		return nil
	}
	const annotation = hyperv1.MachineHealthCheckNodeStartupTimeoutAnnotation
	timeout, err := time.ParseDuration(cmp.Or(w.pool.Annotations[annotation], w.Annotations[annotation]))
	if err != nil {
		timeout = defaultStartupTimeout
	}
	return plane.Each(ctx, nodeless, func(ctx context.Context, machine *apis.CAPIMachine) error {
		if left := timeout - time.Since(machine.Status.Conditions.Get(capi.Ready).LastTransitionTime.Time); left > 0 {
			return plane.PendingFor(left)
		}
		return w.Hub.Remove(ctx, machine)
	})
}

// Package capi stands in for core Cluster API: a NodePool keeps its count of Machines, and each Machine follows
// its provider's object to a Node.
package capi

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const machineFinalizer = "machine.cluster.x-k8s.io"

// userData is an Ignition file that points a worker at its control plane.
const userData = `{"ignition": {"version": "3.2.0", ` +
	`"config": {"merge": [{"source": "https://ignition.lab.invalid/ignition",
"httpHeaders": [{"name": "Authorization", "value": "Bearer lab"}]}]}}}`

// Pool is one NodePool during one pass.
type Pool struct {
	Cluster *hypershift.Cluster
	*hyperv1.NodePool
	// Kind is that of the provider's machines, and New makes one.
	Kind evidence.Kind
	New  func(metav1.ObjectMeta) client.Object
	// Summarize, if set, adds the conditions that a platform derives from the pool's Machines.
	Summarize func(live []apis.CAPIMachine)
}

// Reconcile does a Platform's ReconcilePool.
func (p Pool) Reconcile(ctx context.Context) error {
	c := p.Cluster
	if c.Guest == nil {
		return nil
	}
	var all apis.List[apis.CAPIMachine]
	var nodes corev1.NodeList
	err := errors.Join(c.Hub.List(ctx, &all, client.InNamespace(c.ControlPlaneNamespace())), c.Guest.List(ctx, &nodes))
	if err != nil {
		return err
	}
	machines := slices.DeleteFunc(all.Items,
		func(m apis.CAPIMachine) bool { return m.Annotations[apis.NodePoolAnnotation] != p.key() })
	machinesErr := plane.Each(ctx, machines,
		func(ctx context.Context, m *apis.CAPIMachine) error { return p.reconcileMachine(ctx, m, nodes.Items) })
	live := slices.DeleteFunc(slices.Clone(machines),
		func(m apis.CAPIMachine) bool { return m.DeletionTimestamp != nil })
	err = errors.Join(p.scale(ctx, live), p.report(ctx, live), machinesErr)
	if err != nil || p.DeletionTimestamp == nil || len(machines) == 0 {
		return err
	}
	return plane.ErrPending
}

func (p Pool) key() string { return p.Namespace + "/" + p.Name }

func (p Pool) wanted() int {
	if p.DeletionTimestamp != nil {
		return 0
	}
	return int(ptr.Deref(p.Spec.Replicas, 0))
}

func (p Pool) scale(ctx context.Context, live []apis.CAPIMachine) error {
	c := p.Cluster
	for range p.wanted() - len(live) {
		// A real Machine has a controller, its MachineSet. The lab keeps none, so the control plane takes that place.
		owner := c.ControlPlane()
		if err := c.Hub.Get(ctx, client.ObjectKeyFromObject(owner), owner); err != nil {
			return err
		}
		machine := &apis.CAPIMachine{ObjectMeta: c.Meta(p.Name + "-" + rand.String(5))}
		machine.OwnerReferences = plane.OwnedBy(owner)
		machine.Labels, machine.Annotations = map[string]string{
			apis.ClusterNameLabel: c.Name,
		}, map[string]string{
			apis.NodePoolAnnotation: p.key(),
		}
		machine.Finalizers = []string{machineFinalizer}
		machine.Spec.ClusterName, machine.Spec.Bootstrap.DataSecretName = c.Name, "user-data-"+p.Name
		machine.Spec.InfrastructureRef = apis.CAPIReferenceTo(p.Kind, machine)
		secret := &corev1.Secret{
			ObjectMeta: c.Meta(machine.Spec.Bootstrap.DataSecretName),
			StringData: map[string]string{"value": userData},
		}
		if err := c.Hub.Ensure(ctx, secret, machine); err != nil {
			return err
		}
	}
	// Machines without a Node go first.
	slices.SortStableFunc(live, func(a, b apis.CAPIMachine) int { return strings.Compare(nodeName(a), nodeName(b)) })
	return plane.Each(ctx, live[:max(len(live)-p.wanted(), 0)],
		func(ctx context.Context, m *apis.CAPIMachine) error { return c.Hub.Remove(ctx, m) })
}

func nodeName(m apis.CAPIMachine) string {
	return ptr.Deref(m.Status.NodeRef, corev1.ObjectReference{}).Name
}

func (p Pool) report(ctx context.Context, live []apis.CAPIMachine) error {
	ready := len(slices.DeleteFunc(slices.Clone(live),
		func(m apis.CAPIMachine) bool { return !m.Status.Conditions.True(NodeHealthy) }))
	return p.Cluster.Hub.ChangeStatus(ctx, p.NodePool, func() {
		if p.Summarize != nil {
			p.Summarize(live)
		}
		if ready < p.wanted() {
			SetCondition(p.NodePool, hyperv1.NodePoolReadyConditionType, false, "WaitingForAvailableMachines",
				fmt.Sprintf("Minimum availability requires %d replicas, current %d available", p.wanted(), ready))
		} else {
			SetCondition(p.NodePool, hyperv1.NodePoolReadyConditionType, true, hyperv1.AsExpectedReason, "")
		}
		p.Status.Replicas, p.Status.Version = int32(ready), p.Cluster.Guest.Version.String()
	})
}

// SetCondition adds or changes one of a pool's. Its time moves only when its status does.
func SetCondition(pool *hyperv1.NodePool, conditionType string, holds bool, reason, message string) {
	next := hyperv1.NodePoolCondition{
		Type:               conditionType,
		Status:             corev1.ConditionFalse,
		Reason:             reason,
		Message:            message,
		ObservedGeneration: pool.Generation,
		LastTransitionTime: metav1.Now(),
	}
	if holds {
		next.Status = corev1.ConditionTrue
	}
	i := slices.IndexFunc(pool.Status.Conditions,
		func(c hyperv1.NodePoolCondition) bool { return c.Type == conditionType })
	if i < 0 {
		pool.Status.Conditions = append(pool.Status.Conditions, next)
		return
	}
	if old := pool.Status.Conditions[i]; old.Status == next.Status {
		next.LastTransitionTime = old.LastTransitionTime
	}
	pool.Status.Conditions[i] = next
}

package capi

import (
	"context"
	"maps"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// A Machine's conditions. Ready is about its infrastructure, and ignores the Node.
const (
	Ready       = "Ready"
	NodeHealthy = "NodeHealthy"
)

func (p Pool) reconcileMachine(ctx context.Context, machine *apis.CAPIMachine, nodes []corev1.Node) error {
	hub := p.Cluster.Hub
	if machine.DeletionTimestamp != nil {
		return p.deleteMachine(ctx, machine)
	}
	if machine.Spec.ProviderID == "" {
		providerID, err := p.provision(ctx, machine)
		if err != nil || providerID == "" {
			return err
		}
		return hub.Change(ctx, machine, func() { machine.Spec.ProviderID = providerID })
	}
	i := slices.IndexFunc(nodes, func(n corev1.Node) bool { return n.Spec.ProviderID == machine.Spec.ProviderID })
	if i < 0 {
		return hub.ChangeStatus(ctx, machine, func() {
			machine.Status.Conditions.Set(Ready, true, "", "")
			machine.Status.Conditions.Set(NodeHealthy, false, "NodeProvisioning", "")
		})
	}
	// HyperShift copies a pool's labels only to a Node that a Machine has found.
	node := &nodes[i]
	err := p.Cluster.Guest.Change(ctx, node, func() {
		node.Labels = labels.Merge(labels.Merge(node.Labels, p.Spec.NodeLabels),
			labels.Set{hyperv1.NodePoolLabel: p.Name})
	})
	if err != nil {
		return err
	}
	return hub.ChangeStatus(ctx, machine, func() {
		machine.Status.Phase, machine.Status.NodeRef = "Running", &corev1.ObjectReference{Kind: "Node", Name: node.Name}
		machine.Status.Conditions.Set(Ready, true, "", "")
		machine.Status.Conditions.Set(NodeHealthy, kube.NodeReady(*node), "", "")
	})
}

// provision makes the provider's object, and returns its provider ID once it is ready. The contract fixes those two
// fields.
func (p Pool) provision(ctx context.Context, machine *apis.CAPIMachine) (providerID string, err error) {
	infra := p.infrastructure(machine)
	if err := p.Cluster.Hub.Get(ctx, client.ObjectKeyFromObject(infra), infra); apierrors.IsNotFound(err) {
		meta := p.Cluster.Meta(machine.Name)
		meta.Labels, meta.Annotations, meta.OwnerReferences = machine.Labels,
			map[string]string{apis.NodePoolAnnotation: p.key()}, plane.OwnedBy(machine)
		return "", p.Cluster.Hub.Create(ctx, p.New(meta))
	} else if err != nil {
		return "", err
	}
	if ready, _, _ := unstructured.NestedBool(infra.Object, "status", "ready"); ready {
		providerID, _, err = unstructured.NestedString(infra.Object, "spec", "providerID")
	}
	return providerID, err
}

func (p Pool) infrastructure(machine *apis.CAPIMachine) *unstructured.Unstructured {
	infra := &unstructured.Unstructured{}
	infra.SetGroupVersionKind(p.Kind.GroupVersionKind)
	infra.SetNamespace(machine.Namespace)
	infra.SetName(machine.Spec.InfrastructureRef.Name)
	return infra
}

// deleteMachine waits for the hooks, then for the provider's object, and then removes the Node if the Machine ever
// found one.
func (p Pool) deleteMachine(ctx context.Context, machine *apis.CAPIMachine) error {
	hub := p.Cluster.Hub
	hooked := slices.ContainsFunc(slices.Collect(maps.Keys(machine.Annotations)),
		func(key string) bool { return strings.HasPrefix(key, apis.PreTerminateHookPrefix) })
	err := hub.ChangeStatus(ctx, machine, func() {
		machine.Status.Phase = "Deleting"
		machine.Status.Conditions.Set(apis.PreTerminateHookCondition, !hooked, "", "")
	})
	if err != nil || hooked {
		return err
	}
	if err := hub.Delete(ctx, p.infrastructure(machine)); !apierrors.IsNotFound(err) {
		if err != nil {
			return err
		}
		return plane.ErrPending
	}
	if name := nodeName(*machine); name != "" {
		if err := p.Cluster.Guest.Remove(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return err
		}
	}
	return hub.RemoveFinalizer(ctx, machine, machineFinalizer)
}

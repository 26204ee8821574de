// Package kubevirt stands in for HyperShift's KubeVirt platform: a hub with virtualization, and workers that are
// virtual machines.
package kubevirt

import (
	"cmp"
	"context"
	"errors"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/capi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/ingress"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// Namespaced are the kinds that this platform needs on the hub.
var Namespaced = []evidence.Kind{apis.KubevirtMachines, apis.VirtualMachineInstances, evidence.IngressControllers}

// Guests is the kind of this platform's clusters.
var Guests = guest.Kind{Topology: "kubevirt", Plane: ingress.Plane()}

type platform struct{}

// Install gives the hub what KubeVirt clusters require of it.
func Install(ctx context.Context, fleet *guest.Fleet) (hypershift.Platform, error) {
	network := &configv1.Network{
		ObjectMeta: metav1.ObjectMeta{Name: "cluster"},
		Spec:       configv1.NetworkSpec{NetworkType: string(hyperv1.OVNKubernetes)},
	}
	router := defaultIngress()
	router.Spec.RouteAdmission = &operatorv1.RouteAdmissionPolicy{WildcardPolicy: operatorv1.WildcardPolicyAllowed}
	balancer := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: router.Namespace, Name: "router"},
		Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeLoadBalancer, Ports: []corev1.ServicePort{{Port: 443}}}}
	return platform{}, errors.Join(fleet.Hub.Ensure(ctx, network, &corev1.Namespace{
		ObjectMeta: metav1.ObjectMeta{Name: router.Namespace},
	}, router), fleet.Hub.Apply(ctx, balancer, func() {
		balancer.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{Hostname: "apps.lab.invalid"}}
	}))
}

func defaultIngress() *operatorv1.IngressController {
	return &operatorv1.IngressController{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressOperatorNamespace, Name: apis.DefaultIngress},
	}
}

func (platform) Watches() []evidence.Kind { return []evidence.Kind{apis.KubevirtMachines} }

func (platform) Reconcile(ctx context.Context, c *hypershift.Cluster) error {
	policy := c.Spec.InfrastructureAvailabilityPolicy
	domain := "apps." + c.Name + "." + cmp.Or(c.Spec.DNS.BaseDomain, "apps.lab.invalid")
	err := c.StartGuest(ctx, guest.Options{
		Kind: Guests,
		Install: func(ctx context.Context, g *guest.Guest) error {
			// HyperShift makes the IngressController once, and never resets its count.
			router := defaultIngress()
			router.Spec = operatorv1.IngressControllerSpec{
				Domain:   domain,
				Replicas: new(int32(1)),
				EndpointPublishingStrategy: &operatorv1.EndpointPublishingStrategy{
					Type: operatorv1.NodePortServiceStrategyType,
				},
			}
			if policy == hyperv1.HighlyAvailable {
				router.Spec.Replicas = new(int32(2))
			}
			if err := publishTopology(ctx, g, policy); err != nil {
				return err
			}
			if err := g.Ensure(ctx, router); err != nil {
				return err
			}
			ingress.Start(g)
			return nil
		},
	})
	if err != nil {
		return err
	}
	if err := publishTopology(ctx, c.Guest, policy); err != nil {
		return err
	}
	return c.MarkAvailable(ctx)
}

// publishTopology keeps the guest's Infrastructure in step with the HostedCluster.
func publishTopology(ctx context.Context, g *guest.Guest, policy hyperv1.AvailabilityPolicy) error {
	infra := &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	return g.Apply(ctx, infra, func() {
		infra.Status.InfrastructureName, infra.Status.PlatformStatus = g.Owner.Name, &configv1.PlatformStatus{
			Type: configv1.KubevirtPlatformType,
		}
		infra.Status.ControlPlaneTopology = configv1.ExternalTopologyMode
		infra.Status.InfrastructureTopology = configv1.SingleReplicaTopologyMode
		if policy == hyperv1.HighlyAvailable {
			infra.Status.InfrastructureTopology = configv1.HighlyAvailableTopologyMode
		}
	})
}

func (platform) ReconcilePool(ctx context.Context, c *hypershift.Cluster, pool *hyperv1.NodePool) error {
	machines := capi.Pool{
		Cluster:  c,
		NodePool: pool,
		Kind:     apis.KubevirtMachines,
		New: func(meta metav1.ObjectMeta) client.Object {
			return &apis.KubevirtMachine{
				ObjectMeta: meta,
				Spec:       apis.KubevirtMachineSpec{ProviderID: "kubevirt://" + meta.Name},
			}
		},
	}
	var all apis.List[apis.KubevirtMachine]
	if err := c.Hub.List(ctx, &all, client.InNamespace(c.ControlPlaneNamespace())); err != nil {
		return err
	}
	bootErr := plane.Each(ctx, all.Items, func(ctx context.Context, vm *apis.KubevirtMachine) error {
		if vm.Status.Ready || vm.Annotations[apis.NodePoolAnnotation] != pool.Namespace+"/"+pool.Name {
			return nil
		}
		// HyperShift turns zones off in KubeVirt's cloud configuration, so the Node has no zone label.
		err := c.Guest.Join(ctx, kubelet.Node{Name: vm.Name, ProviderID: vm.Spec.ProviderID, Shape: shapeOf(pool)})
		if err != nil {
			return err
		}
		return c.Hub.ChangeStatus(ctx, vm, func() { vm.Status.Ready = true })
	})
	return errors.Join(bootErr, machines.Reconcile(ctx))
}

func shapeOf(pool *hyperv1.NodePool) facts.Shape {
	compute := ptr.Deref(ptr.Deref(pool.Spec.Platform.Kubevirt, hyperv1.KubevirtNodePoolPlatform{}).Compute,
		hyperv1.KubevirtCompute{})
	memory := ptr.Deref(compute.Memory, resource.MustParse("8Gi"))
	return facts.Shape{CPUs: int64(ptr.Deref(compute.Cores, 2)), GiB: memory.Value() >> 30}
}

func (platform) Delete(context.Context, *hypershift.Cluster) error { return nil }

package kubevirt

import (
	"context"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// Preflight implements topology.Topology.
func (c *Cluster) Preflight(ctx context.Context, check *topology.Checklist) {
	if c.Reused {
		c.preflightReuse(ctx, check)
		return
	}
	hypershift.Preflight(ctx, check)
	check.Serves("OpenShift Virtualization", apis.VirtualMachineInstances)
	network := &configv1.Network{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
	if check.Exists(ctx, network, "the hub must be OpenShift") {
		check.Require(network.Spec.NetworkType == string(hyperv1.OVNKubernetes),
			"the hub's network is %s, and KubeVirt clusters need OVNKubernetes", network.Spec.NetworkType)
	}
	router := &operatorv1.IngressController{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressOperatorNamespace, Name: apis.DefaultIngress},
	}
	if check.Exists(ctx, router, "it carries the guest's routes") {
		admission := router.Spec.RouteAdmission
		check.Require(admission != nil && admission.WildcardPolicy == operatorv1.WildcardPolicyAllowed,
			"the hub's default IngressController needs spec.routeAdmission.wildcardPolicy: WildcardsAllowed")
	}
	requireLoadBalancers(ctx, check)
}

// requireLoadBalancers looks for something that gives Services addresses: a cloud, MetalLB, or a Service that has one.
func requireLoadBalancers(ctx context.Context, check *topology.Checklist) {
	var services corev1.ServiceList
	if !check.Succeeds("listing Services", check.Env.Hub.List(ctx, &services)) {
		return
	}
	_, noMetalLB := check.Env.Hub.Unrecorded.RESTMapper().
		RESTMapping(schema.GroupKind{Group: "metallb.io", Kind: "IPAddressPool"})
	check.Require(noMetalLB == nil || slices.ContainsFunc(services.Items,
		func(s corev1.Service) bool { return len(s.Status.LoadBalancer.Ingress) > 0 }),
		"no Service on the hub has a load balancer and MetalLB is not installed, and the guest's API server needs one")
}

func (c *Cluster) preflightReuse(ctx context.Context, check *topology.Checklist) {
	check.Manages(ctx, "HyperShift", evidence.HostedClusters)
	if !check.Exists(ctx, c.Hosted, "named by hypershift.reuse") {
		return
	}
	name := kube.RefTo(c.Hosted).String()
	usable := []bool{check.Require(c.Hosted.Spec.Platform.Type == hyperv1.KubevirtPlatform, "%s is on %s, not KubeVirt",
		name, c.Hosted.Spec.Platform.Type), check.Require(c.Hosted.DeletionTimestamp == nil, "%s is being deleted",
		name), check.Succeeds(name+" is not available", hypershift.Unavailable(c.Hosted))}
	if !slices.Contains(usable, false) && check.Succeeds("reaching "+name, c.Connect(ctx)) {
		check.Reused(name, c.Installed().Version.String())
	}
}

package awsplatform

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// The components whose work some stand-in does. Each does it only while its Deployment has an available pod.
const (
	controlPlaneOperator = "control-plane-operator"
	clusterAPI           = "cluster-api"
	capiProvider         = "capi-provider"
	etcd                 = "etcd"
	ignitionServer       = "ignition-server"
	apiServer            = "kube-apiserver"
	machineApprover      = "machine-approver"
	versionOperator      = "cluster-version-operator"
	// featureGates is a Job, so it has no Deployment.
	featureGates = "featuregate-generator"
)

const debugDeployments = "hypershift.openshift.io/debug-deployments"

// part is a component, with those that must be available for it to be deployed or changed.
type part struct {
	name  string
	needs []string
}

var parts = []part{
	{name: controlPlaneOperator},
	{name: clusterAPI},
	{name: capiProvider},
	{etcd, []string{controlPlaneOperator}},
	{ignitionServer, []string{controlPlaneOperator}},
	{apiServer, []string{controlPlaneOperator, etcd}},
	{
		machineApprover,
		[]string{controlPlaneOperator, apiServer},
	},
	{versionOperator, []string{controlPlaneOperator, apiServer}},
}

// controlPlane is a cluster with its Deployments, during one pass.
type controlPlane struct {
	*hypershift.Cluster
	account
	deployments map[string]*appsv1.Deployment
}

func (p platform) read(ctx context.Context, c *hypershift.Cluster) (controlPlane, error) {
	var list appsv1.DeploymentList
	err := c.Hub.List(ctx, &list, client.InNamespace(c.ControlPlaneNamespace()))
	found := controlPlane{c, p.account, map[string]*appsv1.Deployment{}}
	for i := range list.Items {
		found.deployments[list.Items[i].Name] = &list.Items[i]
	}
	return found, err
}

// ensure adds the tags that the HostedCluster asks for.
func (c controlPlane) ensure(infraID, name string, r awsapi.Resource) (awsapi.Resource, error) {
	r.Tags = map[string]string{}
	for _, tag := range c.Spec.Platform.AWS.ResourceTags {
		r.Tags[tag.Key] = tag.Value
	}
	return c.account.ensure(infraID, name, r)
}

// running reports whether each component has a pod at work.
func (c controlPlane) running(names ...string) bool {
	return !slices.ContainsFunc(names, func(name string) bool {
		return c.deployments[name] == nil || c.deployments[name].Status.AvailableReplicas == 0
	})
}

// available is also true of a component that is scaled to zero.
func (c controlPlane) available(name string) bool {
	return c.running(name) || c.deployments[name] != nil && ptr.Deref(c.deployments[name].Spec.Replicas, 1) == 0
}

func (c controlPlane) deploy(ctx context.Context) error {
	return plane.Each(ctx, parts, func(ctx context.Context, p *part) error {
		if !c.running(p.needs...) {
			return nil
		}
		if deployment := c.deployments[p.name]; deployment != nil {
			return c.Hub.Change(ctx, deployment, func() { c.shape(deployment) })
		}
		labels := map[string]string{"app": p.name, hyperv1.ControlPlaneComponentLabel: p.name}
		deployment := &appsv1.Deployment{ObjectMeta: c.Meta(p.name), Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: labels},
				Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: p.name, Image: p.name}}},
			},
		}}
		c.shape(deployment)
		return c.Hub.Create(ctx, deployment)
	})
}

// shape applies what a HostedCluster can say about its control plane's pods.
func (c controlPlane) shape(deployment *appsv1.Deployment) {
	name, pod := deployment.Name, &deployment.Spec.Template.Spec
	deployment.Spec.Replicas = new(int32(1))
	if slices.Contains(strings.Split(c.Annotations[debugDeployments], ","), name) {
		deployment.Spec.Replicas = new(int32(0))
	}
	pod.NodeSelector = c.Spec.NodeSelector
	pod.Tolerations = append(slices.Clone(c.Spec.Tolerations), corev1.Toleration{
		Key: hyperv1.HostedClusterLabel, Operator: corev1.TolerationOpEqual, Value: c.ControlPlaneNamespace(),
		Effect: corev1.TaintEffectNoSchedule,
	})
	// As upstream does, it keeps the requests that a container has, and lays the overrides on top.
	requests := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("100Mi")}
	maps.Copy(requests, pod.Containers[0].Resources.Requests)
	for override := range strings.SplitSeq(c.Annotations[hyperv1.ResourceRequestOverrideAnnotationPrefix+"/"+name+"."+
		name], ",") {
		what, amount, _ := strings.Cut(override, "=")
		if quantity, err := resource.ParseQuantity(amount); err == nil {
			requests[corev1.ResourceName(what)] = quantity
		}
	}
	pod.Containers[0].Resources.Requests = requests
}

// describeComponents keeps a ControlPlaneComponent for each.
func (c controlPlane) describeComponents(ctx context.Context, version string) error {
	var list hyperv1.ControlPlaneComponentList
	if err := c.Hub.List(ctx, &list, client.InNamespace(c.ControlPlaneNamespace())); err != nil {
		return err
	}
	return plane.Each(ctx, append([]part{{name: featureGates}}, parts...), func(ctx context.Context, p *part) error {
		described := &hyperv1.ControlPlaneComponent{ObjectMeta: c.Meta(p.name)}
		i := slices.IndexFunc(list.Items, func(o hyperv1.ControlPlaneComponent) bool { return o.Name == p.name })
		if i >= 0 {
			described = &list.Items[i]
		} else if err := c.Hub.Create(ctx, described); err != nil {
			return err
		}
		available := c.available(p.name) || p.name == featureGates
		return c.Hub.ChangeStatus(ctx, described, func() {
			for _, kind := range []hyperv1.ConditionType{
				hyperv1.ControlPlaneComponentAvailable, hyperv1.ControlPlaneComponentRolloutComplete,
			} {
				meta.SetStatusCondition(&described.Status.Conditions, condition(kind, available,
					hyperv1.WaitingForAvailableReason, "Deployment "+p.name+" is not available"))
			}
			if available {
				described.Status.Version = cmp.Or(described.Status.Version, version)
			}
		})
	})
}

// condition has the reason and the message only while it does not hold.
func condition(kind hyperv1.ConditionType, holds bool, reason, message string) metav1.Condition {
	if holds {
		return metav1.Condition{Type: string(kind), Status: metav1.ConditionTrue, Reason: hyperv1.AsExpectedReason}
	}
	return metav1.Condition{Type: string(kind), Status: metav1.ConditionFalse, Reason: reason, Message: message}
}

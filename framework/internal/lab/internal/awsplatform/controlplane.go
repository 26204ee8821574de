package awsplatform

import (
	"context"
	"errors"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

var oidcDocuments = []string{"/.well-known/openid-configuration", "/openid/v1/jwks"}

func (p platform) Reconcile(ctx context.Context, cluster *hypershift.Cluster) error {
	c, err := p.read(ctx, cluster)
	if err != nil {
		return err
	}
	if c.Spec.Platform.AWS == nil || c.Spec.Platform.AWS.CloudProviderConfig == nil {
		return c.SetCondition(ctx, hyperv1.HostedClusterAvailable, false, hyperv1.InvalidConfigurationReason,
			"spec.platform.aws.cloudProviderConfig is not set")
	}
	version, err := c.Fleet.VersionOf(c.Spec.Release.Image)
	if err == nil && c.Status.Version == nil {
		err = c.begin(ctx, configv1.Release{Version: version.String(), Image: c.Spec.Release.Image})
	}
	if err != nil {
		return err
	}
	deployErr := c.deploy(ctx)
	// The control-plane-operator writes the rest. While it is down, all of that stays as it was.
	if !c.running(controlPlaneOperator) {
		return deployErr
	}
	var componentsErr, guestErr error
	if facts.Of(version).ControlPlaneComponents {
		componentsErr = c.describeComponents(ctx, version.String())
	}
	if c.running(apiServer) {
		if guestErr = c.StartGuest(ctx, guestOptions); guestErr != nil && !errors.Is(guestErr, plane.ErrPending) {
			return guestErr
		}
	}
	return errors.Join(deployErr, componentsErr, c.report(ctx), guestErr, c.runOperators(ctx))
}

// begin is what the HyperShift operator does before any pod runs.
func (c controlPlane) begin(ctx context.Context, wanted configv1.Release) error {
	for _, document := range oidcDocuments {
		key := c.Spec.InfraID + document
		_, err := c.ensure(c.Spec.InfraID, key, awsapi.Resource{Kind: aws.OIDCDocument, ID: key, PartOf: oidcBucket})
		if err != nil {
			return err
		}
	}
	infra := &apis.AWSCluster{ObjectMeta: c.Meta(c.Name), Spec: apis.AWSClusterSpec{Region: c.Region()}}
	reference := func(object client.Object) apis.CAPIReference {
		ref := kube.RefTo(object)
		return apis.CAPIReference{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name}
	}
	capiCluster := &apis.CAPICluster{
		ObjectMeta: c.Meta(c.Spec.InfraID),
		Spec: apis.CAPIClusterSpec{
			ControlPlaneRef:   reference(c.ControlPlane()),
			InfrastructureRef: reference(infra),
		},
	}
	if err := c.Hub.Ensure(ctx, infra, capiCluster); err != nil {
		return err
	}
	return c.Hub.ReplaceStatus(ctx, c.HostedCluster, func() {
		c.mirror(condition(hyperv1.ValidOIDCConfiguration, true, "", ""), condition(hyperv1.HostedClusterAvailable,
			false, hyperv1.WaitingForAvailableReason, "Waiting for hosted control plane to be healthy"))
		c.Status.Version = &hyperv1.ClusterVersionStatus{Desired: wanted, History: []configv1.UpdateHistory{
			{State: configv1.PartialUpdate, Version: wanted.Version, Image: wanted.Image, StartedTime: metav1.Now()},
		}}
	})
}

func (c controlPlane) mirror(conditions ...metav1.Condition) {
	for _, copied := range conditions {
		copied.ObservedGeneration = c.Generation
		meta.SetStatusCondition(&c.Status.Conditions, copied)
	}
}

// report sets the HostedControlPlane's conditions, and copies them to the HostedCluster.
func (c controlPlane) report(ctx context.Context) error {
	hosted := c.ControlPlane()
	if err := c.Hub.Get(ctx, client.ObjectKeyFromObject(hosted), hosted); err != nil {
		return err
	}
	published, err := c.publishAPI(ctx, hosted)
	if err != nil {
		return err
	}
	serving := c.running(apiServer) && c.Status.KubeConfig != nil
	conditions := []metav1.Condition{condition(hyperv1.InfrastructureReady, published,
		hyperv1.WaitingOnInfrastructureReadyReason, "kube-apiserver load balancer is not provisioned"), condition(
		hyperv1.EtcdAvailable, c.running(etcd), hyperv1.EtcdWaitingForQuorumReason,
		"Waiting for etcd to reach quorum"), condition(hyperv1.KubeAPIServerAvailable, serving,
		hyperv1.WaitingForAvailableReason, "Waiting for Kube APIServer deployment to become available")}
	conditions = append(conditions, c.availability(conditions,
		meta.IsStatusConditionTrue(hosted.Status.Conditions, string(hyperv1.HostedControlPlaneAvailable))))
	identity := condition(hyperv1.ValidAWSIdentityProvider, serving, hyperv1.StatusUnknownReason,
		"Cannot validate AWS identity provider while KubeAPIServer is not available")
	var group awsapi.Resource
	if serving {
		group, err = c.ensure(c.Spec.InfraID, c.securityGroupName(),
			awsapi.Resource{Kind: aws.SecurityGroup, VPC: c.vpc()})
		conditions = append(conditions,
			condition(hyperv1.AWSDefaultSecurityGroupCreated, err == nil, hyperv1.AWSErrorReason, errorText(err)))
	} else {
		identity.Status = metav1.ConditionUnknown
	}
	conditions = append(conditions, identity)
	if err := c.Hub.ChangeStatus(ctx, hosted, func() {
		for _, next := range conditions {
			meta.SetStatusCondition(&hosted.Status.Conditions, next)
		}
	}); err != nil {
		return err
	}
	return errors.Join(c.Hub.ChangeStatus(ctx, c.HostedCluster, func() {
		if c.mirror(conditions...); group.ID != "" {
			c.Status.Platform = &hyperv1.PlatformStatus{
				AWS: &hyperv1.AWSPlatformStatus{DefaultWorkerSecurityGroupID: group.ID},
			}
		}
	}), err)
}

// availability reports the first of the basics that fails. Once true, it no longer looks at the other components.
func (c controlPlane) availability(basics []metav1.Condition, already bool) metav1.Condition {
	i := slices.IndexFunc(basics, func(c metav1.Condition) bool { return c.Status != metav1.ConditionTrue })
	if i >= 0 {
		return condition(hyperv1.HostedClusterAvailable, false, basics[i].Reason, basics[i].Message)
	}
	var waiting []string
	for _, p := range parts {
		if !c.available(p.name) {
			waiting = append(waiting, p.name)
		}
	}
	return condition(hyperv1.HostedClusterAvailable, already || waiting == nil, "ComponentsNotAvailable",
		"Waiting for components to be available: "+strings.Join(waiting, ", "))
}

func (c controlPlane) publishAPI(ctx context.Context, hosted *hyperv1.HostedControlPlane) (bool, error) {
	if meta.IsStatusConditionTrue(hosted.Status.Conditions, string(hyperv1.InfrastructureReady)) {
		return true, nil
	}
	service := &corev1.Service{ObjectMeta: c.Meta(apiServer)}
	err := c.Hub.Get(ctx, client.ObjectKeyFromObject(service), service)
	if apierrors.IsNotFound(err) {
		service.Spec = corev1.ServiceSpec{
			Type:  corev1.ServiceTypeLoadBalancer,
			Ports: []corev1.ServicePort{{Port: 6443}},
		}
		err = c.Hub.Create(ctx, service)
	}
	return len(service.Status.LoadBalancer.Ingress) > 0, err
}

func (c controlPlane) vpc() string               { return c.Spec.Platform.AWS.CloudProviderConfig.VPC }
func (c controlPlane) securityGroupName() string { return c.Spec.InfraID + "-default-sg" }

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Delete takes the steps between the last Machine and the namespace.
func (p platform) Delete(ctx context.Context, cluster *hypershift.Cluster) error {
	c, err := p.read(ctx, cluster)
	if err != nil {
		return err
	}
	_, unfinished := c.named(aws.SecurityGroup, c.securityGroupName())
	if unfinished && c.deployments[controlPlaneOperator] != nil && !c.running(controlPlaneOperator) {
		return plane.ErrPending
	}
	if c.Annotations[hyperv1.CleanupCloudResourcesAnnotation] == "true" {
		err = errors.Join(c.discard(c.routerName(), aws.ClassicLoadBalancer, aws.DNSRecord),
			c.discard(c.registryName(), aws.Bucket))
	}
	if err != nil {
		return err
	}
	if err := c.discard(c.securityGroupName(), aws.SecurityGroup); err != nil {
		return err
	}
	for _, object := range []client.Object{
		c.ControlPlane(), &apis.AWSCluster{ObjectMeta: c.Meta(c.Name)},
		&apis.CAPICluster{ObjectMeta: c.Meta(c.Spec.InfraID)},
	} {
		err = errors.Join(err, c.Hub.Remove(ctx, object))
	}
	for _, document := range oidcDocuments {
		err = errors.Join(err, c.discard(c.Spec.InfraID+document, aws.OIDCDocument))
	}
	return err
}

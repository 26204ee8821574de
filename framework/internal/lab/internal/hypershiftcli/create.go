package hypershiftcli

import (
	"context"
	"fmt"
	"os"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"github.com/openshift/hypershift/api/util/ipnet"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

type creator struct {
	target
	releaseImage, pullSecret, sshKey   string
	zone, instanceType, endpointAccess string
	controlPlanePolicy, infraPolicy    string
	replicas                           int32
	tags, nodeSelector                 map[string]string
	labels, annotations                []string
}

func createCommand() *cobra.Command {
	c := &creator{}
	command := c.command(c.run)
	flags := command.Flags()
	flags.StringVar(&c.releaseImage, "release-image", "", "")
	flags.StringVar(&c.pullSecret, "pull-secret", "", "")
	flags.StringVar(&c.sshKey, "ssh-key", "", "")
	flags.StringVar(&c.zone, "zones", "", "")
	flags.StringVar(&c.instanceType, "instance-type", "m5.large", "")
	flags.StringVar(&c.endpointAccess, "endpoint-access", string(hyperv1.Public), "")
	flags.StringVar(&c.controlPlanePolicy, "control-plane-availability-policy", string(hyperv1.SingleReplica), "")
	flags.StringVar(&c.infraPolicy, "infra-availability-policy", "", "")
	flags.Int32Var(&c.replicas, "node-pool-replicas", 0, "")
	flags.StringToStringVar(&c.tags, "additional-tags", nil, "")
	flags.StringToStringVar(&c.nodeSelector, "node-selector", nil, "")
	flags.StringArrayVar(&c.labels, "labels", nil, "")
	flags.StringArrayVar(&c.annotations, "annotations", nil, "")
	return command
}

func (c *creator) run(ctx context.Context) error {
	pullSecret, err := os.ReadFile(c.pullSecret)
	if err != nil {
		return fmt.Errorf("failed to read pull secret file: %w", err)
	}
	switch err := c.hub.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: c.name}, &hyperv1.HostedCluster{}); {
	case err == nil:
		return fmt.Errorf("hostedcluster %s/%s already exists", c.namespace, c.name)
	case !apierrors.IsNotFound(err):
		return err
	}
	var storage corev1.ConfigMap
	err = c.hub.Get(ctx, client.ObjectKey{Namespace: "kube-public", Name: "oidc-storage-provider-s3-config"}, &storage)
	if err != nil {
		return fmt.Errorf("failed to discover OIDC bucket configuration: %w", err)
	}
	infra := &Infrastructure{Zone: c.zone, Tags: c.tags, Cluster: aws.Cluster{
		InfraID:    c.infraID,
		Name:       c.name,
		BaseDomain: c.baseDomain,
		OIDCBucket: storage.Data["name"],
		OIDCRegion: storage.Data["region"],
	}}
	if err := infra.Create(ctx, c.aws); err != nil {
		return fmt.Errorf("failed to create infra: %s", aws.Cause(err))
	}
	err = c.hub.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}})
	if client.IgnoreAlreadyExists(err) != nil {
		return err
	}
	secret := &corev1.Secret{
		ObjectMeta: c.meta("-pull-secret"),
		Data:       map[string][]byte{corev1.DockerConfigJsonKey: pullSecret},
	}
	for _, object := range []client.Object{secret, c.hostedCluster(infra, secret.Name), c.nodePool(infra)} {
		if err := c.hub.Create(ctx, object); err != nil {
			return fmt.Errorf("failed to apply object %q: %w", object.GetName(), err)
		}
		c.logf("Applied Kube resource %s/%s", c.namespace, object.GetName())
	}
	return nil
}

func (c *creator) meta(suffix string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: c.namespace,
		Name:      c.name + suffix,
		Labels:    map[string]string{infraLabel: c.infraID},
	}
}

func (c *creator) hostedCluster(infra *Infrastructure, pullSecret string) *hyperv1.HostedCluster {
	roles := infra.RoleARNs // in the order of aws.RoleNames
	cluster := &hyperv1.HostedCluster{ObjectMeta: c.meta(""), Spec: hyperv1.HostedClusterSpec{
		InfraID:    c.infraID,
		IssuerURL:  infra.IssuerURL,
		Release:    hyperv1.Release{Image: c.releaseImage},
		PullSecret: corev1.LocalObjectReference{Name: pullSecret},
		DNS: hyperv1.DNSSpec{
			BaseDomain:    c.baseDomain,
			PublicZoneID:  infra.PublicZone,
			PrivateZoneID: infra.PrivateZone,
		},
		Etcd: hyperv1.EtcdSpec{ManagementType: hyperv1.Managed, Managed: &hyperv1.ManagedEtcdSpec{
			Storage: hyperv1.ManagedEtcdStorageSpec{Type: hyperv1.PersistentVolumeEtcdStorage},
		}},
		Networking: hyperv1.ClusterNetworking{
			NetworkType:    hyperv1.OVNKubernetes,
			ClusterNetwork: []hyperv1.ClusterNetworkEntry{{CIDR: *ipnet.MustParseCIDR("10.132.0.0/14")}},
			ServiceNetwork: []hyperv1.ServiceNetworkEntry{{CIDR: *ipnet.MustParseCIDR("172.31.0.0/16")}},
		},
		ControllerAvailabilityPolicy:     hyperv1.AvailabilityPolicy(c.controlPlanePolicy),
		InfrastructureAvailabilityPolicy: hyperv1.AvailabilityPolicy(c.infraPolicy),
		NodeSelector:                     c.nodeSelector,
		Platform: hyperv1.PlatformSpec{Type: hyperv1.AWSPlatform, AWS: &hyperv1.AWSPlatformSpec{
			Region:         c.region,
			EndpointAccess: hyperv1.AWSEndpointAccessType(c.endpointAccess),
			CloudProviderConfig: &hyperv1.AWSCloudProviderConfig{
				VPC:    infra.VPC,
				Zone:   c.zone,
				Subnet: &hyperv1.AWSResourceReference{ID: &infra.PrivateSubnet},
			},
			RolesRef: hyperv1.AWSRolesRef{
				IngressARN:              roles[0],
				ImageRegistryARN:        roles[1],
				StorageARN:              roles[2],
				KubeCloudControllerARN:  roles[3],
				NodePoolManagementARN:   roles[4],
				ControlPlaneOperatorARN: roles[5],
				NetworkARN:              roles[6],
			},
		}},
	}}
	publish := func(service hyperv1.ServiceType, how hyperv1.PublishingStrategyType) {
		cluster.Spec.Services = append(cluster.Spec.Services, hyperv1.ServicePublishingStrategyMapping{
			Service: service, ServicePublishingStrategy: hyperv1.ServicePublishingStrategy{Type: how},
		})
	}
	publish(hyperv1.APIServer, hyperv1.LoadBalancer)
	for _, service := range []hyperv1.ServiceType{hyperv1.Ignition, hyperv1.Konnectivity, hyperv1.OAuthServer} {
		publish(service, hyperv1.Route)
	}
	for key, value := range pairs(c.labels) {
		metav1.SetMetaDataLabel(&cluster.ObjectMeta, key, value)
	}
	cluster.Annotations = pairs(c.annotations)
	for key, value := range c.tags {
		platform := cluster.Spec.Platform.AWS
		platform.ResourceTags = append(platform.ResourceTags, hyperv1.AWSResourceTag{Key: key, Value: value})
	}
	return cluster
}

func (c *creator) nodePool(infra *Infrastructure) *hyperv1.NodePool {
	return &hyperv1.NodePool{ObjectMeta: c.meta("-" + c.zone), Spec: hyperv1.NodePoolSpec{
		ClusterName: c.name, Replicas: &c.replicas, Arch: hyperv1.ArchitectureAMD64,
		Release:    hyperv1.Release{Image: c.releaseImage},
		Management: hyperv1.NodePoolManagement{UpgradeType: hyperv1.UpgradeTypeReplace},
		Platform: hyperv1.NodePoolPlatform{Type: hyperv1.AWSPlatform, AWS: &hyperv1.AWSNodePoolPlatform{
			InstanceType: c.instanceType, InstanceProfile: aws.WorkerProfileName(c.infraID),
			Subnet: hyperv1.AWSResourceReference{ID: &infra.PrivateSubnet},
		}},
	}}
}

func pairs(items []string) map[string]string {
	byKey := map[string]string{}
	for _, item := range items {
		key, value, _ := strings.Cut(item, "=")
		byKey[key] = value
	}
	return byKey
}

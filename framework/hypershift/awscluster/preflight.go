package awscluster

import (
	"cmp"
	"context"
	"os/exec"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

func hubInfrastructure() *configv1.Infrastructure {
	return &configv1.Infrastructure{ObjectMeta: metav1.ObjectMeta{Name: "cluster"}}
}

func oidcStorage() *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespacePublic, Name: "oidc-storage-provider-s3-config"},
	}
}

// Preflight implements topology.Topology.
func (c *Cluster) Preflight(ctx context.Context, list *topology.Checklist) {
	cfg := c.Env.Config
	hypershift.Preflight(ctx, list)
	list.Setting("baseDomain", cfg.BaseDomain)
	list.Setting("aws.roleARN", cfg.AWS.RoleARN)
	_, err := exec.LookPath(cfg.AWS.CLI)
	list.Succeeds("the hypershift CLI, named by aws.cli", err)
	storage, hub := oidcStorage(), hubInfrastructure()
	list.Exists(ctx, storage, "the HyperShift operator writes it when it is installed with an OIDC bucket")
	list.Exists(ctx, &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "gp3-csi"}},
		"the CLI puts etcd's volume in it")
	if list.Exists(ctx, hub, "it names the hub's own AWS resources") {
		platform := hub.Status.PlatformStatus
		list.Require(platform != nil && platform.AWS != nil && platform.AWS.Region == c.order.Region,
			"the hub is not on AWS in %s, where the leak check looks for the control plane's load balancer: "+
				"set aws.region to the hub's", c.order.Region)
	}
	if c.Node != nil {
		c.Node.preflight(ctx, list)
	}
	// Without the role nobody has asked for AWS, so no credentials are looked for.
	if cfg.AWS.RoleARN != "" {
		c.preflightAccount(ctx, list, hub.Status.InfrastructureName, storage)
	}
}

func (c *Cluster) preflightAccount(
	ctx context.Context, list *topology.Checklist, hubInfraID string, storage *corev1.ConfigMap,
) {
	var err error
	if c.cli, c.account, err = newCLI(ctx, c.Env.Config.Sweep(), c.order.Region); !list.Succeeds("AWS", err) {
		return
	}
	if c.AWS = c.cli.AWS; c.order.BaseDomain == "" {
		return
	}
	list.Succeeds("AWS", c.AWS.CheckCanDestroy(ctx, c.cli.RoleARN))
	if zones, err := c.AWS.PublicZones(ctx, c.order.BaseDomain); list.Succeeds("listing Route 53's zones", err) {
		list.Require(len(zones) > 0, "Route 53 has no public zone for the base domain %s", c.order.BaseDomain)
	}
	c.preflightZone(ctx, list)
	c.preflightHubAccount(ctx, list, hubInfraID)
	// Destroy would take whatever has the ID. The search also tries the permissions of the leak check.
	taken := c.AWS.Inventory(ctx, aws.Cluster{
		InfraID: c.order.InfraID, Name: c.order.Name, BaseDomain: c.order.BaseDomain,
		OIDCBucket: storage.Data["name"], OIDCRegion: storage.Data["region"],
	})
	list.Succeeds("searching the AWS account", aws.LeakReport{Gaps: taken.Gaps}.Err())
	if len(taken.Resources) > 0 {
		list.Require(false,
			"the infra ID %s is in use, by %s: clean up the run that had this run's id, or choose another",
			c.order.InfraID, taken.Resources[0])
	}
}

// preflightZone checks what the CLI finds out only after it has made a VPC, and picks the zone unless the user has.
func (c *Cluster) preflightZone(ctx context.Context, list *topology.Checklist) {
	zones, err := c.AWS.ZonesOffering(ctx, c.order.InstanceType)
	if !list.Succeeds("listing the zones that offer "+c.order.InstanceType, err) {
		return
	}
	if c.Env.Config.AWS.Zone == "" && len(zones) > 0 {
		c.order.Zone = zones[0]
	}
	list.Require(slices.Contains(zones, c.order.Zone), "the zone %s does not offer %s; those that do: %s",
		c.order.Zone, c.order.InstanceType, cmp.Or(strings.Join(zones, ", "), "none"))
}

// preflightHubAccount requires the credentials to see the hub, whose account has the control plane's load balancer and
// volumes.
func (c *Cluster) preflightHubAccount(ctx context.Context, list *topology.Checklist, hubInfraID string) {
	var nodes corev1.NodeList
	if !list.Succeeds("listing the hub's Nodes", c.Env.Hub.List(ctx, &nodes)) {
		return
	}
	var ids []string
	for _, node := range nodes.Items {
		if id := aws.InstanceID(node.Spec.ProviderID); id != "" {
			ids = append(ids, id)
		}
	}
	instances, err := c.AWS.Instances(ctx, []string{hubInfraID}, ids)
	instances = slices.DeleteFunc(instances, aws.Instance.Ended)
	if list.Succeeds("AWS", err) && list.Require(len(instances) > 0, "the AWS account has none of the hub's "+
		"instances, so the leak check could not see the control plane's load balancer: use the hub's account") {
		list.Succeeds("searching the hub's VPC", c.AWS.CheckCanSearch(ctx, instances[0].VPC))
	}
}

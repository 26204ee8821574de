package awscluster

import (
	"context"
	"os/exec"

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
	list.Exists(ctx, oidcStorage(), "the HyperShift operator writes it when it is installed with an OIDC bucket")
	list.Exists(
		ctx,
		&storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "gp3-csi"}},
		"the CLI puts etcd's volume in it",
	)
	if hub := hubInfrastructure(); list.Exists(ctx, hub, "it names the hub's own AWS resources") {
		platform := hub.Status.PlatformStatus
		list.Require(
			platform != nil && platform.AWS != nil && platform.AWS.Region == c.order.Region,
			"the hub is not on AWS in %s, where the leak check looks for the control plane's load balancer: "+
				"set aws.region to the hub's",
			c.order.Region,
		)
	}
	if c.Node != nil {
		c.Node.preflight(ctx, list)
	}
	// Without the role nobody has asked for AWS, so no credentials are looked for.
	if cfg.AWS.RoleARN != "" {
		c.preflightAccount(ctx, list)
	}
}

func (c *Cluster) preflightAccount(ctx context.Context, list *topology.Checklist) {
	var err error
	if c.cli, err = newCLI(ctx, c.Env.Config.Sweep(), c.order.Region); !list.Succeeds("AWS", err) {
		return
	}
	if c.AWS = c.cli.AWS; !list.Succeeds("AWS", c.AWS.CheckSameAccount(ctx, c.cli.RoleARN)) ||
		c.order.BaseDomain == "" {
		return
	}
	list.Succeeds("AWS", c.AWS.CheckCanDestroy(ctx, c.cli.RoleARN))
	if zones, err := c.AWS.PublicZones(ctx, c.order.BaseDomain); list.Succeeds("listing Route 53's zones", err) {
		list.Require(len(zones) > 0, "Route 53 has no public zone for the base domain %s", c.order.BaseDomain)
	}
	// Destroy would take whatever has the ID. The search also tries the permissions of the leak check.
	taken := c.AWS.Inventory(
		ctx,
		aws.Cluster{InfraID: c.order.InfraID, Name: c.order.Name, BaseDomain: c.order.BaseDomain},
	)
	list.Succeeds("searching the AWS account", aws.LeakReport{Gaps: taken.Gaps}.Err())
	if len(taken.Resources) > 0 {
		list.Require(
			false,
			"the infra ID %s is in use, by %s: clean up the run that had this run's id, or choose another",
			c.order.InfraID,
			taken.Resources[0],
		)
	}
}

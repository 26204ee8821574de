package agent

import (
	"context"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

var roles = evidence.NewKind("rbac.authorization.k8s.io", "v1", "Role", "roles")

// Preflight implements topology.Topology.
func (s *Site) Preflight(ctx context.Context, c *topology.Checklist) {
	cfg := s.Env.Config
	hypershift.Preflight(ctx, c)
	c.Setting("agent.inventory", cfg.Agent.Inventory)
	c.Setting("agent.hubAddress", cfg.Agent.HubAddress)
	c.Setting("baseDomain", cfg.BaseDomain)
	c.Manages(ctx, "MCE", apis.InfraEnvs, apis.NMStateConfigs, apis.Agents, roles)
	c.Manages(ctx, "the bare-metal operator", apis.BareMetalHosts)
	if mce, err := topology.MCEVersion(ctx, s.Env.Hub); c.Succeeds("looking for MCE", err) {
		c.Require(!mce.IsZero(), "the hub has no MCE, which ships the agent provider")
	}
	service := &apis.AgentServiceConfig{ObjectMeta: metav1.ObjectMeta{Name: "agent"}}
	if c.Exists(ctx, service, "it turns assisted-service on") {
		health := service.Status.Conditions.Get("DeploymentsHealthy")
		c.Require(service.Status.Conditions.True(health.Type), "assisted-service is not healthy: %s", health.Message)
		stream := s.Env.Release.Version.Stream().String()
		listed := len(service.Spec.OSImages) == 0
		for _, image := range service.Spec.OSImages {
			listed = listed || strings.HasPrefix(image.OpenshiftVersion+".", stream+".")
		}
		c.Require(listed, "the AgentServiceConfig has no OS image for %s", stream)
	}
	provisioning := &apis.Provisioning{ObjectMeta: metav1.ObjectMeta{Name: "provisioning-configuration"}}
	if c.Exists(ctx, provisioning, "it runs the operator that powers hosts") {
		c.Require(provisioning.Spec.WatchAllNamespaces, "the hub's Provisioning needs spec.watchAllNamespaces: true")
	}
	s.requireOwnNamespace(ctx, c)
	s.requireFreeHosts(ctx, c)
}

// requireOwnNamespace matters most: a pool without a selector wipes any Agent in its namespace, and another cluster's
// would take ours.
func (s *Site) requireOwnNamespace(ctx context.Context, c *topology.Checklist) {
	var agents apis.List[apis.Agent]
	if c.Succeeds("listing Agents", s.Env.Hub.List(ctx, &agents, client.InNamespace(s.Env.Name))) {
		c.Require(len(agents.Items) == 0, "the namespace %s already holds %d Agents, which the run would wipe",
			s.Env.Name, len(agents.Items))
	}
	var clusters hyperv1.HostedClusterList
	c.Succeeds("listing HostedClusters", s.Env.Hub.List(ctx, &clusters))
	for _, hosted := range clusters.Items {
		agent := hosted.Spec.Platform.Agent
		c.Require(agent == nil || agent.AgentNamespace != s.Env.Name, "%s takes its Agents from the namespace %s",
			kube.RefTo(&hosted), s.Env.Name)
	}
}

func (s *Site) requireFreeHosts(ctx context.Context, c *topology.Checklist) {
	var all apis.List[apis.BareMetalHost]
	c.Succeeds("listing BareMetalHosts", s.Env.Hub.List(ctx, &all))
	for _, other := range all.Items {
		for _, host := range s.Hosts {
			c.Require(!strings.EqualFold(other.Spec.BootMACAddress, host.MAC) &&
				other.Spec.BMC.Address != host.BMC.Address, "the host %s is in use: %s has its MAC or BMC address",
				host.Name, kube.RefTo(&other))
		}
	}
}

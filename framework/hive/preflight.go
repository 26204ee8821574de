package hive

import (
	"context"
	"slices"
	"strings"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// Preflight implements topology.Topology.
func (s *Spoke) Preflight(ctx context.Context, c *topology.Checklist) {
	c.Manages(ctx, "Hive", evidence.MachinePools)
	if s.reused {
		s.preflightReuse(ctx, c)
		return
	}
	cfg := s.env.Config
	c.Manages(ctx, "Hive", evidence.ClusterDeployments, evidence.ClusterImageSets)
	c.NewCluster(ctx)
	c.Setting("baseDomain", cfg.BaseDomain)
	c.Setting(credentialsSetting(cfg.Hive))
	if cfg.Hive.Platform == azure {
		c.Setting("hive.azureResourceGroup", cfg.Hive.AzureResourceGroup)
	}
}

func (s *Spoke) preflightReuse(ctx context.Context, c *topology.Checklist) {
	cd := s.deployment
	if !c.Exists(ctx, cd, "named by hive.reuse") {
		return
	}
	name := kube.RefTo(cd).String()
	platform, _ := placeOf(cd)
	usable := []bool{c.Require(platform != "", "%s is not on AWS, Azure or GCP", name), c.Require(cd.Spec.Installed &&
		cd.Spec.ClusterMetadata != nil, "%s is not installed", name), c.Require(cd.DeletionTimestamp == nil,
		"%s is being deleted", name), c.Require(cd.Spec.PowerState != "Hibernating", "%s is hibernating", name)}
	if slices.Contains(usable, false) || !c.Succeeds("reaching "+name, s.connect(ctx)) {
		return
	}
	c.Reused(name, s.installed.Version.String())
	// The installer made subnets only where it put machines.
	var machines machinev1.MachineList
	if !c.Succeeds("listing the Machines of "+name,
		s.Cluster.List(ctx, &machines, client.InNamespace(apis.MachineAPINamespace))) {
		return
	}
	inUse := sets.New[string]()
	for _, machine := range machines.Items {
		inUse.Insert(machine.Labels[apis.MachineZoneLabel])
	}
	zones := sets.List(inUse.Delete(""))
	c.Require(s.env.Config.Hive.Zones != nil || len(zones) >= Zones,
		"%s has machines only in [%s]: name %d zones in hive.zones", name, strings.Join(zones, " "), Zones)
	s.planPool(zones[:min(Zones, len(zones))])
	c.Succeeds("the network of "+name, joinNetwork(s.Pool, cd.Spec.ClusterMetadata.InfraID, machines.Items))
}

// Package hive builds a spoke with an autoscaling pool over three zones, or adds such a pool to an installed one.
package hive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/manifests"
)

// Zones is how many the pool spans. Another count gives other shapes than the report's.
const Zones = 3

// Spoke is a ClusterDeployment and the pool under test.
type Spoke struct {
	// Cluster is set once the spoke is installed.
	Cluster *kube.Cluster
	Pool    *hivev1.MachinePool

	env        *topology.Env
	deployment *hivev1.ClusterDeployment
	reused     bool
	// support is what a new spoke needs before its ClusterDeployment.
	support   []client.Object
	installed topology.Installed
}

// New prepares the objects, without touching a hub.
func New(env *topology.Env) (*Spoke, error) {
	cfg := env.Config.Hive
	distinct := slices.Compact(slices.Sorted(slices.Values(cfg.Zones)))
	if cfg.Zones != nil && (len(cfg.Zones) != Zones || len(distinct) != Zones) {
		return nil, fmt.Errorf("hive.zones: give %d different zones, not %s", Zones, strings.Join(cfg.Zones, ", "))
	}
	s := &Spoke{
		env:        env,
		deployment: manifests.Load[hivev1.ClusterDeployment]("hive/"+cfg.Platform+"/clusterdeployment.yaml", env.Name),
	}
	_, region := placeOf(s.deployment)
	*region = cmp.Or(cfg.Region, *region)
	s.deployment.Name = env.Name
	if cfg.Reuse != "" {
		key, err := topology.ParseReuse("hive.reuse", cfg.Reuse)
		if err != nil {
			return nil, err
		}
		s.reused, s.deployment.Namespace, s.deployment.Name = true, key.Namespace, key.Name
	}
	s.planPool(firstZones(cfg.Platform, *region))
	if s.reused {
		return s, nil
	}
	return s, s.planInstall()
}

func (s *Spoke) planPool(defaultZones []string) {
	platform, _ := placeOf(s.deployment)
	s.Pool = manifests.Load[hivev1.MachinePool]("hive/"+platform+"/machinepool.yaml", s.deployment.Namespace)
	if s.reused {
		// A pool's platform is immutable, so the spoke's own cannot be given 8 GiB workers.
		s.Pool.Spec.Name = strings.ReplaceAll(s.env.Name, "-", "")
		s.Pool.Spec.Labels = map[string]string{ledger.PoolLabel: s.Pool.Spec.Name}
	}
	s.Pool.Name, s.Pool.Spec.ClusterDeploymentRef.Name = s.deployment.Name+"-"+s.Pool.Spec.Name, s.deployment.Name
	if p := s.Pool.Spec.Platform.AWS; p != nil {
		p.UserTags = s.env.AWSTags()
	}
	instanceType, zones := workersOf(s.Pool)
	*instanceType = cmp.Or(s.env.Config.Hive.WorkerType, *instanceType)
	if *zones = s.env.Config.Hive.Zones; *zones == nil {
		*zones = defaultZones
	}
}

func (s *Spoke) planInstall() error {
	env, cd := s.env, s.deployment
	cd.Annotations["hive.openshift.io/delete-after"] = cmp.Or(env.Config.Hive.DeleteAfter, env.Lifetime()).String()
	if p := cd.Spec.Platform.AWS; p != nil {
		p.UserTags = env.AWSTags()
	}
	cd.Spec.ClusterName, cd.Spec.BaseDomain = env.Name, cmp.Or(env.Config.BaseDomain, cd.Spec.BaseDomain)
	cd.Spec.Provisioning.ImageSetRef.Name = env.Name
	if p := cd.Spec.Platform.Azure; p != nil {
		p.BaseDomainResourceGroupName = cmp.Or(env.Config.Hive.AzureResourceGroup, p.BaseDomainResourceGroupName)
	}
	if !strings.HasPrefix(env.Image(), "quay.io/openshift-release-dev/ocp-release") {
		// Only published payloads are signed, and the installer's image policy would refuse the others.
		cd.Spec.Provisioning.InstallerEnv = []corev1.EnvVar{
			{Name: "OPENSHIFT_INSTALL_EXPERIMENTAL_DISABLE_IMAGE_POLICY", Value: "true"},
		}
	}
	imageSet := manifests.Load[hivev1.ClusterImageSet]("hive/clusterimageset.yaml", "")
	imageSet.Name, imageSet.Spec.ReleaseImage = env.Name, env.Image()
	pullSecret, err := env.PullSecret()
	if err != nil {
		return err
	}
	cloud, err := readCredentials(env.Config.Hive)
	if err != nil {
		return err
	}
	install, err := s.installConfig(cloud.gcpProject)
	s.support = []client.Object{
		env.Namespace(),
		imageSet,
		pullSecret,
		&corev1.Secret{ObjectMeta: env.Meta("cloud-credentials"), Data: cloud.data},
		install,
	}
	return err
}

// autoscaler is the spoke's ClusterAutoscaler as the cases need it.
func (s *Spoke) autoscaler() *apis.ClusterAutoscaler {
	autoscaler := manifests.Load[apis.ClusterAutoscaler]("hive/clusterautoscaler.yaml", "")
	// The API takes no "1m30s".
	timer, down := fmt.Sprintf("%gs", s.env.Config.Timers.Autoscaler.Seconds()), autoscaler.Spec.ScaleDown
	down.DelayAfterAdd, down.DelayAfterDelete, down.DelayAfterFailure, down.UnneededTime = timer, timer, timer, timer
	return autoscaler
}

// Plan implements topology.Topology.
func (s *Spoke) Plan() topology.Plan {
	plan := topology.Plan{
		Hub:   append(slices.Clone(s.support), s.Pool),
		Guest: []client.Object{s.autoscaler(), s.env.Namespace(), s.Workload(kube.Resources{MilliCPU: 1500})},
	}
	if s.reused {
		plan.Notes = []string{
			"reuses " + kube.RefTo(s.deployment).
				String() +
				": the pool takes its platform, zones and subnets, and its ClusterAutoscaler is restored afterwards",
		}
	} else {
		plan.Hub = append(plan.Hub, s.deployment)
	}
	return plan
}

// Installed implements topology.Topology.
func (s *Spoke) Installed() topology.Installed { return s.installed }

// Guests implements topology.Topology.
func (s *Spoke) Guests() []*kube.Cluster {
	if s.Cluster == nil {
		return nil
	}
	return []*kube.Cluster{s.Cluster}
}

// Snapshot collects what decides whether the autoscaler may remove a node.
func (s *Spoke) Snapshot(ctx context.Context, more ...evidence.Query) *evidence.Snapshot {
	return s.Cluster.Collect(ctx, slices.Concat(
		evidence.In(apis.MachineAPINamespace, evidence.MachineSets, evidence.Machines),
		evidence.In("", evidence.Nodes, evidence.Pods, evidence.ClusterAutoscalers), more)...)
}

// Evidence implements topology.Topology.
func (s *Spoke) Evidence(ctx context.Context) []*evidence.Snapshot {
	all := []*evidence.Snapshot{s.env.Hub.Collect(ctx, evidence.In(s.deployment.Namespace, evidence.ClusterDeployments,
		evidence.MachinePools, evidence.Pods, evidence.Events)...)}
	if s.Cluster != nil {
		all = append(all, s.Snapshot(ctx, evidence.In(apis.MachineAPINamespace, evidence.MachineAutoscalers,
			evidence.Deployments, evidence.Events)...))
	}
	return all
}

// Hub is the cluster that holds the ClusterDeployment and the pool.
func (s *Spoke) Hub() *kube.Cluster { return s.env.Hub }

// Kind implements topology.Topology.
func (*Spoke) Kind() string { return "hive" }

// Sites implements topology.Hosting.
func (s *Spoke) Sites() []topology.Site {
	return []topology.Site{{Guest: s.Cluster, Owner: client.ObjectKeyFromObject(s.deployment)}}
}

package agents

import (
	"errors"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// Fleet is a hub's agent clusters and hosts at one time.
type Fleet struct {
	Clusters []Cluster
	Hosts    []Host
	Claims   []apis.AgentMachine
}

// Cluster is a HostedCluster on the Agent platform.
type Cluster struct {
	Namespace, Name string
	// ControlPlane is the namespace of its AgentMachines.
	ControlPlane, AgentNamespace string
	Pools                        []hyperv1.NodePool
	// Private reports an agent namespace that a run made for its own clusters.
	Private bool
}

// Host is an Agent.
type Host struct {
	apis.Agent
	// MeantFor is the name of the cluster that its InfraEnv is named after, if there is one.
	MeantFor string
}

// ReadFleet reads a hub's snapshot.
func ReadFleet(hub *evidence.Snapshot) (f Fleet, err error) {
	hosted, hostedErr := evidence.List[hyperv1.HostedCluster](hub, evidence.HostedClusters)
	pools, poolsErr := evidence.List[hyperv1.NodePool](hub, evidence.NodePools)
	agents, agentsErr := evidence.List[apis.Agent](hub, apis.Agents)
	f.Claims, err = evidence.List[apis.AgentMachine](hub, apis.AgentMachines)
	f.Claims = slices.DeleteFunc(f.Claims, func(c apis.AgentMachine) bool { return c.Labels[liveness.Label] != "" })
	for _, h := range hosted {
		if platform := h.Spec.Platform.Agent; platform != nil {
			own := slices.DeleteFunc(slices.Clone(pools),
				func(p hyperv1.NodePool) bool { return p.Namespace != h.Namespace || p.Spec.ClusterName != h.Name })
			f.Clusters = append(f.Clusters, Cluster{
				Namespace: h.Namespace, Name: h.Name, Pools: own,
				ControlPlane: hypershift.ControlPlaneNamespace(&h), AgentNamespace: platform.AgentNamespace,
				Private: h.Labels[ledger.RunLabel] != "" && platform.AgentNamespace == h.Namespace,
			})
		}
	}
	for _, agent := range agents {
		f.Hosts = append(f.Hosts, Host{agent, f.meantFor(agent)})
	}
	slices.SortStableFunc(f.Hosts, func(a, b Host) int { return strings.Compare(a.Hostname(), b.Hostname()) })
	return f, errors.Join(hostedErr, poolsErr, agentsErr, err)
}

// meantFor finds the longest name of a cluster that stands as whole words in the name of the Agent's InfraEnv.
func (f Fleet) meantFor(agent apis.Agent) (name string) {
	for _, c := range f.Clusters {
		if c.AgentNamespace == agent.Namespace && len(c.Name) > len(name) &&
			strings.Contains("-"+agent.Labels[apis.InfraEnvLabel]+"-", "-"+c.Name+"-") {
			name = c.Name
		}
	}
	return name
}

// Cluster returns the one of that name, or the zero Cluster.
func (f Fleet) Cluster(name string) Cluster {
	if i := slices.IndexFunc(f.Clusters, func(c Cluster) bool { return c.Name == name }); i >= 0 {
		return f.Clusters[i]
	}
	return Cluster{}
}

// ClaimsOf returns a cluster's AgentMachines.
func (f Fleet) ClaimsOf(c Cluster) []apis.AgentMachine {
	return slices.DeleteFunc(slices.Clone(f.Claims),
		func(claim apis.AgentMachine) bool { return claim.Namespace != c.ControlPlane })
}

// Replicas is how many workers the cluster's pools ask for.
func (c Cluster) Replicas() (total int) {
	for _, pool := range c.Pools {
		total += int(ptr.Deref(pool.Spec.Replicas, 0))
	}
	return total
}

// Hostname is what people and Nodes call the host.
func (h Host) Hostname() string { return apis.Hostname(h.Agent) }

// State is assisted-service's.
func (h Host) State() apis.HostState { return h.Status.DebugInfo.State }

// TakenBy is the name of the cluster that the host is bound to, or empty.
func (h Host) TakenBy() string { return ptr.Deref(h.Spec.ClusterDeploymentName, apis.Reference{}).Name }

// Holds reports that a claim's status points at the host.
func (h Host) Holds(claim apis.AgentMachine) bool {
	return ptr.Deref(claim.Status.AgentRef, apis.Reference{}) == apis.Reference{Namespace: h.Namespace, Name: h.Name}
}

// Matches follows the provider: no selector allows every Agent.
func (h Host) Matches(selector *metav1.LabelSelector) bool {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	return selector == nil || err == nil && parsed.Matches(labels.Set(h.Labels))
}

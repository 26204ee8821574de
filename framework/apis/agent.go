package apis

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// The kinds of assisted-service and of the agent provider.
var (
	Agents              = evidence.NewKind("agent-install.openshift.io", "v1beta1", "Agent", "agents")
	AgentServiceConfigs = evidence.NewKind("agent-install.openshift.io", "v1beta1", "AgentServiceConfig",
		"agentserviceconfigs")
	AgentClusterInstalls = evidence.NewKind("extensions.hive.openshift.io", "v1beta1", "AgentClusterInstall",
		"agentclusterinstalls")
	AgentMachines = evidence.NewKind("capi-provider.agent-install.openshift.io", "v1beta1", "AgentMachine",
		"agentmachines")
	AgentClusters = evidence.NewKind("capi-provider.agent-install.openshift.io", "v1beta1", "AgentCluster",
		"agentclusters")
)

// The names that they agree on.
const (
	InfraEnvLabel = "infraenvs.agent-install.openshift.io"
	// ClaimLabel and ClaimNamespaceAnnotation name the AgentMachine that holds an Agent. No other may take one that has
	// the label.
	ClaimLabel               = "agentMachineRef"
	ClaimNamespaceAnnotation = "agentMachineRefNamespace"
	// AgentReserved is the condition in which an AgentMachine says whether it found an Agent.
	AgentReserved = "AgentReserved"
)

// HostState is where assisted-service has a host.
type HostState string

// The states that the suite tells apart.
const (
	DiscoveringUnbound HostState = "discovering-unbound"
	KnownUnbound       HostState = "known-unbound"
	Binding            HostState = "binding"
	Known              HostState = "known"
	Installing         HostState = "installing-in-progress"
	Joined             HostState = "added-to-existing-cluster"
	Unbinding          HostState = "unbinding"
	AwaitingReboot     HostState = "unbinding-pending-user-action"
)

// Removing reports the states that the console shows as "Removing from cluster".
func (s HostState) Removing() bool { return s == Unbinding || s == AwaitingReboot }

// Installs reports the states from the start of a host's install until it joins.
func (s HostState) Installs() bool { return strings.HasPrefix(string(s), "installing") }

// Unbound reports the states of a host that has booted discovery and belongs to no cluster.
func (s HostState) Unbound() bool { return strings.HasSuffix(string(s), "-unbound") }

// Reference names an object.
type Reference struct {
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// Agent is a host that has booted discovery.
type Agent = Object[AgentSpec, AgentStatus]

// AgentSpec binds the host to a cluster: the HostedCluster's name, in its control plane's namespace.
type AgentSpec struct {
	Approved              bool       `json:"approved"`
	Role                  string     `json:"role"`
	Hostname              string     `json:"hostname,omitempty"`
	ClusterDeploymentName *Reference `json:"clusterDeploymentName,omitempty"`
}

// AgentStatus has the state that the console shows.
type AgentStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
	DebugInfo  struct {
		State     HostState `json:"state,omitempty"`
		StateInfo string    `json:"stateInfo,omitempty"`
	} `json:"debugInfo,omitzero"`
	Progress struct {
		CurrentStage string `json:"currentStage,omitempty"`
	} `json:"progress,omitzero"`
	Inventory struct {
		Hostname string `json:"hostname,omitempty"`
	} `json:"inventory,omitzero"`
}

// The stages of an install that the suite tells apart.
const (
	WritingImage = "Writing image to disk"
	Rebooting    = "Rebooting"
)

// RebootsToJoin reports a host that is still installing, and whose installer has finished with its disk.
func (s AgentStatus) RebootsToJoin() bool {
	return s.DebugInfo.State.Installs() && s.Progress.CurrentStage == Rebooting
}

// Hostname is the name of an Agent's Node.
func Hostname(agent Agent) string {
	return cmp.Or(agent.Spec.Hostname, agent.Status.Inventory.Hostname, agent.Name)
}

// Claimable reports an Agent that a provider would take, selectors aside.
func Claimable(agent Agent) bool {
	_, claimed := agent.Labels[ClaimLabel]
	c := agent.Status.Conditions
	return !claimed && agent.Spec.Approved && c.True("Connected") && c.True("Validated") && c.False("Bound")
}

// AgentMachine is a pool's claim on one Agent.
type AgentMachine = Object[AgentMachineSpec, AgentMachineStatus]

// AgentMachineSpec without a selector accepts any Agent.
type AgentMachineSpec struct {
	AgentLabelSelector *metav1.LabelSelector `json:"agentLabelSelector,omitempty"`
	ProviderID         string                `json:"providerID,omitempty"`
}

// AgentMachineStatus stays Ready whatever becomes of the Agent.
type AgentMachineStatus struct {
	Ready      bool       `json:"ready,omitempty"`
	AgentRef   *Reference `json:"agentRef,omitempty"`
	Conditions Conditions `json:"conditions,omitempty"`
}

// AgentCluster is the provider's side of a hosted cluster.
type AgentCluster = Object[AgentClusterSpec, AgentClusterStatus]

// AgentClusterSpec says where the API server is.
type AgentClusterSpec struct {
	ControlPlaneEndpoint struct {
		Host string `json:"host"`
		Port int32  `json:"port"`
	} `json:"controlPlaneEndpoint"`
}

// AgentClusterStatus names what Agents are bound to.
type AgentClusterStatus struct {
	Ready             bool      `json:"ready,omitempty"`
	ClusterDeployment Reference `json:"clusterDeploymentReference,omitzero"`
}

// AgentServiceConfig turns assisted-service on.
type AgentServiceConfig = Object[AgentServiceConfigSpec, AgentServiceConfigStatus]

// AgentServiceConfigSpec lists discovery images. With none, the service uses those that it ships.
type AgentServiceConfigSpec struct {
	OSImages []struct {
		OpenshiftVersion string `json:"openshiftVersion"`
	} `json:"osImages,omitempty"`
}

// AgentServiceConfigStatus says whether the service runs.
type AgentServiceConfigStatus struct {
	Conditions Conditions `json:"conditions,omitempty"`
}

func init() {
	register[Agent](Agents)
	register[AgentMachine](AgentMachines)
	register[AgentCluster](AgentClusters)
	register[AgentServiceConfig](AgentServiceConfigs)
}

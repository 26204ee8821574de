// Package evidence holds what was seen on a cluster, for judges to read and for people to keep.
package evidence

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind names a type of object, and the folder that a must-gather keeps it in.
type Kind struct {
	schema.GroupVersionKind
	Plural string
}

// NewKind declares a kind.
func NewKind(group, version, kind, plural string) Kind {
	return Kind{schema.GroupVersionKind{Group: group, Version: version, Kind: kind}, plural}
}

// NewKinds declares kinds of one API version whose plurals are regular.
func NewKinds(apiVersion string, names ...string) (all []Kind) {
	for _, name := range names {
		kind := schema.FromAPIVersionAndKind(apiVersion, name)
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		all = append(all, Kind{kind, plural.Resource})
	}
	return all
}

// Resource is the kind as the API's paths name it.
func (k Kind) Resource() schema.GroupVersionResource { return k.GroupVersion().WithResource(k.Plural) }

func (k Kind) String() string { return k.Resource().GroupResource().String() }

// TimersFile marks a folder as the evidence of a run, and holds the timers that its judge went by.
const TimersFile = "run-timers.json"

// The kinds that judges read. Secrets are left out on purpose.
var (
	Nodes       = NewKind("", "v1", "Node", "nodes")
	Pods        = NewKind("", "v1", "Pod", "pods")
	Events      = NewKind("", "v1", "Event", "events")
	Namespaces  = NewKind("", "v1", "Namespace", "namespaces")
	Services    = NewKind("", "v1", "Service", "services")
	Deployments = NewKind("apps", "v1", "Deployment", "deployments")
	// APIServices name every API group that a cluster has. A must-gather lists them all.
	APIServices = NewKind("apiregistration.k8s.io", "v1", "APIService", "apiservices")

	ClusterVersions    = NewKind("config.openshift.io", "v1", "ClusterVersion", "clusterversions")
	ClusterOperators   = NewKind("config.openshift.io", "v1", "ClusterOperator", "clusteroperators")
	Infrastructures    = NewKind("config.openshift.io", "v1", "Infrastructure", "infrastructures")
	Networks           = NewKind("config.openshift.io", "v1", "Network", "networks")
	FeatureGates       = NewKind("config.openshift.io", "v1", "FeatureGate", "featuregates")
	APIServers         = NewKind("config.openshift.io", "v1", "APIServer", "apiservers")
	Routes             = NewKind("route.openshift.io", "v1", "Route", "routes")
	ServiceMonitors    = NewKind("monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors")
	IngressControllers = NewKind("operator.openshift.io", "v1", "IngressController", "ingresscontrollers")

	Machines           = NewKind("machine.openshift.io", "v1beta1", "Machine", "machines")
	MachineSets        = NewKind("machine.openshift.io", "v1beta1", "MachineSet", "machinesets")
	ClusterAutoscalers = NewKind("autoscaling.openshift.io", "v1", "ClusterAutoscaler", "clusterautoscalers")
	MachineAutoscalers = NewKind("autoscaling.openshift.io", "v1beta1", "MachineAutoscaler", "machineautoscalers")

	ClusterDeployments = NewKind("hive.openshift.io", "v1", "ClusterDeployment", "clusterdeployments")
	ClusterImageSets   = NewKind("hive.openshift.io", "v1", "ClusterImageSet", "clusterimagesets")
	MachinePools       = NewKind("hive.openshift.io", "v1", "MachinePool", "machinepools")

	HostedClusters      = NewKind("hypershift.openshift.io", "v1beta1", "HostedCluster", "hostedclusters")
	NodePools           = NewKind("hypershift.openshift.io", "v1beta1", "NodePool", "nodepools")
	HostedControlPlanes = NewKind("hypershift.openshift.io", "v1beta1", "HostedControlPlane", "hostedcontrolplanes")
	CAPIClusters        = NewKind("cluster.x-k8s.io", "v1beta1", "Cluster", "clusters")
	CAPIMachines        = NewKind("cluster.x-k8s.io", "v1beta1", "Machine", "machines")

	ControlPlaneComponents = NewKind("hypershift.openshift.io", "v1beta1", "ControlPlaneComponent",
		"controlplanecomponents")
	CAPIMachineDeployments = NewKind("cluster.x-k8s.io", "v1beta1", "MachineDeployment", "machinedeployments")
	CAPIMachineSets        = NewKind("cluster.x-k8s.io", "v1beta1", "MachineSet", "machinesets")
	AWSClusters            = NewKind("infrastructure.cluster.x-k8s.io", "v1beta2", "AWSCluster", "awsclusters")
)

// Package facts is the one table of what differs by release, with the sources. These are the lab's inputs:
// no stand-in branches on a release.
package facts

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// Stream is what holds for every build of a stream.
type Stream struct {
	Stream release.Stream
	// KubeMinor is the Kubernetes 1.x that it ships.
	KubeMinor int
	// MCE is the hub operator of the same time. Only 2.8 is from the support matrix; the others follow from the
	// cadence.
	MCE string
	// ACM is the one that includes that MCE.
	ACM string
	// WorkerLoad is what DaemonSets and static pods request on every worker, summed from node dumps and the
	// operators' manifests. From 4.20 it includes insights-runtime-extractor, at 30m and 500Mi.
	WorkerLoad kube.Resources
	// ControlPlaneComponents is set where a control plane describes itself in objects of that kind. HyperShift's
	// 4.18 and 4.19 branches keep them behind a feature gate.
	ControlPlaneComponents bool
	Ingress                Ingress
}

// Ingress is how a stream's ingress operator is built and configured.
type Ingress struct {
	// Commit is the one of cluster-ingress-operator that the rest was read in.
	Commit string
	// ApartOn lists the topologies on which its deployment.go gives routers anti-affinity.
	ApartOn []configv1.TopologyMode
	// Gates are the feature gates that it reads and that its openshift/api turns on by default.
	Gates []configv1.FeatureGateName
}

var (
	loadTo419   = kube.Resources{MilliCPU: 334, Memory: 2463 * mebibyte}
	loadFrom420 = kube.Resources{MilliCPU: 364, Memory: 2963 * mebibyte}
)

// ingress describes a commit. All that have been read keep routers apart on the same topologies.
func ingress(commit string, gates ...configv1.FeatureGateName) Ingress {
	return Ingress{commit, []configv1.TopologyMode{configv1.HighlyAvailableTopologyMode}, gates}
}

// Streams is ordered from old to new.
var Streams = []Stream{
	{
		release.Stream{Major: 4, Minor: 18},
		31,
		"2.8",
		"2.13",
		loadTo419,
		false,
		ingress("fa958db6a", "AzureWorkloadIdentity", "IngressControllerLBSubnetsAWS", "PrivateHostedZoneAWS",
			"SetEIPForNLBIngressController"),
	},
	{
		release.Stream{Major: 4, Minor: 19},
		32,
		"2.9",
		"2.14",
		loadTo419,
		false,
		ingress("a3c5d8daf", "AzureWorkloadIdentity", "IngressControllerLBSubnetsAWS", "PrivateHostedZoneAWS",
			"SetEIPForNLBIngressController", "GatewayAPI", "GatewayAPIController", "RouteExternalCertificate"),
	},
	{release.Stream{Major: 4, Minor: 20}, 33, "2.10", "2.15", loadFrom420, true, ingress("f86aaea41",
		"AzureWorkloadIdentity", "IngressControllerLBSubnetsAWS", "SetEIPForNLBIngressController",
		"GatewayAPI", "GatewayAPIController", "RouteExternalCertificate")},
	{release.Stream{Major: 4, Minor: 21}, 34, "2.11", "2.16", loadFrom420, true, ingress("3da316787",
		"AzureWorkloadIdentity", "GatewayAPI", "GatewayAPIController", "RouteExternalCertificate")},
	{release.Stream{Major: 4, Minor: 22}, 35, "2.17", "2.17", loadFrom420, true, ingress("0c0c64843",
		"AzureWorkloadIdentity")},
	{release.Stream{Major: 5, Minor: 0}, 36, "5.0", "5.0", loadFrom420, true, ingress("acca9642a",
		"AzureWorkloadIdentity", "GatewayAPIWithoutOLM", "IngressControllerDynamicConfigurationManager",
		"IngressControllerMultipleHAProxyVersions")},
}

// Of returns the facts of a version's stream, or of the newest for a version that has none.
func Of(v release.Version) Stream {
	if i := slices.IndexFunc(Streams, func(s Stream) bool { return s.Stream == v.Stream() }); i >= 0 {
		return Streams[i]
	}
	return Streams[len(Streams)-1]
}

// Hosted returns the streams that a hub with this MCE can host: up to its own.
func Hosted(mce release.Version) (streams []release.Stream) {
	for _, s := range Streams {
		if release.MustParseVersion(s.MCE).Stream().Compare(mce.Stream()) <= 0 {
			streams = append(streams, s.Stream)
		}
	}
	return streams
}

// StreamOfMCE is the stream of an MCE's time.
func StreamOfMCE(mce release.Version) (_ release.Stream, known bool) {
	for _, s := range Streams {
		if s.MCE == mce.Stream().String() {
			return s.Stream, true
		}
	}
	return release.Stream{}, false
}

package configoperator

import (
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// guestKinds are those that any branch reads or writes in its guest. It looks up most of them before any controller
// starts.
var guestKinds = component.Kinds{
	ClusterScoped: slices.Concat(
		evidence.NewKinds("config.openshift.io/v1", "APIServer", "Authentication", "Build", "ClusterOperator",
			"ClusterVersion", "DNS", "FeatureGate", "Image", "ImageDigestMirrorSet", "Infrastructure", "Ingress",
			"Network", "OperatorHub", "Project", "Proxy"),
		evidence.NewKinds("operator.openshift.io/v1", "CloudCredential", "ClusterCSIDriver", "CSISnapshotController",
			"Network", "Storage"),
		evidence.NewKinds("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy"),
		evidence.NewKinds("imageregistry.operator.openshift.io/v1", "Config"),
	),
	Namespaced: slices.Concat(
		evidence.NewKinds("operator.openshift.io/v1", "IngressController"),
		evidence.NewKinds("monitoring.coreos.com/v1", "PodMonitor", "PrometheusRule", "ServiceMonitor"),
		evidence.NewKinds("operators.coreos.com/v1alpha1", "CatalogSource"),
	),
}

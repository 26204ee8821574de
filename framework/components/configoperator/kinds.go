package configoperator

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// guestKinds are those that any branch reads or writes in its guest. It looks up most of them before any controller
// starts.
var guestKinds = component.Kinds{
	ClusterScoped: slices.Concat(
		kinds("config.openshift.io/v1", "APIServer", "Authentication", "Build", "ClusterOperator", "ClusterVersion",
			"DNS", "FeatureGate", "Image", "ImageDigestMirrorSet", "Infrastructure", "Ingress", "Network",
			"OperatorHub", "Project", "Proxy"),
		kinds("operator.openshift.io/v1", "CloudCredential", "ClusterCSIDriver", "CSISnapshotController", "Network",
			"Storage"),
		kinds("operator.openshift.io/v1alpha1", "ImageContentSourcePolicy"),
		kinds("imageregistry.operator.openshift.io/v1", "Config"),
	),
	Namespaced: slices.Concat(
		kinds("operator.openshift.io/v1", "IngressController"),
		kinds("monitoring.coreos.com/v1", "PodMonitor", "PrometheusRule", "ServiceMonitor"),
		kinds("operators.coreos.com/v1alpha1", "CatalogSource"),
	),
}

func kinds(apiVersion string, names ...string) (all []evidence.Kind) {
	for _, name := range names {
		kind := schema.FromAPIVersionAndKind(apiVersion, name)
		plural, _ := meta.UnsafeGuessKindToResource(kind)
		all = append(all, evidence.Kind{GroupVersionKind: kind, Plural: plural.Resource})
	}
	return all
}

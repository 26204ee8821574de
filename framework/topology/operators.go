package topology

import (
	"context"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// MCEVersion returns the hub's MCE version, or the zero version on a hub without MCE.
func MCEVersion(ctx context.Context, hub *kube.Cluster) (release.Version, error) {
	var engines apis.List[apis.MultiClusterEngine]
	if err := hub.List(ctx, &engines); err != nil && !meta.IsNoMatchError(err) {
		return release.Version{}, fmt.Errorf("reading the MCE version: %w", err)
	}
	if len(engines.Items) == 0 || engines.Items[0].Status.CurrentVersion == "" {
		return release.Version{}, nil
	}
	return release.ParseVersion(engines.Items[0].Status.CurrentVersion)
}

// HubOperators names the builds of the hub's operators that can be read. They follow the hub, not the payload.
func HubOperators(ctx context.Context, hub *kube.Cluster, mce release.Version) (operators []verdict.Component) {
	if !mce.IsZero() {
		operators = append(operators, verdict.Component{Name: "mce", Source: "hub", Version: mce.String()})
	}
	for _, key := range []client.ObjectKey{
		{Namespace: "hive", Name: "hive-controllers"}, {Namespace: "hypershift", Name: "operator"},
	} {
		var operator appsv1.Deployment
		if hub.Get(ctx, key, &operator) == nil {
			image, digest, _ := strings.Cut(operator.Spec.Template.Spec.Containers[0].Image, "@")
			operators = append(operators, verdict.Component{Name: key.Namespace, Source: image, Digest: digest})
		}
	}
	return operators
}

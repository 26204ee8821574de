package topology

import (
	"context"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// ReadInstalled asks a guest what it runs. The namespace is its owner's on the hub.
func ReadInstalled(ctx context.Context, guest *kube.Cluster, namespace string) (Installed, error) {
	var clusterVersion configv1.ClusterVersion
	if err := guest.Get(ctx, client.ObjectKey{Name: "version"}, &clusterVersion); err != nil {
		return Installed{}, fmt.Errorf("reading the %s's version: %w", guest.Name, err)
	}
	version, err := release.ParseVersion(clusterVersion.Status.Desired.Version)
	if err != nil {
		return Installed{}, fmt.Errorf("the %s's version: %w", guest.Name, err)
	}
	return Installed{Namespace: namespace, Version: version, Image: clusterVersion.Status.Desired.Image}, nil
}

package liveness

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Label marks an object that exists only for a probe.
const Label = "ocp-repro.io/probe"

// APIServer is answered by any read. It shows that the cluster, and this process, still run.
func APIServer(cluster *kube.Cluster) Probe {
	read := func(ctx context.Context) error {
		return cluster.Get(ctx, client.ObjectKey{Name: metav1.NamespaceDefault}, &corev1.Namespace{})
	}
	return Probe{
		Name: "the API server of the " + cluster.Name,
		Ask:  func(context.Context) (func(context.Context) error, error) { return read, nil },
	}
}

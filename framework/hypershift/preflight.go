package hypershift

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// Preflight requires what a new hosted cluster needs on any platform.
func Preflight(ctx context.Context, c *topology.Checklist) {
	c.Manages(ctx, "HyperShift, which MCE includes", evidence.HostedClusters, evidence.NodePools)
	c.NewCluster(ctx)
	requireSupport(ctx, c)
	var classes storagev1.StorageClassList
	if c.Succeeds("listing StorageClasses", c.Env.Hub.List(ctx, &classes)) {
		c.Require(slices.ContainsFunc(classes.Items, func(class storagev1.StorageClass) bool {
			return class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true"
		}), "the hub has no default StorageClass, which etcd's volume needs")
	}
}

func requireSupport(ctx context.Context, c *topology.Checklist) {
	const name = "supported-versions"
	published := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "hypershift", Name: name}}
	var supported struct {
		Versions []string `json:"versions"`
	}
	if c.Exists(ctx, published, "a running HyperShift operator writes it") &&
		c.Succeeds("reading "+name, json.Unmarshal([]byte(published.Data[name]), &supported)) {
		stream := c.Env.Release.Version.Stream().String()
		c.Require(slices.Contains(supported.Versions, stream), "the hub's HyperShift operator supports %s, not %s",
			strings.Join(supported.Versions, ", "), stream)
	}
}

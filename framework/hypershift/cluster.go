// Package hypershift makes hosted clusters, waits for them and reaches their guests. Each platform's topology is a
// package below it.
package hypershift

import (
	"context"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/manifests"
)

const sshKeyName = "ssh-key"

// Cluster is a HostedCluster and its NodePool.
type Cluster struct {
	Env    *topology.Env
	Hosted *hyperv1.HostedCluster
	Pool   *hyperv1.NodePool
	// GuestName is what evidence and messages call the guest. Guest is set by Connect.
	GuestName string
	Guest     *kube.Cluster
	// Reused marks a cluster that outlives the run.
	Reused bool

	installed topology.Installed
}

// Load prepares a cluster from a platform's manifests, in the run's namespace.
func Load(env *topology.Env, platform, name string) *Cluster {
	c := &Cluster{
		Env: env, GuestName: "guest",
		Hosted: manifests.Load[hyperv1.HostedCluster]("hypershift/"+platform+"/hostedcluster.yaml", env.Name),
		Pool:   manifests.Load[hyperv1.NodePool]("hypershift/"+platform+"/nodepool.yaml", env.Name),
	}
	c.Hosted.Name, c.Hosted.Spec.InfraID, c.Hosted.Spec.Release.Image = name, name, env.Image()
	c.Pool.Name, c.Pool.Spec.ClusterName, c.Pool.Spec.Release.Image = name, name, env.Image()
	if env.Config.SSHPublicKey != "" {
		c.Hosted.Spec.SSHKey.Name = sshKeyName
	}
	return c
}

// Support returns the namespace and the Secrets that the clusters of Load name.
func Support(env *topology.Env) ([]client.Object, error) {
	pullSecret, err := env.PullSecret()
	if err != nil {
		return nil, err
	}
	objects := []client.Object{env.Namespace(), pullSecret}
	key, err := env.SSHPublicKey()
	if env.Config.SSHPublicKey != "" {
		objects = append(objects,
			&corev1.Secret{ObjectMeta: env.Meta(sshKeyName), Data: map[string][]byte{"id_rsa.pub": []byte(key)}})
	}
	return objects, err
}

// ControlPlaneNamespace holds a HostedCluster's control plane and Machines.
func ControlPlaneNamespace(hosted *hyperv1.HostedCluster) string {
	return hosted.Namespace + "-" + strings.ReplaceAll(hosted.Name, ".", "-")
}

// Connect reaches the guest of a cluster whose status names its kubeconfig.
func (c *Cluster) Connect(ctx context.Context) error {
	guest, err := c.Env.Hub.Guest(ctx, c.GuestName, ledger.Guest{
		Owner:            kube.RefTo(c.Hosted),
		KubeconfigSecret: c.Hosted.Status.KubeConfig.Name,
		Disposable:       !c.Reused,
	})
	if err != nil {
		return err
	}
	if c.installed, err = topology.ReadInstalled(ctx, guest, c.Hosted.Namespace); err == nil {
		c.Guest = guest
	}
	return err
}

// Installed implements topology.Topology.
func (c *Cluster) Installed() topology.Installed { return c.installed }

// Guests implements topology.Topology.
func (c *Cluster) Guests() []*kube.Cluster {
	if c.Guest == nil {
		return nil
	}
	return []*kube.Cluster{c.Guest}
}

// HubQueries select what the hub holds of the cluster, with further kinds of its control plane's namespace.
func (c *Cluster) HubQueries(more ...evidence.Kind) []evidence.Query {
	return slices.Concat(evidence.In(c.Hosted.Namespace, evidence.HostedClusters, evidence.NodePools, evidence.Events),
		evidence.In(ControlPlaneNamespace(c.Hosted), append(more, evidence.HostedControlPlanes, evidence.CAPIMachines,
			evidence.Deployments, evidence.Pods, evidence.Events)...))
}

// Sites implements topology.Hosting.
func (c *Cluster) Sites() []topology.Site {
	owner := client.ObjectKeyFromObject(c.Hosted)
	return []topology.Site{{Guest: c.Guest, Owner: owner, ControlPlane: ControlPlaneNamespace(c.Hosted)}}
}

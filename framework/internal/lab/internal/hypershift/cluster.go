package hypershift

import (
	"context"
	"errors"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

// KubeconfigSecret is where the programs of a control plane find their guest.
const KubeconfigSecret = "admin-kubeconfig"

// Cluster is a HostedCluster during one pass.
type Cluster struct {
	*hyperv1.HostedCluster
	Pools []hyperv1.NodePool
	Fleet *guest.Fleet
	Hub   *plane.Plane
	// Guest is nil until StartGuest has succeeded.
	Guest *guest.Guest

	loop *plane.Loop
}

// ControlPlaneNamespace holds the cluster's control plane on the hub.
func (c *Cluster) ControlPlaneNamespace() string { return c.Namespace + "-" + c.Name }

// Meta names an object of the control plane.
func (c *Cluster) Meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: c.ControlPlaneNamespace(), Name: name}
}

// ControlPlane names the HostedControlPlane.
func (c *Cluster) ControlPlane() *hyperv1.HostedControlPlane {
	return &hyperv1.HostedControlPlane{ObjectMeta: c.Meta(c.Name)}
}

// SetCondition sets one of the HostedCluster's.
func (c *Cluster) SetCondition(
	ctx context.Context, kind hyperv1.ConditionType, holds bool, reason, message string,
) error {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	return c.Hub.ChangeStatus(ctx, c.HostedCluster, func() {
		meta.SetStatusCondition(&c.Status.Conditions, metav1.Condition{
			Type:               string(kind),
			Status:             status,
			Reason:             reason,
			Message:            message,
			ObservedGeneration: c.Generation,
		})
	})
}

// StartGuest returns nil once the guest is up and its kubeconfig is published. From then on its Nodes wake the
// operator.
func (c *Cluster) StartGuest(ctx context.Context, options guest.Options) (err error) {
	if c.Guest != nil && c.Status.KubeConfig != nil {
		return nil
	}
	install, loop := options.Install, c.loop
	options.Image, options.Hosted, options.Waiting = c.Spec.Release.Image, true, loop
	options.Install = func(ctx context.Context, g *guest.Guest) error {
		loop.Watch(g.Plane, evidence.Nodes)
		if g.Info.Add(launcher.StandIns("hypershift", "cluster-api", "kubelet")); install == nil {
			return nil
		}
		return install(ctx, g)
	}
	if c.Guest, err = c.Fleet.Launch(ctx, c.HostedCluster, options); errors.Is(err, plane.ErrPending) {
		return errors.Join(c.SetCondition(ctx, hyperv1.HostedClusterAvailable, false, hyperv1.WaitingForAvailableReason,
			"Waiting for Kube APIServer deployment to become available"), err)
	} else if err != nil {
		return c.failed(ctx, err)
	}
	data := map[string][]byte{"kubeconfig": c.Guest.AdminKubeconfig()}
	published := &corev1.Secret{
		Data: data,
		ObjectMeta: metav1.ObjectMeta{
			Namespace:       c.Namespace,
			Name:            c.Name + "-" + KubeconfigSecret,
			OwnerReferences: plane.OwnedBy(c.HostedCluster),
		},
	}
	if err := c.Hub.Ensure(ctx, published,
		&corev1.Secret{ObjectMeta: c.Meta(KubeconfigSecret), Data: data}); err != nil {
		return err
	}
	controlPlane := c.ControlPlane()
	if err := c.Hub.Apply(ctx, controlPlane, func() {
		controlPlane.Status.KubeConfig = &hyperv1.KubeconfigSecretRef{Name: KubeconfigSecret, Key: "kubeconfig"}
	}); err != nil {
		return err
	}
	return c.Hub.ChangeStatus(ctx, c.HostedCluster,
		func() { c.Status.KubeConfig = &corev1.LocalObjectReference{Name: published.Name} })
}

func (c *Cluster) failed(ctx context.Context, cause error) error {
	return errors.Join(c.SetCondition(ctx, hyperv1.HostedClusterAvailable, false, "ComponentsNotAvailable",
		cause.Error()), cause)
}

// MarkAvailable says that the control plane is up. Its version is complete once it has a worker for the guest's
// operators.
func (c *Cluster) MarkAvailable(ctx context.Context) error {
	err := c.SetCondition(ctx, hyperv1.HostedClusterAvailable, true, hyperv1.AsExpectedReason,
		"The hosted control plane is available")
	if err != nil {
		return err
	}
	update := configv1.UpdateHistory{
		State:       configv1.PartialUpdate,
		Version:     c.Guest.Version.String(),
		Image:       c.Spec.Release.Image,
		StartedTime: c.CreationTimestamp,
	}
	for _, pool := range c.Pools {
		if pool.Status.Replicas > 0 {
			update.State = configv1.CompletedUpdate
		}
	}
	return c.Hub.ReplaceStatus(ctx, c.HostedCluster, func() {
		if c.Status.Version == nil || c.Status.Version.History[0].State != configv1.CompletedUpdate {
			c.Status.Version = &hyperv1.ClusterVersionStatus{
				Desired: configv1.Release{Version: update.Version, Image: update.Image},
				History: []configv1.UpdateHistory{update},
			}
		}
	})
}

package hypershift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// startUp lists the conditions that explain a control plane that is not up, when they are False.
var startUp = []hyperv1.ConditionType{
	hyperv1.SupportedHostedCluster, hyperv1.ValidHostedClusterConfiguration, hyperv1.ValidReleaseImage,
	hyperv1.ReconciliationSucceeded, hyperv1.InfrastructureReady, hyperv1.EtcdAvailable, hyperv1.KubeAPIServerAvailable,
	hyperv1.HostedClusterAvailable,
}

// joining does the same for a pool that lacks workers.
var joining = []string{
	hyperv1.NodePoolValidReleaseImageConditionType, hyperv1.NodePoolValidPlatformImageType,
	hyperv1.NodePoolValidGeneratedPayloadConditionType, hyperv1.NodePoolReachedIgnitionEndpoint,
	hyperv1.NodePoolAllMachinesReadyConditionType, hyperv1.NodePoolAllNodesHealthyConditionType,
	hyperv1.NodePoolReadyConditionType,
}

// AwaitAvailable waits for the control plane, and reaches the guest.
func (c *Cluster) AwaitAvailable(ctx context.Context) error {
	return wait.For(wait.Closely(ctx), "the control plane of "+
		c.Hosted.Name, c.Env.Config.Timeouts.Install, func(ctx context.Context) error {
		if err := c.refresh(ctx, c.Hosted); err != nil {
			return err
		}
		if err := Unavailable(c.Hosted); err != nil {
			return err
		}
		return c.Connect(ctx)
	})
}

// Unavailable says why a cluster cannot be reached, or is nil.
func Unavailable(hosted *hyperv1.HostedCluster) error {
	conditions := hosted.Status.Conditions
	if meta.IsStatusConditionTrue(conditions, string(hyperv1.HostedClusterAvailable)) &&
		hosted.Status.KubeConfig != nil {
		return nil
	}
	var reasons []string
	for _, kind := range startUp {
		if c := meta.FindStatusCondition(conditions, string(kind)); c != nil && c.Status == metav1.ConditionFalse {
			reasons = append(reasons, kube.DescribeCondition(c.Type, c.Status, c.Reason, c.Message))
		}
	}
	if reasons == nil {
		return errors.New("the operator has reported no progress yet")
	}
	err := errors.New(strings.Join(reasons, "; "))
	// The others can be False for a while: a registry may be slow, and a Secret may not have been seen yet.
	if meta.IsStatusConditionFalse(conditions, string(hyperv1.SupportedHostedCluster)) {
		return wait.Stop(err)
	}
	return err
}

// AwaitWorkers waits for the pool's Nodes, and then for the guest's operators to finish installing on them.
func (c *Cluster) AwaitWorkers(ctx context.Context) error {
	return wait.For(wait.Closely(ctx), "the workers and operators of "+
		c.Hosted.Name, c.Env.Config.Timeouts.Install, func(ctx context.Context) error {
		if err := errors.Join(c.refresh(ctx, c.Pool), c.refresh(ctx, c.Hosted)); err != nil {
			return err
		}
		if wanted := ptr.Deref(c.Pool.Spec.Replicas, 0); c.Pool.Status.Replicas < wanted {
			text := fmt.Sprintf("%d of %d workers", c.Pool.Status.Replicas, wanted)
			for _, condition := range c.Pool.Status.Conditions {
				if condition.Status == corev1.ConditionFalse && slices.Contains(joining, condition.Type) {
					text += "; " +
						kube.DescribeCondition(condition.Type, condition.Status, condition.Reason, condition.Message)
				}
			}
			return errors.New(text)
		}
		v := c.Hosted.Status.Version
		if v != nil && len(v.History) > 0 && v.History[0].State == configv1.CompletedUpdate {
			return nil
		}
		p := meta.FindStatusCondition(c.Hosted.Status.Conditions, string(hyperv1.ClusterVersionProgressing))
		if p != nil {
			return errors.New(kube.DescribeCondition(p.Type, p.Status, p.Reason, p.Message))
		}
		return errors.New("the version is not complete")
	})
}

// refresh ends a wait whose object someone has deleted.
func (c *Cluster) refresh(ctx context.Context, object client.Object) error {
	err := c.Env.Hub.Refresh(ctx, object)
	if err == nil && object.GetDeletionTimestamp() != nil {
		return wait.Stop(fmt.Errorf("%s is being deleted", kube.RefTo(object)))
	} else if apierrors.IsNotFound(err) {
		return wait.Stop(err)
	}
	return err
}

package configoperator

import (
	"context"
	"crypto/rand"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

const (
	drainAsked = "machineconfiguration.openshift.io/desiredDrain"
	drainDone  = "machineconfiguration.openshift.io/lastAppliedDrain"
)

// uncordon asks the drainer to uncordon a Node that has never been ready. A probe through a HostedControlPlane would
// make the controller "resources" go over everything each time, and so hide every bug that is a missing retry.
func uncordon(ctx context.Context, site component.Site) (func(context.Context) error, error) {
	node, request := &corev1.Node{ObjectMeta: site.ProbeMeta()}, "uncordon-"+rand.Text()
	node.Namespace = ""
	unasked := node.DeepCopy()
	node.Annotations = map[string]string{drainAsked: request}
	err := site.Spoke.Patch(ctx, node, client.MergeFrom(unasked))
	if apierrors.IsNotFound(err) {
		err = site.Spoke.Create(ctx, node)
	}
	return func(ctx context.Context) error {
		err := site.Spoke.Get(ctx, client.ObjectKeyFromObject(node), node)
		// The lab and the spec may both be asking, so any request from now on will do.
		if err != nil || node.Annotations[drainDone] == node.Annotations[drainAsked] {
			return err
		}
		return fmt.Errorf("it has not uncordoned the Node %s", node.Name)
	}, err
}

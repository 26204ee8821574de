package router

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// history follows the routers with watches, because a poll would miss pods that come and go.
type history struct {
	pods        *evidence.Recorder[corev1.Pod]
	nodes       *evidence.Recorder[corev1.Node]
	deployments *evidence.Recorder[appsv1.Deployment]
	start       time.Time
}

// watchRouters records until ctx, the case's, ends.
func watchRouters(ctx context.Context, guest *kube.Cluster) (*history, error) {
	h := &history{start: time.Now()}
	var nodesErr, deploymentsErr, podsErr error
	h.nodes, nodesErr = evidence.Record[corev1.Node](ctx, guest.Dynamic, evidence.Query{Kind: evidence.Nodes})
	h.deployments, deploymentsErr = evidence.Record[appsv1.Deployment](ctx, guest.Dynamic,
		evidence.Query{Kind: evidence.Deployments, Namespace: apis.IngressNamespace})
	h.pods, podsErr = evidence.Record[corev1.Pod](ctx, guest.Dynamic, evidence.Query{
		Kind:      evidence.Pods,
		Namespace: apis.IngressNamespace,
		Labels:    apis.RouterLabel + "=" + apis.DefaultIngress,
	})
	return h, errors.Join(nodesErr, deploymentsErr, podsErr)
}

func (h *history) read(patience time.Duration, signs liveness.Signs) Observation {
	o := Observation{Start: h.start, Now: time.Now(), Patience: patience, Signs: signs}
	var nodesErr, deploymentsErr, podsErr error
	o.Pods, podsErr = h.pods.Changes()
	o.Nodes, nodesErr = h.nodes.Changes()
	o.Deployments, deploymentsErr = h.deployments.Changes()
	o.Gap = evidence.GapOf(nodesErr, deploymentsErr, podsErr)
	return o
}

// await watches until the outcome is plain or the time is up. Either way the judge decides.
func (h *history) await(
	ctx context.Context, timeout, patience time.Duration, signs func() liveness.Signs,
) (o Observation, err error) {
	err = wait.For(ctx, "the routers to loop or to stay", timeout+patience, func(context.Context) error {
		o = h.read(patience, signs())
		switch course := o.replay(); {
		case o.Gap != nil && o.Gap.Lost:
			return nil
		case o.Gap != nil:
			return o.Gap
		case course.looped() || course.quiet >= patience:
			return nil
		default:
			return fmt.Errorf("%s; %d evicted", describe(course.routers), len(course.victims))
		}
	})
	if wait.TimedOut(err) {
		err = nil
	}
	return o, err
}

package router

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/kubevirt"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

var deploymentKey = client.ObjectKey{Namespace: apis.IngressNamespace, Name: "router-" + apis.DefaultIngress}

// driver changes the guest, and proves that each change took effect.
type driver struct {
	cluster  *kubevirt.Cluster
	timeouts config.Timeouts
}

func (d driver) routers(ctx context.Context) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := d.cluster.Guest.List(ctx, &pods, client.InNamespace(apis.IngressNamespace),
		client.MatchingLabels{apis.RouterLabel: apis.DefaultIngress})
	return pods.Items, err
}

// refusals asks to evict each router, as a dry run, and lists the reasons why one may not be.
func (d driver) refusals(ctx context.Context) (reasons []string, _ error) {
	routers, err := d.routers(ctx)
	for _, router := range routers {
		dryRun := &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{DryRun: []string{metav1.DryRunAll}}}
		answer := d.cluster.Guest.SubResource("eviction").Create(ctx, &router, dryRun)
		if apierrors.IsTooManyRequests(answer) {
			reasons = append(reasons, router.Name+": "+answer.Error())
		} else {
			err = errors.Join(err, client.IgnoreNotFound(answer))
		}
	}
	return reasons, err
}

// scale sets the IngressController's count, and waits for its operator to pass that on.
func (d driver) scale(ctx context.Context, replicas int32) error {
	guest := d.cluster.Guest
	controller := &operatorv1.IngressController{
		ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressOperatorNamespace, Name: apis.DefaultIngress},
	}
	if err := guest.Patch(ctx, controller, func() { controller.Spec.Replicas = &replicas }); err != nil {
		return err
	}
	return wait.For(wait.Closely(ctx), fmt.Sprintf("the ingress operator to ask for %d routers",
		replicas), d.timeouts.Rollout, func(ctx context.Context) error {
		var deployment appsv1.Deployment
		if err := guest.Get(ctx, deploymentKey, &deployment); err != nil {
			return err
		}
		if asked := ptr.Deref(deployment.Spec.Replicas, 1); asked != replicas {
			return fmt.Errorf("it asks for %d", asked)
		}
		return nil
	})
}

// awaitLoneRouter returns the router, and the workers, once nothing else is starting or stopping.
func (d driver) awaitLoneRouter(ctx context.Context) (router corev1.Pod, workers []worker, err error) {
	err = wait.For(ctx, "one ready router and two usable workers", d.timeouts.Rollout, func(ctx context.Context) error {
		var nodes corev1.NodeList
		var pods corev1.PodList
		if err := errors.Join(d.cluster.Guest.List(ctx, &nodes), d.cluster.Guest.List(ctx, &pods)); err != nil {
			return err
		}
		if workers = readWorkers(nodes.Items, pods.Items); len(workers) < 2 {
			return fmt.Errorf("%d of %d nodes are Ready and schedulable", len(workers), len(nodes.Items))
		}
		if slices.ContainsFunc(pods.Items,
			func(p corev1.Pod) bool { return kube.IsDaemon(p) && p.Spec.NodeName == "" }) {
			return errors.New("a DaemonSet's pod has no node yet")
		}
		routers := slices.DeleteFunc(pods.Items, func(p corev1.Pod) bool { return !isRouter(p) })
		if len(routers) != 1 || !kube.PodReady(routers[0]) {
			return errors.New(describe(routers))
		}
		router = routers[0]
		return nil
	})
	return router, workers, err
}

// hasBallast reports that an earlier case has left its ballast.
func (d driver) hasBallast(ctx context.Context) (bool, error) {
	var ballast appsv1.DeploymentList
	err := d.cluster.Guest.List(ctx, &ballast, client.InNamespace(d.cluster.Env.Name))
	return slices.ContainsFunc(ballast.Items, func(b appsv1.Deployment) bool { return b.Status.ReadyReplicas > 0 }), err
}

func (d driver) addBallast(ctx context.Context) error {
	router, workers, err := d.awaitLoneRouter(ctx)
	if err != nil {
		return err
	}
	plan, err := planBallast(workers, router.Spec.NodeName, kube.Requests(router))
	if err != nil {
		return err
	}
	for i, hostname := range slices.Sorted(maps.Keys(plan.ballast)) {
		err := d.place(ctx, d.cluster.Ballast(fmt.Sprintf("ballast-%d", i), hostname, plan.ballast[hostname]))
		if err != nil {
			return err
		}
	}
	if router.Spec.NodeName == plan.home {
		return nil
	}
	// Its Deployment replaces the pod, so there is nothing to restore.
	if err := d.cluster.Guest.Delete(ctx, &router); err != nil {
		return err
	}
	if router, _, err = d.awaitLoneRouter(ctx); err == nil && router.Spec.NodeName != plan.home {
		return fmt.Errorf("the router went to %s, not to the emptier %s", router.Spec.NodeName, plan.home)
	}
	return err
}

func (d driver) place(ctx context.Context, ballast *appsv1.Deployment) error {
	if err := d.cluster.Guest.Create(ctx, ballast); err != nil {
		return err
	}
	ctx = wait.Closely(ctx)
	return wait.For(ctx, ballast.Name+" to run", d.timeouts.Rollout, func(ctx context.Context) error {
		if err := d.cluster.Guest.Refresh(ctx, ballast); err != nil || ballast.Status.ReadyReplicas > 0 {
			return err
		}
		return errors.New("its pod is not ready")
	})
}

// checkNothingSpreads refuses a reused cluster on which the routers would spread on any build.
func (d driver) checkNothingSpreads(ctx context.Context) error {
	var infra configv1.Infrastructure
	var nodes corev1.NodeList
	guest := d.cluster.Guest
	err := errors.Join(guest.Get(ctx, client.ObjectKey{Name: "cluster"}, &infra), guest.List(ctx, &nodes))
	if err != nil {
		return err
	}
	zones := sets.New[string]()
	for _, node := range nodes.Items {
		if kube.NodeUsable(node) {
			zones.Insert(node.Labels[corev1.LabelTopologyZone])
		}
	}
	const cannot = "this cluster cannot show the bug, because its routers spread on any build"
	if topology := infra.Status.InfrastructureTopology; topology != configv1.SingleReplicaTopologyMode {
		return fmt.Errorf("%s: it is %s, not SingleReplica", cannot, topology)
	} else if zones.Len() > 1 {
		return fmt.Errorf("%s: its workers are in the zones %q", cannot, sets.List(zones))
	}
	return nil
}

func (d driver) awaitHighAvailability(ctx context.Context) error {
	ctx = wait.Closely(ctx)
	return wait.For(ctx, "the guest to learn its topology", d.timeouts.Rollout, func(ctx context.Context) error {
		var infra configv1.Infrastructure
		if err := d.cluster.Guest.Get(ctx, client.ObjectKey{Name: "cluster"}, &infra); err != nil {
			return err
		}
		if topology := infra.Status.InfrastructureTopology; topology != configv1.HighlyAvailableTopologyMode {
			return fmt.Errorf("its Infrastructure says %s", topology)
		}
		return nil
	})
}

// allowRollout gives the routers time to spread, during which evictions do not count. If they do not, the judge says
// what they do instead.
func (d driver) allowRollout(ctx context.Context) error {
	err := wait.For(ctx, "the routers to spread", d.timeouts.Rollout, func(ctx context.Context) error {
		routers, err := d.routers(ctx)
		if err != nil || steady(routers) && spread(routers) {
			return err
		}
		return errors.New(describe(routers))
	})
	if !wait.TimedOut(err) {
		return err
	}
	var deployment appsv1.Deployment
	if err := d.cluster.Guest.Get(ctx, deploymentKey, &deployment); err != nil {
		return err
	}
	return checkKeptApart(deployment)
}

// checkKeptApart refuses a workaround that has not reached the routers. Their evictions change the Deployment so often
// that an operator on a busy machine can lose every update to a conflict.
func checkKeptApart(routers appsv1.Deployment) error {
	if affinity := routers.Spec.Template.Spec.Affinity; affinity == nil || affinity.PodAntiAffinity == nil {
		return errors.New("the ingress operator has not given the routers their anti-affinity")
	}
	return nil
}

package kubelet

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Clock is how fast every pod of a cluster lives.
type Clock struct {
	// Start and Stop are how long containers take to become ready and to exit.
	Start, Stop time.Duration
	// Backdate is how long ago a pod claims to have become Ready, which spares the waits that count from then.
	Backdate time.Duration
}

// Compressed is the lab's clock. Its backdating is just over the 30 s that OpenShift's operators wait for.
var Compressed = Clock{Start: 600 * time.Millisecond, Stop: 200 * time.Millisecond, Backdate: 32 * time.Second}

// Hurried is for pods that only stand-ins look after. A real operator needs the time between a Deployment's changes to
// get its own update in.
var Hurried = Clock{Start: 250 * time.Millisecond, Stop: 100 * time.Millisecond, Backdate: Compressed.Backdate}

type kubelets struct {
	cluster *plane.Plane
	clock   Clock
	// since is when each pod was first seen starting or stopping.
	since map[transition]time.Time
}

type transition struct {
	pod      types.UID
	stopping bool
}

// Run plays the kubelet of every Ready node until ctx ends.
func Run(ctx context.Context, p *plane.Plane, clock Clock) error {
	k := &kubelets{cluster: p, clock: clock}
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return p.Serve(ctx, "kubelets", k.pass, evidence.Pods, evidence.Nodes) })
	parts.Go(func() error { return renewLeases(ctx, p) })
	return parts.Wait()
}

func (k *kubelets) pass(ctx context.Context) error {
	var nodes corev1.NodeList
	var pods corev1.PodList
	if err := errors.Join(k.cluster.List(ctx, &pods), k.cluster.List(ctx, &nodes)); err != nil {
		return err
	}
	earlier := k.since
	k.since = map[transition]time.Time{}
	return plane.Each(ctx, pods.Items, func(ctx context.Context, pod *corev1.Pod) error {
		node := slices.IndexFunc(nodes.Items, func(n corev1.Node) bool { return n.Name == pod.Spec.NodeName })
		if node >= 0 && !kube.NodeReady(nodes.Items[node]) || pod.Spec.NodeName == "" {
			return nil
		}
		if node < 0 { // what the pod garbage collector does, without its minute of quarantine
			return client.IgnoreNotFound(k.cluster.Delete(ctx, pod, client.GracePeriodSeconds(0)))
		}
		step := transition{pod.UID, pod.DeletionTimestamp != nil}
		if !step.stopping && pod.Status.Phase != corev1.PodPending {
			return nil
		}
		k.since[step] = cmp.Or(earlier[step], time.Now())
		takes := k.clock.Start
		if step.stopping {
			takes = k.clock.Stop
		}
		if left := takes - time.Since(k.since[step]); left > 0 {
			return plane.PendingFor(left)
		} else if step.stopping {
			return client.IgnoreNotFound(k.cluster.Delete(ctx, pod, client.GracePeriodSeconds(0)))
		}
		return k.cluster.ChangeStatus(ctx, pod, func() { k.markRunning(pod) })
	})
}

func (k *kubelets) markRunning(pod *corev1.Pod) {
	ready := metav1.NewTime(time.Now().Add(-k.clock.Backdate))
	pod.Status.Phase, pod.Status.StartTime = corev1.PodRunning, &ready
	for _, condition := range []corev1.PodConditionType{
		corev1.PodInitialized, corev1.ContainersReady, corev1.PodReady,
	} {
		pod.Status.Conditions = slices.DeleteFunc(pod.Status.Conditions,
			func(c corev1.PodCondition) bool { return c.Type == condition })
		pod.Status.Conditions = append(pod.Status.Conditions,
			corev1.PodCondition{Type: condition, Status: corev1.ConditionTrue, LastTransitionTime: ready})
	}
	for _, c := range pod.Spec.Containers {
		pod.Status.ContainerStatuses = append(pod.Status.ContainerStatuses, corev1.ContainerStatus{
			Name:    c.Name,
			Image:   c.Image,
			Ready:   true,
			Started: new(true),
			State:   corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: ready}},
		})
	}
}

package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// attempt moves an entry towards being undone, in its cluster. It returns nil when nothing is left to do.
type attempt func(context.Context, *kube.Cluster, ledger.Entry) error

// step is an attempt on an object that still exists.
type step func(context.Context, *kube.Cluster, ledger.Entry, *unstructured.Unstructured) error

func ifThere(next step) attempt {
	return func(ctx context.Context, cluster *kube.Cluster, entry ledger.Entry) error {
		object, err := get(ctx, cluster, entry.Object)
		if err != nil {
			return client.IgnoreNotFound(err)
		}
		return next(ctx, cluster, entry, object)
	}
}

func (s *sweeper) until(ctx context.Context, goal string, entry ledger.Entry, next attempt) error {
	// The time is for the whole sweep, but an entry that comes after it has run out still gets a try.
	total := s.config.Timeouts.Teardown
	left := max(total-time.Since(s.began).Truncate(time.Second), total/10)
	if entry.Guest == (ledger.Guest{}) {
		ctx = wait.Closely(ctx)
	}
	return wait.For(ctx, goal, left, func(ctx context.Context) error {
		if entry.Guest == (ledger.Guest{}) {
			return next(ctx, s.hub, entry)
		}
		if _, err := get(ctx, s.hub, entry.Guest.Owner); err != nil {
			return client.IgnoreNotFound(err)
		}
		guest, err := s.hub.Guest(ctx, "guest", entry.Guest)
		if err != nil {
			return err
		}
		return next(ctx, guest, entry)
	})
}

func awaitWorkers(ctx context.Context, cluster *kube.Cluster, entry ledger.Entry) error {
	var machines machinev1.MachineList
	err := cluster.List(ctx, &machines, client.InNamespace(entry.Object.Namespace))
	for _, machine := range machines.Items {
		if machine.Spec.Labels[ledger.PoolLabel] == entry.Object.Name {
			return fmt.Errorf("there is still the Machine %s", machine.Name)
		}
	}
	return err
}

func get(ctx context.Context, cluster *kube.Cluster, ref ledger.Ref) (*unstructured.Unstructured, error) {
	object := &unstructured.Unstructured{}
	object.SetAPIVersion(ref.APIVersion)
	object.SetKind(ref.Kind)
	return object, cluster.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, object)
}

func remove(ctx context.Context, cluster *kube.Cluster, entry ledger.Entry, object *unstructured.Unstructured) error {
	if object.GetUID() != entry.UID && object.GetLabels()[ledger.RunLabel] != entry.Run {
		return nil // the name is another's: it was taken before the run's creation, or after its removal
	}
	if object.GetDeletionTimestamp() == nil {
		propagation := metav1.DeletePropagationBackground
		if entry.Object.Kind == "MachineSet" { // It has no finalizer that would wait for its instances.
			propagation = metav1.DeletePropagationForeground
		}
		err := cluster.Unrecorded.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())},
			client.PropagationPolicy(propagation))
		if err == nil {
			object, err = get(ctx, cluster, entry.Object)
		}
		if apierrors.IsNotFound(err) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return fmt.Errorf("still being deleted%s", holdUp(object))
}

// holdUp gives the finalizers and the newest condition, which is where controllers say why a deletion waits.
func holdUp(object *unstructured.Unstructured) (text string) {
	if finalizers := object.GetFinalizers(); len(finalizers) > 0 {
		text = ", held by " + strings.Join(finalizers, ", ")
	}
	var view struct {
		Status struct {
			Conditions []metav1.Condition `json:"conditions"`
		} `json:"status"`
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &view) != nil ||
		len(view.Status.Conditions) == 0 {
		return text
	}
	slices.Reverse(view.Status.Conditions)
	newest := slices.MaxFunc(view.Status.Conditions,
		func(a, b metav1.Condition) int { return a.LastTransitionTime.Compare(b.LastTransitionTime.Time) })
	return text + "; " + kube.DescribeCondition(newest.Type, newest.Status, newest.Reason, newest.Message)
}

func restore(ctx context.Context, cluster *kube.Cluster, entry ledger.Entry, object *unstructured.Unstructured) error {
	if object.GetUID() != entry.UID || object.GetAnnotations()[ledger.PatchAnnotation] != entry.Run {
		return nil // replaced since, or the patch never landed, or it is restored already
	}
	err := cluster.Unrecorded.Patch(ctx, object, client.RawPatch(types.MergePatchType, entry.Restore))
	if apierrors.IsInvalid(err) {
		return wait.Stop(err)
	}
	return err
}

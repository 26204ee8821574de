package component

import (
	"context"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
)

// WroteClusterOperator is a Ready that waits for the first conditions of the program's ClusterOperator.
func WroteClusterOperator(name string) func(context.Context, Site) error {
	return func(ctx context.Context, site Site) error {
		_, err := writtenOperator(ctx, site, name)
		return err
	}
}

// RestoresClusterOperator is the probe for a program whose only object is its ClusterOperator. It adds an entry to
// status.relatedObjects, which the program must take out again, and leaves the conditions and versions to the specs.
// The component needs evidence.ClusterOperators among its Kinds.
//
// Prefer RestoresStatus where the program has another object. This one keeps waking the loop that writes the
// ClusterOperator, so it hides a bug in which that loop is not woken, and ComesToRest gives no verdict beside it.
func RestoresClusterOperator(name string) Probe {
	return func(ctx context.Context, site Site) (func(context.Context) error, error) {
		liveness.CausesWrites(ctx, "the ClusterOperator "+name)
		operator, err := writtenOperator(ctx, site, name)
		if err != nil {
			return nil, err
		}
		entry := configv1.ObjectReference{
			Resource:  "configmaps",
			Namespace: site.Namespace,
			Name:      site.ProbeMeta().Name,
		}
		if !slices.Contains(operator.Status.RelatedObjects, entry) {
			// The lock keeps this from putting back a list that the program has changed meanwhile.
			patch := client.MergeFromWithOptions(operator.DeepCopy(), client.MergeFromWithOptimisticLock{})
			operator.Status.RelatedObjects = append(operator.Status.RelatedObjects, entry)
			err = site.Status().Patch(ctx, operator, patch)
		}
		return func(ctx context.Context) error {
			operator, err := writtenOperator(ctx, site, name)
			if err == nil && slices.Contains(operator.Status.RelatedObjects, entry) {
				return fmt.Errorf("it has not rewritten the relatedObjects of the ClusterOperator %s", name)
			}
			return err
		}, err
	}
}

func writtenOperator(ctx context.Context, site Site, name string) (*configv1.ClusterOperator, error) {
	operator := &configv1.ClusterOperator{}
	err := site.Get(ctx, client.ObjectKey{Name: name}, operator)
	if client.IgnoreNotFound(err) == nil && len(operator.Status.Conditions) == 0 {
		err = fmt.Errorf("it has not written the ClusterOperator %s", name)
	}
	return operator, err
}

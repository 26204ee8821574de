package kube

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// heartbeatAnnotation changes on a run's mirrors for as long as the run is going.
const heartbeatAnnotation = "ocp-repro.io/heartbeat"

// ExpiryAnnotation on a mirror says when what it lists may be removed.
const ExpiryAnnotation = "ocp-repro.io/expires"

// HeartbeatInterval is how often it changes.
const HeartbeatInterval = 2 * time.Second

func now() string { return time.Now().UTC().Format(time.RFC3339Nano) }

// Beat tells a cleanup that the run is going.
func (c *Cluster) Beat(ctx context.Context, run string) error {
	return c.setHeartbeat(ctx, run, strconv.Quote(now()))
}

// MarkEnded spares a cleanup the wait for a heartbeat.
func (c *Cluster) MarkEnded(ctx context.Context, run string) error {
	return c.setHeartbeat(ctx, run, "null")
}

func (c *Cluster) setHeartbeat(ctx context.Context, run, value string) error {
	mirrors, err := c.mirrors(ctx, client.MatchingLabels{ledger.RunLabel: run})
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %s}}}`, heartbeatAnnotation, value)
	for _, mirror := range mirrors {
		patchErr := c.Unrecorded.Patch(ctx, &mirror, client.RawPatch(types.MergePatchType, patch))
		err = errors.Join(err, client.IgnoreNotFound(patchErr))
	}
	return err
}

// Runs gives the id of each run that has a mirror on the hub, with its last heartbeat. That is empty for one that is
// known to have ended.
func (c *Cluster) Runs(ctx context.Context) (map[string]string, error) {
	mirrors, err := c.mirrors(ctx, client.HasLabels{ledger.RunLabel})
	runs := map[string]string{}
	for _, mirror := range mirrors {
		run := mirror.Labels[ledger.RunLabel]
		runs[run] = max(runs[run], mirror.Annotations[heartbeatAnnotation])
	}
	return runs, err
}

// Expired gives the ids of the runs whose every mirror has expired. One without a readable expiry never does.
func (c *Cluster) Expired(ctx context.Context) ([]string, error) {
	mirrors, err := c.mirrors(ctx, client.HasLabels{ledger.RunLabel})
	all, current := sets.New[string](), sets.New("") // A ledger takes the empty id for every run.
	for _, mirror := range mirrors {
		run := mirror.Labels[ledger.RunLabel]
		all.Insert(run)
		expires, err := time.Parse(time.RFC3339, mirror.Annotations[ExpiryAnnotation])
		if err != nil || time.Now().Before(expires) {
			current.Insert(run)
		}
	}
	return sets.List(all.Difference(current)), err
}

// LeaveReceipt lets a later cleanup tell a run that has gone from one that never was here. It is an Event, because
// the hub removes those by itself.
func (c *Cluster) LeaveReceipt(ctx context.Context, mirror ledger.Entry) error {
	return c.Unrecorded.Create(ctx, &corev1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: mirror.Object.Namespace, GenerateName: "ocp-repro.",
			Labels: map[string]string{ledger.RunLabel: mirror.Run},
		},
		InvolvedObject: corev1.ObjectReference{
			APIVersion: "v1", Kind: "ConfigMap", Namespace: mirror.Object.Namespace, Name: mirror.Object.Name,
		},
		Type: corev1.EventTypeNormal, Reason: "CleanedUp", Message: "All that this ledger listed is undone.",
		LastTimestamp: metav1.Now(),
	})
}

// HasReceipt reports whether a run was cleaned up within the time for which the hub keeps Events.
func (c *Cluster) HasReceipt(ctx context.Context, run string) (bool, error) {
	var events corev1.EventList
	err := c.List(ctx, &events,
		client.InNamespace(ledger.MirrorOf("").Namespace), client.MatchingLabels{ledger.RunLabel: run})
	return len(events.Items) > 0, err
}

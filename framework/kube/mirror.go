package kube

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// A mirror is a ConfigMap on the hub with one scope of the ledger, an entry under each key.
// It lets a cleanup that has only the run's id restore patches and destroy what lies outside the hub.
func mirrorOf(scope string) *corev1.ConfigMap {
	ref := ledger.MirrorOf(scope)
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
}

// OpenMirror starts copying the ledger to the hub. It comes before any other change.
func (c *Cluster) OpenMirror(ctx context.Context, expires time.Time) error {
	mirror := mirrorOf(c.ledger.Scope)
	// Were it entered in the ledger, this run's sweep would remove the only record of the earlier one.
	if err := c.Refresh(ctx, mirror); err == nil {
		return fmt.Errorf("an earlier run with this id is still on the hub: %s cleanup --run-id %s", self.Name,
			c.ledger.Run)
	} else if !apierrors.IsNotFound(err) {
		return fmt.Errorf("looking for %s: %w", RefTo(mirror), err)
	}
	mirror.Annotations = map[string]string{
		heartbeatAnnotation: now(), ExpiryAnnotation: expires.UTC().Format(time.RFC3339),
	}
	return c.Create(ctx, mirror)
}

// mirror copies an entry to the hub, if its scope has a mirror.
func (c *Cluster) mirror(entry ledger.Entry) error {
	data, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	after := mirrorOf(entry.Scope)
	after.Data = map[string]string{strconv.Itoa(entry.ID): string(data)}
	return client.IgnoreNotFound(write(context.Background(), func(ctx context.Context) error {
		return c.Unrecorded.Patch(ctx, after, client.MergeFrom(mirrorOf(entry.Scope)))
	}))
}

func (c *Cluster) mirrors(ctx context.Context, selector client.ListOption) ([]corev1.ConfigMap, error) {
	var all corev1.ConfigMapList
	if err := c.List(ctx, &all, client.InNamespace(ledger.MirrorOf("").Namespace), selector); err != nil {
		return nil, fmt.Errorf("looking for ledgers on the hub: %w", err)
	}
	return slices.DeleteFunc(all.Items, func(m corev1.ConfigMap) bool {
		_, isMirror := ledger.MirroredScope(m.Name)
		return !isMirror
	}), nil
}

// Mirrored returns a run's entries as the hub has them, oldest first.
func (c *Cluster) Mirrored(ctx context.Context, run string) (entries []ledger.Entry, err error) {
	mirrors, err := c.mirrors(ctx, client.MatchingLabels{ledger.RunLabel: run})
	if err != nil {
		return nil, err
	}
	for _, mirror := range mirrors {
		scope, _ := ledger.MirroredScope(mirror.Name)
		entries = append(entries,
			ledger.Entry{Run: run, Scope: scope, Hub: c.hubURL, Action: ledger.Create, Object: RefTo(&mirror)})
		for key, text := range mirror.Data {
			var entry ledger.Entry
			if err := json.Unmarshal([]byte(text), &entry); err != nil {
				return nil, fmt.Errorf("%s, key %s: %w", RefTo(&mirror), key, err)
			}
			// They were found on this hub, by whatever address the run knew it.
			entry.Run, entry.Scope, entry.Hub = run, scope, c.hubURL
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b ledger.Entry) int { return cmp.Compare(a.ID, b.ID) })
	return entries, nil
}

// Address is the hub's URL as the ledger gives it.
func (c *Cluster) Address() string { return c.hubURL }

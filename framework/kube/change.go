package kube

import (
	"context"
	"fmt"
	"time"

	"github.com/sethvargo/go-retry"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

const writeTimeout = time.Minute

// RefTo names an object whose type is in the scheme.
func RefTo(object client.Object) ledger.Ref {
	gvk, err := apiutil.GVKForObject(object, apis.Scheme)
	if err != nil {
		panic(err)
	}
	return ledger.Ref{APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Namespace: object.GetNamespace(), Name: object.GetName()}
}

func (c *Cluster) entry(action ledger.Action, object client.Object) ledger.Entry {
	return ledger.Entry{Hub: c.hubURL, Guest: c.guest, Action: action, Object: RefTo(object)}
}

// Intend writes objects to the ledger ahead of their creation. A sweep removes the newest entry first,
// so this sets an order of removal that differs from the order of creation.
func (c *Cluster) Intend(objects ...client.Object) error {
	for _, object := range objects {
		if err := c.ledger.Add(c.entry(ledger.Create, object)); err != nil {
			return fmt.Errorf("writing the ledger: %w", err)
		}
	}
	return nil
}

// Create writes each object to the ledger, labels it with the run's id and creates it.
func (c *Cluster) Create(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := c.Intend(object); err != nil {
			return err
		}
		if secret, ok := object.(*corev1.Secret); ok {
			for key, content := range secret.Data {
				redact.Learn(key, content)
			}
		}
		object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{ledger.RunLabel: c.ledger.Run}))
		if err := write(ctx, func(ctx context.Context) error { return c.Unrecorded.Create(ctx, object) }); err != nil {
			return fmt.Errorf("creating %s: %w", RefTo(object), err)
		}
		created := c.entry(ledger.Create, object)
		created.UID = object.GetUID()
		if err := c.ledger.Confirm(created); err != nil {
			return fmt.Errorf("writing the ledger: %w", err)
		}
	}
	return nil
}

// write lets a request that has begun finish: cut short, it could land after the sweep has looked.
func write(ctx context.Context, request func(context.Context) error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	return request(ctx)
}

// Patch reads object, calls change and saves the difference, again if someone else wrote in between.
// A change to something that will outlive the run goes to the ledger first, with the patch that undoes it.
func (c *Cluster) Patch(ctx context.Context, object client.Object, change func()) error {
	backoff := retry.WithMaxRetries(10, retry.WithCappedDuration(time.Second, retry.NewExponential(20*time.Millisecond)))
	err := retry.Do(ctx, backoff, func(ctx context.Context) error {
		err := c.patchOnce(ctx, object, change)
		if apierrors.IsConflict(err) {
			return retry.RetryableError(err)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("patching %s: %w", RefTo(object), err)
	}
	return nil
}

func (c *Cluster) patchOnce(ctx context.Context, object client.Object, change func()) error {
	if err := c.Refresh(ctx, object); err != nil {
		return err
	}
	before := object.DeepCopyObject().(client.Object)
	change()
	if c.guest.Disposable || before.GetLabels()[ledger.RunLabel] == c.ledger.Run {
		return c.save(ctx, before, object)
	}
	if other := before.GetAnnotations()[ledger.PatchAnnotation]; other != "" && other != c.ledger.Run {
		return fmt.Errorf("run %s has changed it and not restored it: let that run end, or clean it up", other)
	}
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{ledger.PatchAnnotation: c.ledger.Run}))
	entry := c.entry(ledger.Patch, object)
	entry.UID = before.GetUID()
	var err error
	if entry.Restore, err = client.MergeFrom(object).Data(before); err != nil {
		return err
	}
	if err := c.ledger.Add(entry); err != nil {
		return fmt.Errorf("writing the ledger: %w", err)
	}
	return c.save(ctx, before, object)
}

func (c *Cluster) save(ctx context.Context, before, after client.Object) error {
	return write(ctx, func(ctx context.Context) error {
		return c.Unrecorded.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})
}

// Delete removes an object that this run created, and refuses any other.
func (c *Cluster) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	if err := c.Refresh(ctx, object); err != nil {
		return client.IgnoreNotFound(err)
	}
	if object.GetLabels()[ledger.RunLabel] != c.ledger.Run {
		return fmt.Errorf("%s was not created by this run", RefTo(object))
	}
	return client.IgnoreNotFound(c.Unrecorded.Delete(ctx, object, append(options, client.Preconditions{UID: new(object.GetUID())})...))
}

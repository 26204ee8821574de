package kube

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	"github.com/sethvargo/go-retry"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

const writeTimeout = time.Minute

// RefTo names an object whose type is in the scheme.
func RefTo(object client.Object) ledger.Ref {
	gvk, err := apiutil.GVKForObject(object, apis.Scheme)
	if err != nil {
		panic(err)
	}
	return ledger.Ref{
		APIVersion: gvk.GroupVersion().String(),
		Kind:       gvk.Kind,
		Namespace:  object.GetNamespace(),
		Name:       object.GetName(),
	}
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

// CreateAll creates objects in order.
func (c *Cluster) CreateAll(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := c.Create(ctx, object); err != nil {
			return err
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
// For a patch of your own, use Client.Patch.
func (c *Cluster) Patch(ctx context.Context, object client.Object, change func()) error {
	backoff := retry.WithMaxRetries(10,
		retry.WithCappedDuration(time.Second, retry.NewExponential(20*time.Millisecond)))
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
	if ours, err := c.owns(ctx, before); err != nil {
		return err
	} else if ours {
		return c.save(ctx, before, object)
	}
	return c.borrow(ctx, before, object)
}

// borrow changes an object that will outlive the run. The patch that undoes it goes to the ledger first.
func (c *Cluster) borrow(ctx context.Context, before, after client.Object) (err error) {
	if other := before.GetAnnotations()[ledger.PatchAnnotation]; other != "" && other != c.ledger.Run {
		return fmt.Errorf("run %s has changed it and not restored it: let that run end, or clean it up", other)
	}
	if !reflect.DeepEqual(SecretData(before), SecretData(after)) {
		return errors.New("undoing this would take the Secret's data, and the ledger is published")
	}
	after.SetAnnotations(labels.Merge(after.GetAnnotations(), labels.Set{ledger.PatchAnnotation: c.ledger.Run}))
	entry := c.entry(ledger.Patch, after)
	entry.UID = before.GetUID()
	if entry.Restore, err = client.MergeFrom(after).Data(before); err != nil {
		return err
	}
	if err := c.ledger.Add(entry); err != nil {
		return fmt.Errorf("writing the ledger: %w", err)
	}
	return c.save(ctx, before, after)
}

func (c *Cluster) save(ctx context.Context, before, after client.Object) error {
	return write(ctx, func(ctx context.Context) error {
		return c.Unrecorded.Patch(ctx, after, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	})
}

// IntendWorkers writes to the ledger that a pool is about to add Machines, so that the sweep waits for them to go.
func (c *Cluster) IntendWorkers(pool string) error {
	return c.ledger.Add(c.entry(ledger.Workers,
		&machinev1.Machine{ObjectMeta: metav1.ObjectMeta{Namespace: apis.MachineAPINamespace, Name: pool}}))
}

package kube

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// recorded is a client whose every write is to the run's own objects, or can be undone from the ledger.
func (c *Cluster) recorded() client.Client {
	type (
		api = client.WithWatch
		obj = client.Object
	)
	return interceptor.NewClient(withoutWatch{c.Unrecorded}, interceptor.Funcs{
		Create: func(ctx context.Context, _ api, o obj, options ...client.CreateOption) error {
			return c.create(ctx, o, options)
		},
		Update: func(ctx context.Context, api api, o obj, options ...client.UpdateOption) error {
			return c.change(ctx, o, (&client.UpdateOptions{}).ApplyOptions(options).DryRun, func(
				api client.Client,
			) error {
				return api.Update(ctx, o, options...)
			})
		},
		Patch: func(ctx context.Context, api api, o obj, patch client.Patch, options ...client.PatchOption) error {
			return c.change(ctx, o, (&client.PatchOptions{}).ApplyOptions(options).DryRun, func(
				api client.Client,
			) error {
				return api.Patch(ctx, o, patch, options...)
			})
		},
		Delete: func(ctx context.Context, api api, o obj, options ...client.DeleteOption) error {
			return c.ifOwn(ctx, o, true, func() error { return api.Delete(ctx, o, options...) })
		},
		DeleteAllOf: func(ctx context.Context, api api, o obj, options ...client.DeleteAllOfOption) error {
			scope := o.DeepCopyObject().(obj)
			scope.SetNamespace((&client.DeleteAllOfOptions{}).ApplyOptions(options).Namespace)
			return c.ifOwnNamespace(ctx, scope, func() error { return api.DeleteAllOf(ctx, o, options...) })
		},
		Apply: func(ctx context.Context, api api, o runtime.ApplyConfiguration, options ...client.ApplyOption) error {
			return c.ifOwnNamespace(ctx, objectOf(o), func() error { return api.Apply(ctx, o, options...) })
		},
		SubResourceApply: func(
			ctx context.Context, api client.Client, part string, o runtime.ApplyConfiguration,
			options ...client.SubResourceApplyOption,
		) error {
			send := func() error { return api.SubResource(part).Apply(ctx, o, options...) }
			return c.ifOwnNamespace(ctx, objectOf(o), send)
		},
		SubResourceCreate: func(
			ctx context.Context, api client.Client, part string, o, body obj, options ...client.SubResourceCreateOption,
		) error {
			return c.ifOwn(ctx, o, part == "eviction",
				func() error { return api.SubResource(part).Create(ctx, o, body, options...) })
		},
		SubResourceUpdate: func(
			ctx context.Context, api client.Client, part string, o obj, options ...client.SubResourceUpdateOption,
		) error {
			return c.ifOwn(ctx, o, false, func() error { return api.SubResource(part).Update(ctx, o, options...) })
		},
		SubResourcePatch: func(
			ctx context.Context, api client.Client, part string, o obj, patch client.Patch,
			options ...client.SubResourcePatchOption,
		) error {
			return c.ifOwn(ctx, o, false,
				func() error { return api.SubResource(part).Patch(ctx, o, patch, options...) })
		},
	})
}

// withoutWatch is what the interceptor asks for. Watches go through evidence.Record.
type withoutWatch struct{ client.Client }

func (withoutWatch) Watch(context.Context, client.ObjectList, ...client.ListOption) (watch.Interface, error) {
	return nil, errors.ErrUnsupported
}

func objectOf(configuration runtime.ApplyConfiguration) client.Object {
	object := &metav1.PartialObjectMetadata{}
	data, _ := json.Marshal(configuration)
	_ = json.Unmarshal(data, object) // What lacks a kind is refused next.
	return object
}

// create writes the object to the ledger, labels it with the run's id and creates it.
func (c *Cluster) create(ctx context.Context, object client.Object, options []client.CreateOption) error {
	if (&client.CreateOptions{}).ApplyOptions(options).DryRun != nil {
		return c.Unrecorded.Create(ctx, object, options...)
	}
	if object.GetName() == "" { // The ledger needs the name before the server would choose it.
		object.SetName(object.GetGenerateName() + rand.String(5))
	}
	if err := c.Intend(object); err != nil {
		return err
	}
	for key, content := range SecretData(object) {
		redact.Learn(key, content)
	}
	created := c.entry(ledger.Create, object)
	object.SetLabels(labels.Merge(object.GetLabels(), labels.Set{ledger.RunLabel: c.ledger.Run}))
	err := write(ctx, func(ctx context.Context) error { return c.Unrecorded.Create(ctx, object, options...) })
	if err != nil {
		return fmt.Errorf("creating %s: %w", created.Object, err)
	}
	created.UID = object.GetUID()
	if err := c.ledger.Confirm(created); err != nil {
		return fmt.Errorf("writing the ledger: %w", err)
	}
	return nil
}

// change sends a request for one of the run's objects. For any other, a dry run shows what it would change.
func (c *Cluster) change(
	ctx context.Context, object client.Object, dryRun []string, send func(client.Client) error,
) error {
	before := object.DeepCopyObject().(client.Object)
	if err := c.Refresh(ctx, before); err != nil {
		return err
	}
	if ours, err := c.owns(ctx, before); err != nil {
		return err
	} else if ours || dryRun != nil {
		return send(c.Unrecorded)
	}
	if err := send(client.NewDryRunClient(c.Unrecorded)); err != nil {
		return err
	}
	object.SetManagedFields(before.GetManagedFields())
	object.SetGeneration(before.GetGeneration())
	return c.borrow(ctx, before, object)
}

// owns reports an object that goes with the run.
func (c *Cluster) owns(ctx context.Context, object client.Object) (bool, error) {
	if c.guest.Disposable || object.GetLabels()[ledger.RunLabel] == c.ledger.Run {
		return true, nil
	}
	if object.GetNamespace() == "" {
		return false, nil
	}
	var namespace corev1.Namespace
	err := c.Unrecorded.Get(ctx, client.ObjectKey{Name: object.GetNamespace()}, &namespace)
	return err == nil && namespace.Labels[ledger.RunLabel] == c.ledger.Run, client.IgnoreNotFound(err)
}

// ifOwn guards a request that cannot be undone. A removal may also take what a controller made, and will make again.
func (c *Cluster) ifOwn(ctx context.Context, object client.Object, removal bool, send func() error) error {
	stored := object.DeepCopyObject().(client.Object)
	if err := c.Refresh(ctx, stored); err != nil {
		return err
	}
	if ours, err := c.owns(ctx, stored); err != nil {
		return err
	} else if !ours && (!removal || metav1.GetControllerOf(stored) == nil) {
		return fmt.Errorf("%s was not created by this run, which could not undo this", RefTo(stored))
	}
	return send()
}

// ifOwnNamespace goes by the kind too: the client drops the namespace of one that has none.
func (c *Cluster) ifOwnNamespace(ctx context.Context, scope client.Object, send func() error) error {
	namespaced, err := c.Unrecorded.IsObjectNamespaced(scope)
	if err != nil {
		return err
	}
	inside := &metav1.PartialObjectMetadata{}
	if namespaced {
		inside.Namespace = scope.GetNamespace()
	}
	if ours, err := c.owns(ctx, inside); err != nil {
		return err
	} else if !ours {
		return fmt.Errorf("%s is in no namespace that this run created, which could not undo this", RefTo(scope))
	}
	return send()
}

package plane

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Ensure creates the objects that do not exist yet.
func (p *Plane) Ensure(ctx context.Context, objects ...client.Object) error {
	for _, object := range objects {
		if err := p.Create(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}

// Apply creates object or brings it up to date, with what change sets, status included.
func (p *Plane) Apply(ctx context.Context, object client.Object, change func()) error {
	err := p.Get(ctx, client.ObjectKeyFromObject(object), object)
	if apierrors.IsNotFound(err) {
		change()
		err = p.Create(ctx, object)
	}
	if err != nil {
		return err
	}
	_, err = controllerutil.CreateOrPatch(ctx, p.Client, object, func() error { change(); return nil })
	return err
}

// Change saves what change does to an object that was just read, unless someone else has written it since.
func (p *Plane) Change(ctx context.Context, object client.Object, change func()) error {
	return save(object, change, func(patch client.Patch) error { return p.Patch(ctx, object, patch) })
}

// ChangeStatus is Change for the status.
func (p *Plane) ChangeStatus(ctx context.Context, object client.Object, change func()) error {
	return save(object, change, func(patch client.Patch) error { return p.Status().Patch(ctx, object, patch) })
}

// ReplaceStatus is ChangeStatus for a status with required fields that are null, which a patch would drop.
// The object's type must have all of its fields.
func (p *Plane) ReplaceStatus(ctx context.Context, object client.Object, change func()) error {
	return save(object, change, func(client.Patch) error { return p.Status().Update(ctx, object) })
}

func save(object client.Object, change func(), send func(client.Patch) error) error {
	before := object.DeepCopyObject().(client.Object)
	if change(); equality.Semantic.DeepEqual(before, object) {
		return nil
	}
	return client.IgnoreNotFound(send(client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})))
}

// AddFinalizer puts a finalizer on object.
func (p *Plane) AddFinalizer(ctx context.Context, object client.Object, finalizer string) error {
	return p.Change(ctx, object, func() { controllerutil.AddFinalizer(object, finalizer) })
}

// RemoveFinalizer takes a finalizer off object.
func (p *Plane) RemoveFinalizer(ctx context.Context, object client.Object, finalizer string) error {
	return p.Change(ctx, object, func() { controllerutil.RemoveFinalizer(object, finalizer) })
}

// Remove deletes an object unless it is gone or going.
func (p *Plane) Remove(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	return client.IgnoreNotFound(p.Delete(ctx, object, options...))
}

// OwnedBy makes owner the controller of an object.
func OwnedBy(owner client.Object) []metav1.OwnerReference {
	ref := kube.RefTo(owner)
	return []metav1.OwnerReference{
		*metav1.NewControllerRef(owner, schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind)),
	}
}

package controlplane

import (
	"context"
	"fmt"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

// restoresFinalizer takes it off a control plane of another release, for which the operator does nothing else. A probe
// through "demo" would make it go over some hundred objects each time.
func restoresFinalizer(ctx context.Context, site component.Site) (func(context.Context) error, error) {
	probe := &hyperv1.HostedControlPlane{ObjectMeta: site.ProbeMeta()}
	err := site.Patch(ctx, probe, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`)))
	if apierrors.IsNotFound(err) {
		err = createProbe(ctx, site)
	}
	return func(ctx context.Context) error {
		if err := site.Get(ctx, client.ObjectKeyFromObject(probe), probe); err != nil || len(probe.Finalizers) > 0 {
			return err
		}
		return fmt.Errorf("it has not put its finalizer on the HostedControlPlane %s", probe.Name)
	}, err
}

// createProbe copies "demo", since that fits the branch's CRD.
func createProbe(ctx context.Context, site component.Site) error {
	demo, meta := &unstructured.Unstructured{}, site.ProbeMeta()
	demo.SetGroupVersionKind(hyperv1.GroupVersion.WithKind("HostedControlPlane"))
	if err := site.Get(ctx, client.ObjectKey{Namespace: site.Namespace, Name: "demo"}, demo); err != nil {
		return err
	}
	delete(demo.Object, "metadata")
	demo.SetNamespace(meta.Namespace)
	demo.SetName(meta.Name)
	demo.SetLabels(meta.Labels)
	if err := unstructured.SetNestedField(demo.Object, "another-release", "spec", "releaseImage"); err != nil {
		return err
	}
	return site.Create(ctx, demo)
}

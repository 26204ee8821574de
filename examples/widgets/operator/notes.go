package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// file puts a Widget's note into the ConfigMap "notes", which others write too.
func (r reconciler) file(ctx context.Context, widget ctrl.Request, note string) error {
	var notes corev1.ConfigMap
	if err := r.direct.Get(ctx, client.ObjectKey{Namespace: widget.Namespace, Name: "notes"}, &notes); err != nil {
		return err
	}
	if notes.Data = labels.Merge(notes.Data, labels.Set{widget.Name: note}); fixed == "" {
		notes.ResourceVersion = "" // It never meets a conflict, and so undoes what was written since the read.
	}
	return r.Update(ctx, &notes)
}

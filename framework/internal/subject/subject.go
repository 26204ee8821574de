// Package subject is what a judge and the things that it looks at tell each other, beside the value itself.
package subject

import (
	"context"
	"slices"
	"sync"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

type namesKey struct{}

// Naming returns a context in which subjects add to names what they read.
func Naming(ctx context.Context, names *[]string) context.Context {
	return context.WithValue(ctx, namesKey{}, names)
}

// Name says what is being read, so that a finding can name even an object that is gone.
func Name(ctx context.Context, name string) {
	if names, asked := ctx.Value(namesKey{}).(*[]string); asked && !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

// schemas has those of the custom kinds that have been read. A process runs one job, and so has one hub.
var schemas sync.Map

// SetSchema takes nil for a kind that has none.
func SetSchema(kind schema.GroupVersionKind, of *apiextensionsv1.JSONSchemaProps) {
	schemas.Store(kind, of)
}

// Schema is nil for a kind that has none, or is not known.
func Schema(kind schema.GroupVersionKind) (_ *apiextensionsv1.JSONSchemaProps, known bool) {
	stored, known := schemas.Load(kind)
	of, _ := stored.(*apiextensionsv1.JSONSchemaProps)
	return of, known
}

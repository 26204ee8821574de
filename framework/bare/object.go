package bare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"reflect"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Object is one that may or may not exist. Give its Get to Eventually, or to a judge.
type Object struct {
	cluster    *Cluster
	kind, name string
}

// Object names one by its kind, and by NAME or NAMESPACE/NAME.
func (c *Cluster) Object(kind, name string) Object { return Object{c, kind, name} }

func (o Object) blank() (*unstructured.Unstructured, error) {
	mapping, err := o.cluster.find(o.kind)
	if err != nil {
		return nil, wait.Stop(err)
	}
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(mapping.GroupVersionKind)
	namespace, name := path.Split(o.name)
	if object.SetName(name); mapping.Scope.Name() == meta.RESTScopeNameNamespace {
		object.SetNamespace(cmp.Or(strings.TrimSuffix(namespace, "/"), o.cluster.Namespace))
	}
	return object, nil
}

// Get returns the object in its Go type, or unstructured if no type has all its fields, or nil if it does not exist.
func (o Object) Get(ctx context.Context) (client.Object, error) {
	subject.Name(ctx, o.kind+" "+o.name)
	object, err := o.blank()
	if err == nil {
		err = o.cluster.Get(ctx, client.ObjectKeyFromObject(object), object)
	}
	if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return o.cluster.typed(ctx, object)
}

// Message returns a function that reads that of a condition. It is empty if there is no such condition.
func (o Object) Message(condition string) func(context.Context) (string, error) {
	return func(ctx context.Context) (string, error) {
		object, err := o.Get(ctx)
		if err != nil {
			return "", err
		}
		subject.Name(ctx, "the message of "+condition)
		found, err := match.ConditionOf(object, condition)
		return found.Message, err
	}
}

// typed also tells the matchers the schema of an object that has no Go type, against which they check a path.
func (c *Cluster) typed(ctx context.Context, object *unstructured.Unstructured) (client.Object, error) {
	kind, converted := object.GroupVersionKind(), withGoType(object)
	if _, known := subject.Schema(kind); known || converted != object {
		return converted, nil
	}
	mapping, err := c.mapping(kind)
	if err != nil {
		return nil, err
	}
	definition, err := apiextensionsclient.NewForConfigOrDie(c.cluster.Config).CustomResourceDefinitions().
		Get(ctx, mapping.Resource.GroupResource().String(), metav1.GetOptions{})
	if client.IgnoreNotFound(err) != nil {
		return nil, err
	}
	// A kind of Kubernetes' own has no definition.
	validation, _ := apihelpers.GetSchemaForVersion(definition, kind.Version)
	subject.SetSchema(kind, ptr.Deref(validation, apiextensionsv1.CustomResourceValidation{}).OpenAPIV3Schema)
	return object, nil
}

// withGoType passes over the types of the package apis, which have only some of their fields.
func withGoType(object *unstructured.Unstructured) client.Object {
	known, has := apis.Scheme.AllKnownTypes()[object.GroupVersionKind()]
	if !has || known.PkgPath() == reflect.TypeFor[apis.Reference]().PkgPath() {
		return object
	}
	into := reflect.New(known).Interface().(client.Object)
	// A field that is newer than the type may be the very fix.
	if runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, into, true) != nil {
		return object
	}
	return into
}

// Patch applies a merge patch, written as YAML.
func (o Object) Patch(ctx context.Context, patch string) error {
	return o.patch(patch, func(object client.Object, p client.Patch) error { return o.cluster.Patch(ctx, object, p) })
}

// PatchStatus applies one to the status, as a neighbour would: {status: {…}}.
func (o Object) PatchStatus(ctx context.Context, patch string) error {
	return o.patch(patch, func(object client.Object, p client.Patch) error {
		return o.cluster.Status().Patch(ctx, object, p)
	})
}

func (o Object) patch(text string, send func(client.Object, client.Patch) error) error {
	object, err := o.blank()
	if err != nil {
		return err
	}
	patch, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return err
	}
	return o.briefly(send(object, client.RawPatch(types.MergePatchType, patch)))
}

// briefly leaves out the whole object, which the API server quotes before it names a field that it does not know.
func (o Object) briefly(err error) error {
	if _, fields, strict := strings.Cut(fmt.Sprint(err), "strict decoding error: "); strict {
		return fmt.Errorf("the patch of %s %s is refused: %s", o.kind, o.name, fields)
	}
	return err
}

// Delete asks for its deletion, and does not wait.
func (o Object) Delete(ctx context.Context) error {
	object, err := o.blank()
	if err != nil {
		return err
	}
	return o.cluster.Delete(ctx, object)
}

// Objects returns a function that lists a kind in every namespace, without the probe's object.
func (c *Cluster) Objects(kind string, options ...client.ListOption) func(context.Context) ([]client.Object, error) {
	return func(ctx context.Context) (all []client.Object, err error) {
		subject.Name(ctx, "each "+kind)
		blank, err := c.Object(kind, "").blank()
		if err != nil {
			return nil, err
		}
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(blank.GroupVersionKind())
		err = c.List(ctx, list, options...)
		for _, item := range list.Items {
			if item.GetLabels()[liveness.Label] == "" {
				object, typeErr := c.typed(ctx, &item)
				all, err = append(all, object), errors.Join(err, typeErr)
			}
		}
		return all, err
	}
}

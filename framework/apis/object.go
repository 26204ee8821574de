// Package apis has the scheme of every type that the suite handles, and declares the fields that it uses
// of the APIs that are not published as Go modules. Change such an object with a patch: an update would drop the other
// fields.
package apis

import (
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	operatorv1 "github.com/openshift/api/operator/v1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Scheme is complete before any goroutine starts.
var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		configv1.Install, machinev1.Install, operatorv1.Install, hivev1.AddToScheme, hyperv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// Object is a custom resource.
type Object[Spec, Status any] struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              Spec   `json:"spec"`
	Status            Status `json:"status,omitzero"`
}

// DeepCopyObject implements runtime.Object.
func (o *Object[Spec, Status]) DeepCopyObject() runtime.Object { return clone(o) }

// List is a list of custom resources.
type List[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []T `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *List[T]) DeepCopyObject() runtime.Object { return clone(l) }

func clone[T any](in *T) *T {
	out := new(T)
	data, err := json.Marshal(in)
	utilruntime.Must(err)
	utilruntime.Must(json.Unmarshal(data, out))
	return out
}

// register adds T and its list to the scheme.
func register[T any, P interface {
	*T
	runtime.Object
}](kind evidence.Kind) {
	Scheme.AddKnownTypeWithName(kind.GroupVersionKind, P(new(T)))
	Scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind(kind.Kind+"List"), &List[T]{})
	metav1.AddToGroupVersion(Scheme, kind.GroupVersion())
}

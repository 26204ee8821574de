package plane

import (
	"context"
	"errors"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	apiextensionsclient "k8s.io/apiextensions-apiserver/pkg/client/clientset/clientset/typed/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	authenticationclient "k8s.io/client-go/kubernetes/typed/authentication/v1"
	"k8s.io/client-go/rest"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// AwaitOwnerKinds returns once OwnerReferencesPermissionEnforcement knows every custom kind. It reads discovery at
// most twice a minute, and until then refuses a new kind as an owner to all but administrators, whatever their rights.
func (p *Plane) AwaitOwnerKinds(ctx context.Context) error {
	definitions, err := apiextensionsclient.NewForConfigOrDie(p.Config).CustomResourceDefinitions().
		List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var owners []metav1.OwnerReference
	defined := sets.New[schema.GroupVersionResource]()
	for _, d := range definitions.Items {
		for _, version := range d.Spec.Versions {
			if version.Served {
				defined.Insert(schema.GroupVersionResource{
					Group: d.Spec.Group, Version: version.Name, Resource: d.Spec.Names.Plural,
				})
				owners = append(owners, metav1.OwnerReference{
					APIVersion: d.Spec.Group + "/" + version.Name, Kind: d.Spec.Names.Kind,
					Name: "any", UID: "any", BlockOwnerDeletion: new(true),
				})
			}
		}
	}
	nobody := rest.CopyConfig(p.Config)
	nobody.Impersonate.UserName = "nobody"
	// Anyone may make one of these. It passes through admission, and is not stored.
	reviews := authenticationclient.NewForConfigOrDie(nobody).SelfSubjectReviews()
	return wait.For(ctx, "admission to know the custom kinds", startTimeout, func(ctx context.Context) error {
		// First, since the plugin keeps what it finds when it is first asked.
		if served, err := p.served(); err != nil || !sets.KeySet(served).IsSuperset(defined) {
			return errors.Join(errors.New("discovery is out of date"), err)
		}
		for ; len(owners) > 0; owners = owners[1:] {
			review := &authenticationv1.SelfSubjectReview{ObjectMeta: metav1.ObjectMeta{OwnerReferences: owners[:1]}}
			_, err := reviews.Create(ctx, review, metav1.CreateOptions{})
			if err != nil && !strings.Contains(err.Error(), "set finalizers on") {
				return errors.New(err.Error()) // As a denial, it would end the wait.
			}
		}
		return nil
	})
}

package acceptance_test

import (
	"testing"

	. "github.com/onsi/gomega"
	authenticationv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

func TestBlockingAnOwnersDeletionTakesTheRightToItsFinalizers(t *testing.T) {
	t.Parallel()
	nobody := rest.CopyConfig(sharedLab(t).Config)
	nobody.Impersonate.UserName = "nobody"
	review := &authenticationv1.SelfSubjectReview{} // Anyone may make one.
	review.OwnerReferences = []metav1.OwnerReference{
		{APIVersion: "v1", Kind: "Namespace", Name: "default", UID: "any", BlockOwnerDeletion: new(true)},
	}
	_, err := kubernetes.NewForConfigOrDie(nobody).AuthenticationV1().SelfSubjectReviews().
		Create(t.Context(), review, metav1.CreateOptions{})
	NewWithT(t).Expect(err).To(MatchError(ContainSubstring("a resource you can't set finalizers on")))
}

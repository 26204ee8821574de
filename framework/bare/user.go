package bare

import (
	"errors"
	"net/http"

	"github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// User is a client of the hub that is not the administrator.
type User struct {
	client.Client
	// Spoke is that user's client of the spoke, if there is one.
	Spoke client.Client
}

// As acts as another user, such as As("system:node:worker-0", "system:nodes"). The user has the rights of anyone who
// is logged in, and those that the fixtures bind to it. The lab has no node authorizer, so that goes for a node too.
func (h *Hub) As(name string, groups ...string) User {
	var user User
	var err error
	who := rest.ImpersonationConfig{UserName: name, Groups: groups}
	if user.Client, err = h.impersonate(&h.Cluster, who); err == nil && h.Spoke != nil {
		user.Spoke, err = h.impersonate(h.Spoke, who)
	}
	gomega.ExpectWithOffset(1, err).NotTo(gomega.HaveOccurred())
	return user
}

// impersonate gives a client that marks its writes and can read the past, as Once needs of any that a spec uses.
func (h *Hub) impersonate(c *Cluster, who rest.ImpersonationConfig) (client.Client, error) {
	if who.UserName == "" { // The requests would be the administrator's.
		return nil, errors.New("hub.As needs the name of a user")
	}
	config := rest.CopyConfig(c.cluster.Config)
	config.Impersonate = who
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				if err := h.beforeWrite(request.Context()); err != nil {
					return nil, err
				}
			}
			return next.RoundTrip(request)
		})
	})
	api, err := client.NewWithWatch(config, client.Options{Scheme: c.Scheme(), Mapper: c.RESTMapper()})
	if err != nil {
		return nil, err
	}
	remembering := interceptor.NewClient(api, interceptor.Funcs{Get: c.getAsOf, List: c.listAsOf})
	return client.WithFieldValidation(remembering, metav1.FieldValidationStrict), nil
}

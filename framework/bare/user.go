package bare

import (
	"errors"

	"github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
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

func (h *Hub) impersonate(c *Cluster, who rest.ImpersonationConfig) (client.Client, error) {
	if who.UserName == "" { // The requests would be the administrator's.
		return nil, errors.New("hub.As needs the name of a user")
	}
	return h.remembering(c, who)
}

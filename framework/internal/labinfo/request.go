package labinfo

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Request is one that a real component made.
type Request struct {
	At time.Time `json:"at"`
	// Verb is Kubernetes': get, list, watch, create, update, patch or delete.
	Verb string `json:"verb"`
	// Resource is like machinepools or machinepools/status.
	Resource  string `json:"resource"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Code      int    `json:"code"`
}

// Writes reports a request that changes something, or tries to.
func (r Request) Writes() bool { return !slices.Contains([]string{"get", "list", "watch"}, r.Verb) }

// Object names what the request is about.
func (r Request) Object() string {
	resource, _, _ := strings.Cut(r.Resource, "/")
	return strings.TrimSpace(resource + " " + r.Name)
}

func (r Request) String() string {
	return fmt.Sprintf("%s %s %s (%d)", r.Verb, r.Resource, path.Join(r.Namespace, r.Name), r.Code)
}

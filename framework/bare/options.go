package bare

import (
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Option asks for more than the hub's API server.
type Option func(*Hub) error

// All joins options.
func All(options ...Option) Option {
	return func(h *Hub) (err error) {
		for _, option := range options {
			err = errors.Join(err, option(h))
		}
		return err
	}
}

func ordering(change func(*labinfo.Order)) Option {
	return func(h *Hub) error { change(&h.order); return nil }
}

// BesideComponent puts objects that name no namespace into the component's, for one that watches no other.
func BesideComponent(h *Hub) error {
	if c := component.Find(h.order.Component); c != nil {
		h.values.Namespace = c.Namespace
	}
	return nil
}

// Spoke adds a second API server, which serves the kinds.
func Spoke(kinds component.Kinds) Option {
	return ordering(func(o *labinfo.Order) { o.Spoke, o.SpokeKinds = true, o.SpokeKinds.With(kinds) })
}

// Kinds has the hub serve those of the component's neighbours.
func Kinds(kinds component.Kinds) Option {
	return ordering(func(o *labinfo.Order) { o.Kinds = o.Kinds.With(kinds) })
}

// Controllers adds Kubernetes' controller manager to the hub, for garbage collection, namespaces and Deployments.
func Controllers() Option { return ordering(func(o *labinfo.Order) { o.Controllers = true }) }

// Nodes adds workers to the hub, on which pods are scheduled and become ready.
func Nodes(count int) Option { return ordering(func(o *labinfo.Order) { o.Nodes = count }) }

// Args adds to the component's arguments.
func Args(args ...string) Option {
	return func(h *Hub) error { h.settings.Args = append(h.settings.Args, args...); return nil }
}

// Env adds NAME=VALUE pairs to the component's environment.
func Env(variables ...string) Option {
	return func(h *Hub) error { h.settings.Env = append(h.settings.Env, variables...); return nil }
}

// File puts one in the component's working folder, and its name in a variable.
func File(variable, text string) Option {
	name := strings.ToLower(variable)
	return All(Env(variable+"="+name), func(h *Hub) error {
		h.settings.Files = labels.Merge(h.settings.Files, labels.Set{name: text})
		return nil
	})
}

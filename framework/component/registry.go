package component

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
)

var declared = map[string]*Component{}

// Declare registers a component. The declaration is compiled in, so a mistake in it panics at start-up.
func Declare(c Component) *Component {
	if whole := c.PartOf; whole != nil {
		c.Repository, c.Image, c.Checkout, c.Branches = whole.Repository, whole.Image, whole.Checkout, whole.Branches
		c.ShipsWithMCE = whole.ShipsWithMCE
	}
	switch {
	case !bug.NameForm.MatchString(c.Name):
		panic(fmt.Sprintf("the component %q needs a name of lower-case words joined by dashes", c.Name))
	case declared[c.Name] != nil:
		panic("the component " + c.Name + " is declared twice")
	case c.Image.Marker == "" && (c.Command == nil || c.Probe == nil):
		panic("the component " + c.Name + " needs a Command and a Probe")
	case slices.ContainsFunc(c.Branches, func(b Branch) bool { return !b.isValid() }):
		panic("each branch of the component " + c.Name + " needs a Name and a Version, and Streams such as 4.20")
	case c.FixedPorts && c.Checkout.Webhooks != nil:
		panic("the component " + c.Name + " has FixedPorts, so no API server could reach its webhooks")
	case c.Spoke != nil && (c.Guests != "" || c.AlsoIn != nil):
		panic("the component " + c.Name + " has a Spoke, so it runs only on a bare hub")
	}
	c.Namespace = cmp.Or(c.Namespace, c.Name)
	declared[c.Name] = &c
	return &c
}

// Provide is Declare for the framework's own components, which a program lists only if one of its bugs uses them.
func Provide(c Component) *Component {
	c.builtIn = true
	return Declare(c)
}

// IsProvided reports one of the framework's own.
func (c *Component) IsProvided() bool { return c.builtIn }

// Find returns the component of that name, or nil.
func Find(name string) *Component { return declared[name] }

// All returns the components by name.
func All() (all []*Component) {
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		all = append(all, declared[name])
	}
	return all
}

// Get is Find with an error that lists the choices.
func Get(name string) (*Component, error) {
	if c := declared[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("unknown component %q: choose from %s",
		name, strings.Join(slices.Sorted(maps.Keys(declared)), ", "))
}

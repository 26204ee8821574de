package runner

import (
	"cmp"
	"context"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// probes are the hub's, and one for each instance of the component at fault.
func (s *session) probes() []liveness.Probe {
	probes := []liveness.Probe{liveness.APIServer(s.env.Hub)}
	borrower, borrows := s.topology.(labinfo.Borrower)
	if borrows {
		for _, cluster := range borrower.Others() {
			probes = append(probes, liveness.APIServer(cluster))
		}
	}
	c := component.Find(s.reproducer.Component)
	if c == nil {
		return probes
	}
	c = cmp.Or(c.ActsThrough, c)
	add := func(name string, site component.Site) {
		site.Name, site.Version = s.env.Name, s.job.Release.Version
		probes = append(probes,
			liveness.Probe{Name: name, Ask: func(ctx context.Context) (func(context.Context) error, error) {
				return c.Probe(ctx, site)
			}})
	}
	hosting, hasGuests := s.topology.(topology.Hosting)
	switch {
	case borrows:
		site := component.Site{Client: s.env.Hub.Unrecorded, Namespace: c.Namespace}
		if c.Spoke != nil {
			site.Spoke = borrower.Others()[0].Unrecorded
		}
		add("the "+c.Name, site)
	case c.Guests == "":
		// A hub's own Hive or HyperShift looks at every namespace, and the run's goes with it.
		add("the hub's "+c.Name, component.Site{Client: s.env.Hub.Client, Namespace: s.topology.Installed().Namespace})
	case hasGuests && c.Guests == s.reproducer.Topology:
		for _, at := range hosting.Sites() {
			site := component.Site{Client: at.Guest.Client, Namespace: c.Namespace, Owner: at.Owner}
			if c.TalksToHub {
				site.Client, site.Namespace = s.env.Hub.Client, at.ControlPlane
			}
			add("the "+c.Name+" of "+at.Owner.Name, site)
		}
	}
	return probes
}

// Package launcher runs a declared component: its real build if there is one, and otherwise its stand-in. It
// publishes which of the two ran.
package launcher

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Invocation is one instance of a component.
type Invocation struct {
	Component *component.Component
	// Cluster is the one that it talks to, and Spoke a further one, or nil.
	Cluster, Spoke *plane.Plane
	Info           Entry
	// Link is made for the program, unless it is given one that outlasts it.
	Link *Link
	// Site needs its Owner and Version, and its Namespace if that is not the component's.
	Site     component.Site
	Settings labinfo.Settings
	// Servers has, for a variable of the program's, the loopback port of an HTTP server whose URL it gets.
	Servers map[string]int
	// Metrics, if set, is a Unix socket that leads to the site's MetricsPort.
	Metrics string
	// StandIn plays the component until its context ends.
	StandIn func(context.Context, component.Command) error
	// WebhookPort is set if the cluster reaches no other.
	WebhookPort int
	// Served says that the cluster was started with all of the component's kinds.
	Served bool
	// Ready, if set, is told when a real program is.
	Ready func(component.Command)

	token string
}

// Launcher decides what plays each component.
type Launcher struct {
	Builds map[string]config.Build
	// StartTimeout is how long a real program has to become ready.
	StartTimeout time.Duration
	TrueTime     bool
	// Held names a component that the user starts, or is empty.
	Held string

	sources      map[string]component.Source
	mu           sync.Mutex
	reservations map[worker]reservation
}

// Load reads the builds' checkouts.
func (s *Launcher) Load() (err error) {
	s.sources = map[string]component.Source{}
	for name, build := range s.Builds {
		if build.Checkout == "" {
			continue
		}
		if s.sources[name], err = component.Find(name).ReadSource(build.Checkout); err != nil {
			return err
		}
	}
	return nil
}

// CRDs are those of the builds that talk to the guests of a topology or, given none, to the hub.
func (s *Launcher) CRDs(guests string) (all []*apiextensionsv1.CustomResourceDefinition) {
	for name, source := range s.sources {
		c := component.Find(name)
		if c.Guests == guests && !c.TalksToHub || guests == "" && c.TalksToHub {
			all = append(all, source.CRDs...)
		}
	}
	return all
}

// CRDsOf are those of one build.
func (s *Launcher) CRDsOf(name string) []*apiextensionsv1.CustomResourceDefinition {
	return s.sources[name].CRDs
}

// Run plays a component until ctx ends.
func (s *Launcher) Run(ctx context.Context, call Invocation) error {
	c := call.Component
	call.Site.Client, call.Site.TrueTime = call.Cluster.Client, s.TrueTime
	call.Site.Name, call.Site.Namespace = cmp.Or(call.Site.Name, "lab"), cmp.Or(call.Site.Namespace, c.Namespace)
	if build, isReal := s.Builds[c.Name]; isReal {
		return s.runReal(ctx, build, call)
	}
	command, err := c.Command(ctx, call.Site)
	if err != nil {
		return err
	}
	info := StandIns(c.Name)
	info.Assumed, info.Compressed = command.Assumed, command.Compressed
	call.Info.Add(info)
	return call.StandIn(ctx, command)
}

// Offered says which components will be real in a cluster that runs them.
func (s *Launcher) Offered() labinfo.Info {
	return labinfo.Info{Offered: slices.Collect(maps.Keys(s.Builds))}
}

func realInfo(build config.Build) labinfo.Info {
	return labinfo.Info{Components: []verdict.Component{build.Component()}}
}

// StandIns says that the lab plays the named parts itself.
func StandIns(names ...string) (info labinfo.Info) {
	for _, name := range names {
		info.Components = append(info.Components, verdict.Component{Name: name, Source: verdict.StandIn})
	}
	return info
}

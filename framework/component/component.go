// Package component declares the programs that bugs are in. One declaration says all that the lab knows of one.
package component

import (
	"cmp"
	"context"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Component is a declaration. Most need only a name, a checkout, a command and a probe.
type Component struct {
	Name string
	// Repository is like github.com/openshift/hive.
	Repository string
	Image      Image
	Checkout   Checkout
	// Branches are oldest first, and end with the main one.
	Branches []Branch
	// ShipsWithMCE says that their versions are those of MCE. A new bug's record then says so too.
	ShipsWithMCE bool
	// PartOf is the component of whose program this one is a subcommand. It gets that one's Repository, Image,
	// Checkout, Branches and ShipsWithMCE, and uses its build unless it is given another.
	PartOf *Component

	// Guests names a topology for each of whose guests the component runs once. If it is empty, the component runs
	// once on the hub of the topology bare.
	Guests string
	// TalksToHub marks a guest's component whose API server is the hub's.
	TalksToHub bool
	// StandIn lists the topologies in which the lab plays the component unless it runs for real there.
	StandIn []string
	// Alone lets a guest's component run on a bare hub too.
	Alone *Alone

	// AlsoIn lists the topologies in which a real build takes over from the stand-in, on the hub.
	AlsoIn []string
	// Namespace is made for the component, and holds its ServiceAccount.
	Namespace string
	// Kinds are those of its neighbours that it reads. They are schemaless unless a checkout or --crds has them.
	Kinds Kinds
	// Objects is the YAML of what it needs to start. Like a fixture, it is a template, of a Site.
	Objects string
	// Spoke, if set, is a second API server that it needs to start. Only a bare hub has one.
	Spoke *Spoke
	// MarkWorkloads has the lab call the Deployments and StatefulSets in its namespace ready, and the Jobs complete.
	// None of them runs.
	MarkWorkloads bool
	// Command says how to start it. The program also gets KUBECONFIG, and none of the user's environment.
	Command func(context.Context, Site) (Command, error)
	// FixedPorts marks a program with a port that no flag moves. It gets a network of its own, and so no webhooks.
	FixedPorts bool
	// Ready says what the program has yet to do to show that it works. Without it, that is to answer its probe.
	Ready func(context.Context, Site) error
	// Mend may change the cluster after the program has crashed, and reports whether to start it again.
	Mend func(_ context.Context, _ Site, crash error) bool

	// Probe gives the program something to do that no bug is about.
	Probe Probe
	// ActsThrough is the program whose probe speaks for a component that is only data.
	ActsThrough *Component

	builtIn bool
}

// Alone is what a component needs in the place of its guest. It is ready once it answers its probe.
type Alone struct {
	// Kinds and Objects add to the component's.
	Kinds   Kinds
	Objects string
	// Command, if set, replaces the component's.
	Command func(context.Context, Site) (Command, error)
}

// Spoke is the cluster that a component looks after from its hub.
type Spoke struct {
	// Kinds and Objects are like the component's.
	Kinds   Kinds
	Objects string
	// User, if set, is the name under which the program acts there. It is an administrator either way.
	User string
}

// Image says where an image has the component.
type Image struct {
	// Tag is its name in a release payload, or empty if it ships elsewhere.
	Tag  string
	Path string
	// Marker is set if Path is a folder, to a file that this must hold.
	Marker string
	// Checkout is a folder under which the patterns of the component's Checkout find its CRDs, or empty.
	Checkout string
}

// Kinds are custom kinds to serve. Those that differ only in their version share a definition.
type Kinds struct{ Namespaced, ClusterScoped []evidence.Kind }

// With joins two sets of kinds.
func (k Kinds) With(more Kinds) Kinds {
	return Kinds{slices.Concat(k.Namespaced, more.Namespaced), slices.Concat(k.ClusterScoped, more.ClusterScoped)}
}

// Site is where one instance of a component runs.
type Site struct {
	client.Client
	// Name is unique to the job.
	Name string
	// Namespace is the component's, or the control plane's for a guest's component that talks to the hub.
	Namespace string
	// Owner is the hub's object for the guest.
	Owner   client.ObjectKey
	Version release.Version
	// Spoke is set for a component that declares one.
	Spoke client.Client
	// The rest is for starting the program, and empty in a probe.
	TrueTime bool
	// Dir is its working folder, which has tls.crt and tls.key for serving webhooks on WebhookPort of 127.0.0.1.
	Dir, Kubeconfig string
	WebhookPort     int
	// SpokeKubeconfig is the program's file for its Spoke.
	SpokeKubeconfig string
	// MetricsPort of 127.0.0.1 is where a spec on a bare hub looks for /metrics.
	MetricsPort int
	Started     time.Time
}

// Command is what a program is started with.
type Command struct {
	Args, Env []string
	// Files are written to the site's Dir.
	Files map[string]string
	// Ports are those of loopback servers that the Command has started, and that a program with FixedPorts may reach.
	Ports []int
	// Assumed and Compressed go into results: inputs that could decide a verdict, and clocks that run fast.
	Assumed, Compressed []string
	// Values are for fixtures, as .Values.NAME.
	Values map[string]string
}

// Bare is the topology that is a hub's API server and nothing else.
const Bare = "bare"

// Topology is the one in which a real build runs.
func (c *Component) Topology() string { return cmp.Or(c.Guests, Bare) }

// Program names the component whose build this one runs, which is mostly itself.
func (c *Component) Program() string { return cmp.Or(c.PartOf, c).Name }

// In is the declaration as it holds in a topology.
func (c *Component) In(topology string) *Component {
	if topology != Bare || c.Alone == nil {
		return c
	}
	alone := *c
	alone.Guests, alone.TalksToHub, alone.StandIn, alone.Ready, alone.Alone = "", false, nil, nil, nil
	alone.Kinds, alone.Objects = c.Kinds.With(c.Alone.Kinds), c.Objects+"\n---\n"+c.Alone.Objects
	if c.Alone.Command != nil {
		alone.Command = c.Alone.Command
	}
	return &alone
}

// NeedsCRDs reports a component that runs only under its own definitions. Those with a stand-in beside them are
// older than that rule.
func (c *Component) NeedsCRDs() bool {
	return c.Checkout.CRDs != nil && !slices.Contains(c.StandIn, c.Topology())
}

// Account is the ServiceAccount that a real build runs as.
func (c *Component) Account() string { return cmp.Or(c.Checkout.ServiceAccount, c.Name) }

// RunsIn reports whether a topology uses a real build of the component. One that is only data serves wherever its
// stand-in does.
func (c *Component) RunsIn(topology string) bool {
	return topology == c.In(topology).Topology() || slices.Contains(c.AlsoIn, topology) ||
		c.Image.Marker != "" && slices.Contains(c.StandIn, topology)
}

// Package guest starts the clusters that the hub's operators install: a control plane, its kubelets and OpenShift's
// basic objects.
package guest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const platformNamespace = "openshift-platform"

// Kind is what all the guests of a topology have in common.
type Kind struct {
	// Topology is the one whose components run for the guest.
	Topology string
	// Plane gives the kinds and namespaces beyond the basic ones.
	Plane plane.Options
}

// Options describe a guest.
type Options struct {
	Kind
	// Waiting is woken once the guest is up, or has failed to start.
	Waiting *plane.Loop
	// Image is the payload, from which the guest takes its release.
	Image string
	// Hosted is set for a cluster whose control plane runs on the hub.
	Hosted bool
	// Install starts the guest's own stand-ins.
	Install func(context.Context, *Guest) error
}

// Guest is an installed cluster.
type Guest struct {
	*plane.Plane
	Version  release.Version
	Info     launcher.Entry
	Launcher *launcher.Launcher
	// Owner is its object on the hub.
	Owner  client.ObjectKey
	hub    *plane.Plane
	sizing launcher.Sizing
}

// Join registers a worker, sized as this cluster sizes them.
func (g *Guest) Join(ctx context.Context, node kubelet.Node) (err error) {
	if node.Reserved, err = g.Launcher.Reserved(ctx, g.sizing, node.Shape); err != nil {
		return err
	}
	node.Labels = labels.Merge(node.Labels, labels.Set{kubelet.WorkerLabel: ""})
	return kubelet.Register(ctx, g.Plane, node)
}

// Real describes a plane's servers for results.
func Real(p *plane.Plane) (info labinfo.Info) {
	info.Components = []verdict.Component{{Name: "kubernetes", Source: p.Binaries.Source, Version: p.Binaries.Version}}
	if wanted := fmt.Sprintf("1.%d", p.Stream.KubeMinor); !strings.HasPrefix(p.Binaries.Version, wanted+".") {
		info.Assumed = []string{fmt.Sprintf("Kubernetes %s runs in place of the %s that %s ships", p.Binaries.Version,
			wanted, p.Stream.Stream)}
	}
	return info
}

func (g *Guest) install(ctx context.Context, options Options) error {
	g.sizing = launcher.Sizing{
		Info:    g.Info,
		Hosted:  options.Hosted,
		Table:   facts.SizingOff,
		Assumed: "hosted workers reserve 1 GiB: node sizing is off for them",
	}
	if !options.Hosted {
		var known bool
		if g.sizing.Table, g.sizing.Assumed, known = facts.SizingOf(g.Version); !known {
			g.sizing.Guess = fmt.Sprintf("the lab does not know how %s sizes its nodes: "+
				"give --release-image, or --component machine-config=PATH", g.Version)
		}
	}
	version := &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: "version"}}
	err := g.Apply(ctx, version,
		func() { version.Status.Desired = configv1.Release{Version: g.Version.String(), Image: options.Image} })
	if err != nil {
		return err
	}
	info, clock := Real(g.Plane), kubelet.Compressed
	if len(g.Launcher.Builds) == 0 && !g.Launcher.TrueTime {
		clock = kubelet.Hurried
	}
	if g.Launcher.TrueTime {
		clock.Backdate = 0
	} else if !g.APIOnly {
		info.Compressed = []string{fmt.Sprintf("pods are dated %s back", clock.Backdate)}
	}
	g.Info.Add(info)
	g.Go(func(ctx context.Context) error { return kubelet.Run(ctx, g.Plane, clock) })
	if !g.APIOnly {
		load := g.Stream.WorkerLoad
		assumed := fmt.Sprintf("DaemonSets request %dm and %dMi on every worker", load.MilliCPU, load.Memory>>20)
		g.Info.Add(labinfo.Info{Assumed: []string{assumed}})
		if err := g.Create(ctx, platformLoad(g.Stream)); err != nil {
			return err
		}
	}
	if err := options.Install(ctx, g); err != nil {
		return err
	}
	// A component with a stand-in is started by what stands in for its operator.
	for name := range g.Launcher.Builds {
		if c := component.Find(name); c.Guests == options.Topology && !slices.Contains(c.StandIn, c.Guests) {
			g.Go(func(ctx context.Context) error { return g.Run(ctx, c, nil) })
		}
	}
	return nil
}

// Run plays one of the guest's components until ctx ends.
func (g *Guest) Run(
	ctx context.Context, c *component.Component, standIn func(context.Context, component.Command) error,
) error {
	call := launcher.Invocation{
		Component: c, Cluster: g.Plane, Info: g.Info, StandIn: standIn,
		Site: component.Site{Owner: g.Owner, Version: g.Version},
	}
	if c.TalksToHub {
		call.Cluster, call.Site.Namespace = g.hub, g.Owner.Namespace+"-"+g.Owner.Name
	}
	return g.Launcher.Run(ctx, call)
}

// platformLoad is one DaemonSet that carries the sum of OpenShift's.
func platformLoad(stream facts.Stream) *appsv1.DaemonSet {
	app := map[string]string{"app": "platform"}
	return &appsv1.DaemonSet{
		ObjectMeta: metav1.ObjectMeta{Namespace: platformNamespace, Name: "platform"},
		Spec: appsv1.DaemonSetSpec{Selector: &metav1.LabelSelector{MatchLabels: app}, Template: corev1.PodTemplateSpec{
			ObjectMeta: metav1.ObjectMeta{Labels: app},
			Spec: corev1.PodSpec{
				PriorityClassName: "system-node-critical",
				NodeSelector:      map[string]string{kubelet.WorkerLabel: ""},
				Tolerations:       []corev1.Toleration{{Operator: corev1.TolerationOpExists}},
				Containers: []corev1.Container{
					{
						Name:      "platform",
						Image:     "platform",
						Resources: corev1.ResourceRequirements{Requests: kubelet.ResourceList(stream.WorkerLoad, 0)},
					},
				},
			},
		}},
	}
}

var basicKinds = []evidence.Kind{evidence.ClusterVersions}

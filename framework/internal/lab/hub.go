package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/agent"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/awsplatform"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hive"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubevirt"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// part is what one topology needs of the hub.
type part struct {
	namespaced, clusterScoped []evidence.Kind
	// platform is set for HyperShift's, which install puts in place. One that the specs reach by other means than the
	// hub adds that to the configuration.
	platform hyperv1.PlatformType
	install  func(context.Context, *guest.Fleet, *config.Config) (hypershift.Platform, error)
	// pods is set if any run on the hub.
	pods bool
	// guests are the clusters that the topology makes.
	guests []guest.Kind
}

var parts = map[string]part{
	"hive": {
		namespaced: hive.Namespaced, clusterScoped: hive.ClusterScoped, guests: []guest.Kind{hive.Guests},
		install: func(_ context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			hive.Run(fleet)
			return nil, nil
		},
	},
	"kubevirt": {
		namespaced: kubevirt.Namespaced, clusterScoped: []evidence.Kind{evidence.Networks},
		platform: hyperv1.KubevirtPlatform, guests: []guest.Kind{kubevirt.Guests},
		install: func(ctx context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			return kubevirt.Install(ctx, fleet)
		},
	},
	"agent": {
		// The real provider makes ClusterDeployments.
		namespaced: slices.Concat(agent.Namespaced, hive.Namespaced), clusterScoped: agent.ClusterScoped,
		platform: hyperv1.AgentPlatform, guests: []guest.Kind{agent.Guests, agent.Guests},
		install: func(ctx context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			return agent.Install(ctx, fleet)
		},
	},
	"hypershift-aws": {
		namespaced: awsplatform.Namespaced, clusterScoped: awsplatform.ClusterScoped,
		platform: hyperv1.AWSPlatform, guests: []guest.Kind{awsplatform.Guests},
		install: awsplatform.Install, pods: true,
	},
}

// needsHub is false of a lab whose cases each borrow one.
func (r request) needsHub() bool { return !slices.Contains(r.Topologies, component.Bare) }

func startHub(ctx context.Context, fleet *guest.Fleet, req request) error {
	cfg := req.Config
	if fleet.ReleaseImage, fleet.InstanceQuota = cfg.ReleaseImage, cfg.Lab.InstanceQuota; len(cfg.Release) == 1 {
		fleet.Release = cfg.Release[0]
	}
	if err := fleet.Host.Open(ctx); err != nil {
		return err
	}
	options := plane.Options{
		Name: launcher.Hub, Stream: facts.Of(req.Release), Failed: fleet.Publisher.Entry(launcher.Hub).Fail,
		NoScheduler: true, Uncached: true,
	}
	loaded, err := plane.ReadCRDs(cfg.CRDs, options.Stream.Stream)
	if err != nil {
		return err
	}
	options.CRDs = append(slices.Collect(maps.Values(loaded)), fleet.Launcher.CRDs("")...)
	for _, name := range req.Topologies {
		if p, known := parts[name]; known {
			options.Namespaced = append(options.Namespaced, p.namespaced...)
			options.ClusterScoped = append(append(options.ClusterScoped, p.clusterScoped...), apis.MultiClusterEngines)
			if options.NoScheduler = options.NoScheduler && !p.pods; p.platform != "" {
				options.Namespaced = append(options.Namespaced, hypershift.Kinds...)
			}
		}
	}
	if len(req.Topologies) == 1 { // The lab of one job.
		for _, kind := range parts[req.Topologies[0]].guests {
			fleet.Expect(ctx, kind, options.Stream)
		}
	}
	fleet.Hub, err = fleet.Host.Start(ctx, options)
	return err
}

// startOperators installs what the topologies need of a hub with MCE.
func startOperators(ctx context.Context, fleet *guest.Fleet, req request, cfg *config.Config) error {
	hub := fleet.Hub
	fleet.Publisher.Entry(launcher.Hub).Add(guest.Real(hub))
	marker := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: labinfo.Marker.Namespace, Name: labinfo.Marker.Name},
		Data:       map[string]string{labinfo.MarkerKey: req.Dir},
	}
	if err := hub.Create(ctx, marker); err != nil {
		return err
	}
	mce, err := release.ParseVersion(cmp.Or(cfg.MCE, hub.Stream.MCE))
	if err != nil {
		return err
	}
	fleet.MCE = mce
	platforms := hypershift.Platforms{}
	for _, name := range req.Topologies {
		p, known := parts[name]
		if !known {
			return fmt.Errorf("the lab has no topology %q", name)
		}
		platform, err := p.install(ctx, fleet, cfg)
		if err != nil {
			return err
		} else if platform != nil {
			platforms[p.platform] = platform
		}
	}
	if len(platforms) > 0 {
		if err := hypershift.Run(ctx, fleet, facts.Hosted(mce), platforms); err != nil {
			return err
		}
	}
	engine := &apis.MultiClusterEngine{ObjectMeta: metav1.ObjectMeta{Name: "multiclusterengine"}}
	return hub.Apply(ctx, engine, func() { engine.Status.CurrentVersion = mce.String() })
}

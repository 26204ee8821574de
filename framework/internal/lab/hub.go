package lab

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/agent"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/awsplatform"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/barehub"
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
}

var parts = map[string]part{
	"hive": {
		namespaced: hive.Namespaced, clusterScoped: hive.ClusterScoped,
		install: func(_ context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			hive.Run(fleet)
			return nil, nil
		},
	},
	"kubevirt": {
		namespaced: kubevirt.Namespaced, clusterScoped: []evidence.Kind{evidence.Networks},
		platform: hyperv1.KubevirtPlatform,
		install: func(ctx context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			return kubevirt.Install(ctx, fleet)
		},
	},
	"agent": {
		// The real provider makes ClusterDeployments.
		namespaced: slices.Concat(agent.Namespaced, hive.Namespaced), clusterScoped: agent.ClusterScoped,
		platform: hyperv1.AgentPlatform,
		install: func(ctx context.Context, fleet *guest.Fleet, _ *config.Config) (hypershift.Platform, error) {
			return agent.Install(ctx, fleet)
		},
	},
	"hypershift-aws": {
		namespaced: awsplatform.Namespaced, clusterScoped: awsplatform.ClusterScoped,
		platform: hyperv1.AWSPlatform, install: awsplatform.Install, pods: true,
	},
}

func (r request) isBare() bool { return slices.Contains(r.Topologies, component.Bare) }

func startHub(ctx context.Context, host *plane.Host, req request) (*guest.Fleet, error) {
	cfg, publisher := req.Config, &launcher.Publisher{}
	fleet := &guest.Fleet{
		ReleaseImage: cfg.ReleaseImage, InstanceQuota: cfg.Lab.InstanceQuota, Host: host, Publisher: publisher,
		Launcher: &launcher.Launcher{
			Builds: cfg.Builds, StartTimeout: cfg.Lab.ComponentStart, TrueTime: cfg.TrueTime, Bare: req.isBare(),
		},
	}
	if len(cfg.Release) == 1 {
		fleet.Release = cfg.Release[0]
	}
	if err := fleet.Launcher.Load(); err != nil {
		return nil, err
	}
	options := plane.Options{
		Name: labinfo.Hub, Stream: facts.Of(req.Release), Failed: publisher.Entry(labinfo.Hub).Fail,
		APIOnly: req.isBare(), NoScheduler: true,
	}
	loaded, err := plane.ReadCRDs(cfg.CRDs, options.Stream.Stream)
	if err != nil {
		return nil, err
	}
	options.CRDs = append(slices.Collect(maps.Values(loaded)), fleet.Launcher.CRDs("")...)
	for _, own := range fleet.Launcher.TakingTurns() {
		for _, later := range own {
			options.CRDs = slices.DeleteFunc(options.CRDs,
				func(d *apiextensionsv1.CustomResourceDefinition) bool { return d.Name == later.Name })
		}
	}
	for _, name := range req.Topologies {
		if p, known := parts[name]; known {
			options.Namespaced = append(options.Namespaced, p.namespaced...)
			options.ClusterScoped = append(append(options.ClusterScoped, p.clusterScoped...), apis.MultiClusterEngines)
			if options.NoScheduler = options.NoScheduler && !p.pods; p.platform != "" {
				options.Namespaced = append(options.Namespaced, hypershift.Kinds...)
			}
		}
	}
	if fleet.Hub, err = host.Start(ctx, options); err != nil {
		return nil, err
	}
	publisher.Hub = fleet.Hub
	return fleet, nil
}

// startOperators installs what the topologies need of a hub with MCE.
func startOperators(ctx context.Context, fleet *guest.Fleet, req request, cfg *config.Config) error {
	hub := fleet.Hub
	info := guest.Real(hub)
	info.Merge(fleet.Launcher.Offered())
	info.Logs, info.Bare = []string{logName}, req.isBare()
	if err := fleet.Publisher.Entry(labinfo.Hub).Add(ctx, info); err != nil {
		return err
	}
	if req.isBare() {
		return barehub.Serve(fleet, cfg.Kubeconfig)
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

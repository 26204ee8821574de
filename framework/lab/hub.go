package lab

import (
	"cmp"
	"context"
	"errors"
	"slices"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/agent"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/awsplatform"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/component"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/hive"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/kubevirt"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

func startHub(ctx context.Context, host *plane.Host, req request) (*guest.Fleet, error) {
	board := &component.Board{}
	hub, err := host.Start(ctx, plane.Options{
		Name: labinfo.Hub, Stream: facts.Of(req.Release), Failed: board.Entry(labinfo.Hub).Fail,
		Namespaced:    slices.Concat(hive.Namespaced, hypershift.Kinds, kubevirt.Namespaced, agent.Namespaced, awsplatform.Namespaced),
		ClusterScoped: slices.Concat(hive.ClusterScoped, agent.ClusterScoped, awsplatform.ClusterScoped, []evidence.Kind{apis.MultiClusterEngines, evidence.Networks}),
	})
	if err != nil {
		return nil, err
	}
	board.Hub = hub
	components := &component.Set{Builds: req.Config.Builds, StartTimeout: req.Config.Lab.ComponentStart}
	return &guest.Fleet{Config: req.Config, Host: host, Hub: hub, Board: board, Components: components}, nil
}

// startOperators installs what a hub with MCE has. An operator that the specs reach by other means than the hub adds that to cfg.
func startOperators(ctx context.Context, fleet *guest.Fleet, cfg *config.Config) error {
	hub := fleet.Hub
	mce, err := release.ParseVersion(cmp.Or(cfg.MCE, hub.Stream.MCE))
	if err != nil {
		return err
	}
	hive.Run(fleet)
	platforms := hypershift.Platforms{}
	if platforms[hyperv1.KubevirtPlatform], err = kubevirt.Install(ctx, fleet); err != nil {
		return err
	}
	if platforms[hyperv1.AgentPlatform], err = agent.Install(ctx, fleet); err != nil {
		return err
	}
	if platforms[hyperv1.AWSPlatform], err = awsplatform.Install(ctx, fleet, cfg); err != nil {
		return err
	}
	engine := &apis.MultiClusterEngine{ObjectMeta: metav1.ObjectMeta{Name: "multiclusterengine"}}
	info := guest.Real(hub)
	info.Merge(fleet.Components.Offered())
	info.Logs = []string{logName}
	return errors.Join(
		hypershift.Run(ctx, fleet, facts.Hosted(mce), platforms),
		hub.Apply(ctx, engine, func() { engine.Status.CurrentVersion = mce.String() }),
		fleet.Board.Entry(labinfo.Hub).Add(ctx, info),
	)
}

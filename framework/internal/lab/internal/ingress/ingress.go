// Package ingress runs a guest's ingress operator. Its stand-in follows the operator's placement rules,
// beside the same evictor that the operator runs.
package ingress

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	declared "github.com/ocp-repro/ocp-repro/framework/components/ingress"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Plane is what the operator needs a guest to serve.
func Plane() plane.Options {
	return plane.Options{
		Namespaced: []evidence.Kind{
			evidence.IngressControllers,
		},
		ClusterScoped: []evidence.Kind{evidence.Infrastructures},
		Namespaces:    []string{apis.IngressOperatorNamespace, apis.IngressNamespace},
	}
}

// Start runs the operator until the guest stops.
func Start(g *guest.Guest) {
	g.Go(func(ctx context.Context) error {
		return g.Run(ctx, declared.Component, func(ctx context.Context, _ component.Command) error {
			return standIn(ctx, g)
		})
	})
}

func standIn(ctx context.Context, g *guest.Guest) error {
	cluster, rules := g.Plane, g.Stream.Ingress
	assumed := fmt.Sprintf("routers have anti-affinity on the topologies %v alone, as in cluster-ingress-operator %s",
		rules.ApartOn, rules.Commit)
	g.Info.Add(labinfo.Info{Assumed: []string{assumed}})
	parts, ctx := errgroup.WithContext(ctx)
	parts.Go(func() error { return evict(ctx, cluster) })
	parts.Go(func() error {
		return cluster.Serve(ctx, "ingress operator", routers{cluster}.pass, evidence.IngressControllers,
			evidence.Infrastructures)
	})
	return parts.Wait()
}

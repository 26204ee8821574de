package barehub

import (
	"context"
	"maps"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/pool"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Lender knows which servers an order takes, and where to get them.
type Lender struct {
	// Pool is its socket.
	Pool     string
	Host     *plane.Host
	Launcher *launcher.Launcher
}

// Wants describes the hub, and then any spoke. The hub has every kind of the user's folder of CRDs.
func (l Lender) Wants(ctx context.Context, order labinfo.Order) (wants []pool.Want, err error) {
	stream := facts.Of(order.Version)
	servers, err := l.Host.Binaries.Get(ctx, stream.KubeMinor)
	if err != nil {
		return nil, err
	}
	add := func(kinds component.Kinds, given []*apiextensionsv1.CustomResourceDefinition) error {
		definitions, err := l.Host.Definitions(stream, kinds, given)
		if err != nil {
			return err
		}
		want, err := pool.NewWant(servers, definitions)
		wants = append(wants, want)
		return err
	}
	loaded, err := plane.ReadCRDs(l.Host.CRDs, stream.Stream)
	if err == nil {
		err = add(order.Kinds.With(component.Find(order.Component).In(component.Bare).Kinds),
			append(slices.Collect(maps.Values(loaded)), l.Launcher.CRDsOf(order.Component)...))
	}
	if err == nil && order.Spoke {
		err = add(order.SpokeKinds, nil)
	}
	return wants, err
}

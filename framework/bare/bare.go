// Package bare is the topology that is a hub's API server and nothing else, with the record's component on it.
// Its specs play the component's neighbours by writing their objects, so it exists only in the lab. Each case gets it
// afresh.
package bare

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/redact"
)

// Hub is the topology.
type Hub struct {
	Cluster
	// Spoke is a second API server, if the spec asked for one.
	Spoke *Cluster

	env      *topology.Env
	order    labinfo.Order
	fixtures []file
	values   Values
	settings labinfo.Settings
	lab      *labinfo.Client
	faults   labinfo.Faults
	early    []verdict.Fault
	handlers map[string]http.Handler
	servers  []*http.Server
	past     past
}

// Values are what a fixture, which is a Go template, can use.
type Values struct {
	// Namespace is that of objects which name none.
	Namespace string
	// SpokeKubeconfig is the text of one that is for the component. Write it as {{quote .SpokeKubeconfig}}.
	SpokeKubeconfig string
	// Values are the component's own.
	Values map[string]string
}

// With is the topology with fixtures: each YAML file of a folder but bug.yaml, in the order of their names.
// Those whose name begins with "spoke" are for the spoke, and come first.
func With(fixtures fs.FS, options ...Option) func(*topology.Env) (*Hub, error) {
	return func(env *topology.Env) (*Hub, error) {
		h := &Hub{
			env:   env,
			order: labinfo.Order{Name: env.Name, Component: env.Component, Version: env.Release.Version},
			// Fixtures are read, and planned, before there is a lab to give the rest.
			values: Values{Namespace: env.Name, SpokeKubeconfig: "KUBECONFIG"},
		}
		if c := component.Find(env.Component); c != nil && c.Spoke != nil {
			h.order.Spoke, h.order.SpokeKinds = true, c.Spoke.Kinds
		}
		for _, option := range append(slices.Clone(options), Fixtures(fixtures)) {
			if err := option(h); err != nil {
				return nil, err
			}
		}
		for _, f := range h.fixtures {
			if f.forSpoke() && !h.order.Spoke {
				return nil, fmt.Errorf("%s is for a spoke: add bare.Spoke to bare.With", f.name)
			}
		}
		return h, nil
	}
}

// Kind implements topology.Topology.
func (*Hub) Kind() string { return component.Bare }

// Preflight implements topology.Topology.
func (*Hub) Preflight(context.Context, *topology.Checklist) {}

// Order is for the runner, as are UseLab, Discard and Others.
func (h *Hub) Order() labinfo.Order { return h.order }

// UseLab names the lab that Build borrows from.
func (h *Hub) UseLab(lab *labinfo.Client, faults labinfo.Faults) { h.lab, h.faults = lab, faults }

// Build implements topology.Topology.
func (h *Hub) Build(ctx context.Context) error {
	if err := h.startServers(); err != nil {
		return err
	}
	opened, err := h.lab.Open(ctx, h.order)
	if err != nil {
		return err
	}
	h.env.Config.Kubeconfig, h.values.SpokeKubeconfig = opened.Kubeconfig, opened.SpokeComponent
	redact.LearnFiles(opened.Kubeconfig)
	if h.env.Hub, err = kube.Connect(opened.Kubeconfig, ledger.Ledger{}); err != nil {
		return err
	}
	if err := h.setEarlyFaults(ctx); err != nil {
		return err
	}
	if h.values.Values, err = h.lab.Start(ctx, h.settings); err != nil {
		return err
	}
	declared := h.order.Kinds.With(component.Find(h.order.Component).In(component.Bare).Kinds)
	if err := h.open(ctx, h.env.Hub, &h.values, declared); err != nil {
		return err
	}
	if h.order.Spoke {
		redact.Learn("", []byte(opened.SpokeComponent))
		spoke, err := kube.Reach("spoke", []byte(opened.SpokeAdmin))
		if err != nil {
			return err
		}
		h.Spoke = &Cluster{}
		if err := h.Spoke.open(ctx, spoke, &h.values, h.order.SpokeKinds); err != nil {
			return err
		}
	}
	if err := h.createFixtures(ctx); err != nil {
		return err
	}
	return h.remember()
}

// Restart ends the component and starts it again. The settings take the place of those from Args, Env and File.
func (h *Hub) Restart(ctx context.Context, settings labinfo.Settings) error {
	if err := h.beforeWrite(ctx); err != nil {
		return err
	}
	_, err := h.lab.Start(ctx, settings)
	return err
}

// Discard gives the servers back.
func (h *Hub) Discard() error {
	ctx, cancel := context.WithTimeout(context.Background(), h.env.Config.Timeouts.Teardown)
	defer cancel()
	defer h.stopServers()
	return h.lab.Return(ctx)
}

// Others are the API servers beside the hub's.
func (h *Hub) Others() []*kube.Cluster {
	if h.Spoke == nil {
		return nil
	}
	return []*kube.Cluster{h.Spoke.cluster}
}

// Installed implements topology.Topology.
func (h *Hub) Installed() topology.Installed { return topology.Installed{Namespace: h.env.Name} }

// Guests implements topology.Topology. The spoke's kubeconfig is in whichever Secret the fixtures put it.
func (*Hub) Guests() []*kube.Cluster { return nil }

// Evidence implements topology.Topology. It has the kinds that the case has used.
func (h *Hub) Evidence(ctx context.Context) (all []*evidence.Snapshot) {
	for _, c := range []*Cluster{&h.Cluster, h.Spoke} {
		if c != nil && c.mapper != nil {
			all = append(all, c.collect(ctx))
		}
	}
	return all
}

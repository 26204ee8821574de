// Package barehub runs one case's component, with its neighbours, on API servers that it borrows from a pool.
package barehub

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/pool"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/proxy"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// Case is what one has borrowed and started.
type Case struct {
	Lender
	Info launcher.Entry

	call launcher.Invocation
	// loans are the hub and any spoke.
	loans []*pool.Loan
	// stopProgram and stops end what was started for the case.
	stopProgram func()
	stops       []func()
}

// Open borrows the servers side by side, and starts the neighbours. Call Return even if it fails.
func (c *Case) Open(ctx context.Context, order labinfo.Order) (opened labinfo.Opened, err error) {
	if _, isReal := c.Launcher.Builds[order.Component]; !isReal {
		return opened, fmt.Errorf("the lab cannot start %s", order.Component)
	}
	wants, err := c.Wants(ctx, order)
	if err != nil {
		return opened, err
	}
	c.loans = make([]*pool.Loan, len(wants))
	var borrowing errgroup.Group
	for i, want := range wants {
		options := plane.Options{
			Name: []string{"hub", "spoke"}[i], Stream: facts.Of(order.Version), Failed: c.Info.Fail,
		}
		borrowing.Go(func() (err error) {
			c.loans[i], err = pool.Borrow(ctx, c.Pool, want, c.Host, options)
			return err
		})
	}
	if err := borrowing.Wait(); err != nil {
		return opened, err
	}
	hub := c.loans[0]
	c.Info.Add(guest.Real(hub.Plane))
	c.call = launcher.Invocation{
		Component: component.Find(order.Component).In(component.Bare), Cluster: hub.Plane, Info: c.Info, Served: true,
		Site:    component.Site{Name: order.Name, Version: order.Version, Owner: types.NamespacedName{Name: "demo"}},
		Metrics: filepath.Join(c.Host.Dir, rand.Text()[:8]+".sock"),
	}
	if order.Spoke {
		c.call.Spoke = c.loans[1].Plane
	}
	if c.call.Link, err = launcher.Connect(hub.Plane, c.call.Spoke, component.ProbePrefix+order.Name); err != nil {
		return opened, err
	}
	if spoke := c.call.Spoke; spoke != nil {
		opened.SpokeAdmin = string(spoke.AdminKubeconfig())
		opened.SpokeComponent = string(spoke.KubeconfigAt(c.call.Link.SpokePort, spoke.ComponentToken))
	}
	opened.Kubeconfig = filepath.Join(hub.Dir, "hub.kubeconfig")
	return opened, errors.Join(os.WriteFile(opened.Kubeconfig, hub.AdminKubeconfig(), 0o600),
		c.startNeighbours(ctx, order))
}

func (c *Case) startNeighbours(ctx context.Context, order labinfo.Order) error {
	hub := c.call.Cluster
	var info labinfo.Info
	for _, kinds := range []component.Kinds{c.call.Component.Kinds, order.Kinds, order.SpokeKinds} {
		if all := slices.Concat(kinds.Namespaced, kinds.ClusterScoped); all != nil && c.Host.CRDs == "" {
			info.Assumed = append(info.Assumed, fmt.Sprintf("the neighbours' kinds %v are schemaless", all))
		}
	}
	c.call.Servers = map[string]int{}
	for variable, socket := range order.Servers {
		port, stop, err := isolate.Forward(socket)
		if err != nil {
			return err
		}
		c.call.Servers[variable], c.stops = port, append(c.stops, stop)
		info.Assumed = append(info.Assumed, "the spec plays the server in "+variable)
	}
	if order.Controllers || order.Nodes > 0 {
		hub.Go(func(ctx context.Context) error { return hub.RunControllers(ctx, order.Nodes > 0) })
	}
	if order.Nodes > 0 {
		clock := kubelet.Compressed
		clock.Backdate = 0
		info.Merge(launcher.StandIns("kubelet"))
		hub.Go(func(ctx context.Context) error { return kubelet.Run(ctx, hub, clock) })
	}
	c.Info.Add(info)
	for i := range order.Nodes {
		node := kubelet.Node{
			Name: fmt.Sprint("worker-", i), Shape: facts.Shape{CPUs: 4, GiB: 16},
			Labels: map[string]string{kubelet.WorkerLabel: ""},
		}
		if err := kubelet.Register(ctx, hub, node); err != nil {
			return err
		}
	}
	return nil
}

// Start ends the program if it runs, starts it, and returns once it is ready. Whatever ends it later is published.
func (c *Case) Start(ctx context.Context, settings labinfo.Settings) (values map[string]string, err error) {
	if c.stopProgram != nil {
		c.stopProgram()
	}
	ready, failed := make(chan component.Command, 1), make(chan error, 1)
	call := c.call
	if call.WebhookPort, err = c.loans[0].WebhookPort(ctx); err != nil {
		return nil, err
	}
	call.Settings, call.Ready = settings, func(command component.Command) {
		select {
		case ready <- command:
		default:
		}
	}
	c.stopProgram = call.Cluster.Start(func(ctx context.Context) error {
		err := c.Launcher.Run(ctx, call)
		if err != nil {
			c.Info.Fail(err)
		}
		failed <- err
		return nil
	})
	select {
	case command := <-ready:
		return command.Values, nil
	case err := <-failed:
		return nil, errors.Join(err, ctx.Err())
	}
}

// Planes are those that it has borrowed.
func (c *Case) Planes() (planes []*plane.Plane) {
	for _, loan := range c.loans {
		if loan != nil {
			planes = append(planes, loan.Plane)
		}
	}
	return planes
}

// Recorder is nil if Open has failed.
func (c *Case) Recorder() *proxy.Recorder {
	if c.call.Link == nil {
		return nil
	}
	return c.call.Link.Recorder
}

// MetricsSocket leads to the program's metrics.
func (c *Case) MetricsSocket() string { return c.call.Metrics }

// Return ends the programs, and only then gives the servers back. The case has saved its evidence.
func (c *Case) Return() {
	if c.stopProgram != nil {
		c.stopProgram()
	}
	if c.call.Link != nil { // No write that a fault has held may reach a server that is being rolled back.
		c.call.Link.Close()
	}
	for _, loan := range c.loans {
		if loan != nil {
			loan.Return()
			_ = os.RemoveAll(loan.Dir) // Whatever stays goes with the lab's folder.
		}
	}
	for _, stop := range c.stops {
		stop()
	}
	c.Info.Remove()
}

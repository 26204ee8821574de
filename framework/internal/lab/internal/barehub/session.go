// Package barehub lends a hub that is only an API server to one case at a time, with a real component on it.
package barehub

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/rpc"
	"net/rpc/jsonrpc"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/kubelet"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// server is what the cases share.
type server struct {
	fleet *guest.Fleet
	// metrics is the socket for those of the case's component.
	metrics string
	// turn is held by the case that has the hub.
	turn chan struct{}
	// empty is the hub as the first case found it. furnished adds the CRDs of the component furnishedFor.
	empty, furnished plane.State
	furnishedFor     string
}

// Serve takes orders beside the hub's kubeconfig until the hub stops.
func Serve(fleet *guest.Fleet, kubeconfig string) error {
	listener, err := net.Listen("unix", labinfo.ControlSocket(kubeconfig))
	if err != nil {
		return err
	}
	s := &server{fleet: fleet, metrics: labinfo.MetricsSocket(kubeconfig), turn: make(chan struct{}, 1)}
	fleet.Hub.Go(func(ctx context.Context) error {
		context.AfterFunc(ctx, func() { _ = listener.Close() })
		for {
			connection, err := listener.Accept()
			if err != nil {
				return err
			}
			fleet.Hub.Go(func(ctx context.Context) error {
				defer context.AfterFunc(ctx, func() { _ = connection.Close() })()
				own, calls := &Lab{server: s, ctx: ctx}, rpc.NewServer()
				if err := calls.Register(own); err != nil {
					return err
				}
				calls.ServeCodec(jsonrpc.NewServerCodec(connection))
				return own.Close(struct{}{}, nil)
			})
		}
	})
	return nil
}

// Lab is one case's connection. Its exported methods are labinfo's calls.
type Lab struct {
	*server
	ctx context.Context

	mu   sync.Mutex
	open bool
	call launcher.Invocation
	// stopProgram and stops end what was started for the case.
	stopProgram func()
	stops       []func()
}

// Open waits for its turn, and starts what the order asks for.
func (l *Lab) Open(order labinfo.Order, opened *labinfo.Opened) (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c, hub := component.Find(order.Component), l.fleet.Hub
	if _, isReal := l.fleet.Launcher.Builds[order.Component]; !isReal || l.open {
		return fmt.Errorf("the lab cannot start %s", order.Component)
	}
	select {
	case l.turn <- struct{}{}:
	case <-l.ctx.Done():
		return l.ctx.Err()
	}
	l.open, l.stopProgram = true, func() {}
	l.call = launcher.Invocation{
		Component: c.In(component.Bare), Cluster: hub, Metrics: l.metrics,
		Info: l.fleet.Publisher.Entry(order.Name + ".bare"),
		Site: component.Site{Name: order.Name, Version: order.Version, Owner: types.NamespacedName{Name: "demo"}},
	}
	if err := l.furnish(l.ctx, order.Component); err != nil {
		return err
	}
	// Before the garbage collector starts, which looks for new kinds only twice a minute.
	if err := hub.AddKinds(l.ctx, order.Kinds.With(l.call.Component.Kinds)); err != nil {
		return err
	}
	if order.Spoke {
		spoke, err := l.fleet.Host.Start(l.ctx, plane.Options{
			Name: "spoke", Stream: hub.Stream, APIOnly: true, Failed: l.call.Info.Fail,
			Namespaced: order.SpokeKinds.Namespaced, ClusterScoped: order.SpokeKinds.ClusterScoped,
		})
		if err != nil {
			return err
		}
		l.call.Spoke = spoke
		opened.SpokeAdmin, opened.SpokeComponent = string(spoke.AdminKubeconfig), string(spoke.ComponentKubeconfig)
	}
	if err := l.startNeighbours(order); err != nil {
		return err
	}
	opened.Values, err = l.start(order.Settings)
	return err
}

func (l *Lab) startNeighbours(order labinfo.Order) error {
	hub := l.fleet.Hub
	var info labinfo.Info
	for _, kinds := range []component.Kinds{l.call.Component.Kinds, order.Kinds, order.SpokeKinds} {
		if all := slices.Concat(kinds.Namespaced, kinds.ClusterScoped); all != nil && l.fleet.Host.CRDs == "" {
			info.Assumed = append(info.Assumed, fmt.Sprintf("the neighbours' kinds %v are schemaless", all))
		}
	}
	l.call.Servers = map[string]int{}
	for variable, socket := range order.Servers {
		port, stop, err := isolate.Forward(socket)
		if err != nil {
			return err
		}
		l.call.Servers[variable], l.stops = port, append(l.stops, stop)
		info.Assumed = append(info.Assumed, "the spec plays the server in "+variable)
	}
	if order.Controllers || order.Nodes > 0 {
		l.stops = append(l.stops,
			hub.Start(func(ctx context.Context) error { return hub.RunControllers(ctx, order.Nodes > 0) }))
	}
	if order.Nodes > 0 {
		clock := kubelet.Compressed
		clock.Backdate = 0
		info.Merge(launcher.StandIns("kubelet"))
		l.stops = append(l.stops, hub.Start(func(ctx context.Context) error { return kubelet.Run(ctx, hub, clock) }))
	}
	for i := range order.Nodes {
		node := kubelet.Node{
			Name: fmt.Sprint("worker-", i), Shape: facts.Shape{CPUs: 4, GiB: 16},
			Labels: map[string]string{kubelet.WorkerLabel: ""},
		}
		if err := kubelet.Register(l.ctx, hub, node); err != nil {
			return err
		}
	}
	return l.call.Info.Add(l.ctx, info)
}

// start returns once the program is ready. Whatever ends it is published, for the case alone.
func (l *Lab) start(settings labinfo.Settings) (values map[string]string, err error) {
	ready, failed := make(chan component.Command, 1), make(chan error, 1)
	call := l.call
	call.Settings, call.Ready = settings, func(command component.Command) {
		select {
		case ready <- command:
		default:
		}
	}
	l.stopProgram = l.fleet.Hub.Start(func(ctx context.Context) error {
		err := l.fleet.Launcher.Run(ctx, call)
		if err != nil {
			call.Info.Fail(err)
		}
		failed <- err
		return nil
	})
	select {
	case command := <-ready:
		return command.Values, nil
	case err := <-failed:
		return nil, errors.Join(err, l.ctx.Err())
	}
}

// Restart ends the program, and starts it with other settings.
func (l *Lab) Restart(settings labinfo.Settings, _ *struct{}) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.open {
		return errors.New("the component has not been started")
	}
	l.stopProgram()
	l.call.Again = true
	_, err := l.start(settings)
	return err
}

// Close ends what Open started, and rolls the hub back for the next case.
func (l *Lab) Close(struct{}, *struct{}) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.open {
		return nil
	}
	defer func() { <-l.turn }()
	for _, stop := range append([]func(){l.stopProgram}, l.stops...) {
		stop()
	}
	var err error
	if l.call.Spoke != nil {
		err = l.call.Spoke.Destroy(l.ctx)
	}
	if l.open, l.stops = false, nil; l.ctx.Err() != nil {
		return nil
	}
	// The rollback comes first, as it takes away any webhook that would refuse the lab's own write.
	return errors.Join(err, l.reset(l.ctx), l.call.Info.Remove(l.ctx))
}

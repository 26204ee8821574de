package plane

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/cache"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// ErrPending asks for another pass soon: something is under way that no watched object will announce.
var ErrPending = errors.New("pending")

// PendingFor is ErrPending from a stand-in that knows how long it has nothing to do, unless something wakes it.
func PendingFor(d time.Duration) error { return pendingFor(d) }

type pendingFor time.Duration

func (pendingFor) Error() string { return ErrPending.Error() }
func (pendingFor) Unwrap() error { return ErrPending }

const (
	// gather lets a burst of changes share one pass.
	gather = 25 * time.Millisecond
	retry  = 100 * time.Millisecond
)

// Loop is a stand-in's controller. Each pass looks at everything, so it needs no queue of keys.
type Loop struct {
	wake chan struct{}
	// ended is done once the loop has stopped.
	ended context.Context
}

// Control runs pass now, after every change to the kinds, and again soon after any error, until the plane stops.
func (p *Plane) Control(name string, pass func(context.Context) error, kinds ...evidence.Kind) *Loop {
	loop := p.NewLoop(kinds...)
	loop.Start(p, name, pass)
	return loop
}

// NewLoop and Start are Control in two steps, for a pass that needs its own loop.
func (p *Plane) NewLoop(kinds ...evidence.Kind) *Loop {
	loop := &Loop{wake: make(chan struct{}, 1), ended: p.ctx}
	loop.Watch(p, kinds...)
	return loop
}

// Start runs the loop until the plane stops.
func (l *Loop) Start(p *Plane, name string, pass func(context.Context) error) {
	p.Go(func(ctx context.Context) error { return l.run(ctx, p, name, pass) })
}

// Serve is Control for a stand-in that runs as a component does: it returns when ctx ends.
func (p *Plane) Serve(
	ctx context.Context, name string, pass func(context.Context) error, kinds ...evidence.Kind,
) error {
	loop := &Loop{wake: make(chan struct{}, 1), ended: ctx}
	loop.Watch(p, kinds...)
	return loop.run(ctx, p, name, pass)
}

func (l *Loop) run(ctx context.Context, p *Plane, name string, pass func(context.Context) error) (failure error) {
	defer func() {
		if cause := recover(); cause != nil {
			failure = fmt.Errorf("the lab's %s panicked: %v\n%s", name, cause, debug.Stack())
		}
	}()
	var logged string
	for {
		var again <-chan time.Time
		if err := pass(ctx); err != nil {
			again = time.After(pause(err))
			if err = faults(err); err != nil && ctx.Err() == nil && err.Error() != logged {
				logged = err.Error()
				p.Logf("%s: %v", name, err)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-again:
		case <-l.wake:
			time.Sleep(gather)
		}
		select {
		case <-l.wake:
		default:
		}
	}
}

// Watch adds kinds, of any plane, whose changes wake the loop.
func (l *Loop) Watch(p *Plane, kinds ...evidence.Kind) {
	for _, kind := range kinds {
		informer := p.informers.ForResource(kind.Resource()).Informer()
		handler, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(any) { l.Wake() },
			UpdateFunc: func(any, any) { l.Wake() },
			DeleteFunc: func(any) { l.Wake() },
		})
		if err != nil {
			return // the plane has stopped
		}
		context.AfterFunc(l.ended, func() { _ = informer.RemoveEventHandler(handler) })
	}
	p.informers.Start(p.ctx.Done())
}

// Wake asks for a pass.
func (l *Loop) Wake() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// Each calls reconcile for every item, whatever the others return.
func Each[T any](ctx context.Context, items []T, reconcile func(context.Context, *T) error) error {
	var errs []error
	for i := range items {
		errs = append(errs, reconcile(ctx, &items[i]))
	}
	return errors.Join(errs...)
}

// pause is the time until the first part of a joined error needs another pass.
func pause(err error) time.Duration {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var pauses []time.Duration
		for _, part := range joined.Unwrap() {
			pauses = append(pauses, pause(part))
		}
		return slices.Min(pauses)
	}
	if known, ok := errors.AsType[pendingFor](err); ok {
		return max(time.Duration(known), gather)
	}
	return retry
}

// faults leaves out of a joined error what the next pass will mend, so that this hides nothing else from the log.
func faults(err error) error {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		var errs []error
		for _, part := range joined.Unwrap() {
			errs = append(errs, faults(part))
		}
		return errors.Join(errs...)
	}
	if errors.Is(err, ErrPending) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

package spec

import (
	"context"
	"errors"
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Fail answers a request with an error of the server's, and does not carry it out.
func (c Component) Fail(request verdict.Request) { c.set(verdict.Fail, request) }

// LoseAnswer carries a request out, and tells the component that it has timed out.
func (c Component) LoseAnswer(request verdict.Request) { c.set(verdict.LoseAnswer, request) }

// Conflict annotates the object just before a write, so that one which was made from an older version is refused.
func (c Component) Conflict(request verdict.Request) { c.set(verdict.Conflict, request) }

// LagAfter holds back the watches of a write's kind for a second, so that the component's cache lacks its own write.
func (c Component) LagAfter(request verdict.Request) { c.set(verdict.LagAfter, request) }

// KillAfter kills the component once a write is stored and before it has the answer, and starts it again.
func (c Component) KillAfter(request verdict.Request) { c.set(verdict.KillAfter, request) }

// Hold keeps a request from the server until it is released, so that the spec can write in between.
func (c Component) Hold(request verdict.Request) Held { return c.set(verdict.Hold, request) }

// Lag keeps the events of a kind from the component until they are released.
func (c Component) Lag(kind verdict.Request) Held { return c.set(verdict.Lag, kind) }

func (c Component) set(kind verdict.FaultKind, request verdict.Request) Held {
	number, err := c.run.trial.SetFault(c.ctx, verdict.Fault{Kind: kind, Request: request})
	c.run.Must(err)
	return Held{c, number}
}

// Held is a request, or a kind's events, that the lab holds back.
type Held struct {
	component Component
	number    int
}

// Reached waits until there is something to hold back.
func (h Held) Reached(ctx context.Context) {
	r := h.component.run
	r.Must(wait.For(r.paced(ctx), "the component to meet its fault", r.patience(), func(ctx context.Context) error {
		faults, err := r.trial.Faults(ctx)
		if err != nil {
			return wait.Stop(err)
		} else if fault := faults[h.number]; !fault.Fired {
			return fmt.Errorf("%s has not fired", fault)
		}
		return nil
	}))
}

// Release lets it go on.
func (h Held) Release() {
	r := h.component.run
	r.Must(r.trial.Channel.Release(h.component.ctx, h.number))
}

// awaitFaults returns once the spec's faults have fired, and those that end by themselves have ended. A request that
// met one after the last step is a sign that the component acted.
func (r *Run) awaitFaults(ctx context.Context) {
	taken, _ := r.trial.Taken()
	r.Must(wait.For(r.paced(ctx), "the component to meet its faults", r.patience(), func(ctx context.Context) error {
		faults, err := r.trial.Faults(ctx)
		if err != nil {
			return wait.Stop(err)
		}
		for _, f := range faults {
			switch {
			case f.Lasts():
				err = errors.Join(err, fmt.Errorf("%s is not over", f))
			case f.Explored: // The spec has to do without it.
			case !f.Fired:
				err = errors.Join(err, fmt.Errorf("%s has not fired", f))
			case len(taken) > 0 && f.ActedAt().After(taken[len(taken)-1].At):
				r.trial.Acted.Store(true)
			}
		}
		return err
	}))
}

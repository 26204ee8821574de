package trial

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// faults is what a case knows of its own without asking the lab.
type faults struct {
	any atomic.Bool
	// exploring guards explored, which says that the fault of repro explore has been set.
	exploring sync.Mutex
	explored  bool
}

// SetFault returns the fault's number.
func (c *Case) SetFault(ctx context.Context, fault verdict.Fault) (number int, err error) {
	switch {
	case c.Lab == nil:
		err = errors.New("a live hub has no proxy to inject it: give the case needs: lab")
	case c.Record.Topology != component.Bare:
		err = errors.New("only a bare hub takes faults, since on a cluster one would outlast its case")
	default:
		number, err = c.Channel.SetFault(ctx, fault)
	}
	if err != nil {
		return 0, fmt.Errorf("the fault %s is refused: %w", fault, err)
	}
	c.faults.any.Store(true)
	return number, nil
}

// Faults are those that have been set, by their numbers.
func (c *Case) Faults(ctx context.Context) ([]labinfo.Fault, error) {
	if !c.faults.any.Load() {
		return nil, nil
	}
	return c.Channel.Faults(ctx)
}

// BeforeWrite sets a fault whose step has come, and waits for a program that was killed if it has webhooks. Otherwise
// the cluster goes on changing while the program is down, as a real one does.
func (c *Case) BeforeWrite(ctx context.Context) error {
	if err := c.setExplored(ctx); err != nil || !c.faults.any.Load() {
		return err
	}
	if faulty := component.Find(c.Record.Component); faulty == nil || faulty.Checkout.Webhooks == nil {
		return nil
	}
	ctx, limit := wait.WithPace(ctx, wait.Pace{Interval: c.Poll()}), c.Env.Config.Timeouts.Rollout
	return wait.For(ctx, "the component to start again", limit, func(ctx context.Context) error {
		faults, err := c.Faults(ctx)
		if slices.ContainsFunc(faults, func(f labinfo.Fault) bool { return f.Kind == verdict.KillAfter && f.Lasts() }) {
			return errors.New("it is not ready")
		}
		return err
	})
}

func (c *Case) setExplored(ctx context.Context) error {
	if c.Explored == nil {
		return nil
	}
	c.faults.exploring.Lock()
	defer c.faults.exploring.Unlock()
	taken, _ := c.Taken()
	step := c.Explored.Step
	alike := slices.DeleteFunc(taken, func(s Step) bool { return s.Text != step.Text })
	if c.faults.explored || len(alike) < step.Occurrence {
		return nil
	}
	c.faults.explored = true
	_, err := c.SetFault(ctx, *c.Explored)
	return err
}

// AddFaults lists them in the result, and withdraws a verdict beside one that did not fire.
func (c *Case) AddFaults(ctx context.Context) {
	set, err := c.Faults(ctx)
	result := &c.Result
	for _, fault := range set {
		if fault.Explored { // It has been listed from the start.
			result.Faults[0] = fault.Fault
		} else {
			result.Faults = append(result.Faults, fault.Fault)
		}
	}
	if i := slices.IndexFunc(result.Faults, func(f verdict.Fault) bool { return !f.Fired }); err == nil && i >= 0 {
		err = fmt.Errorf("the fault %s did not fire, so the case shows nothing", result.Faults[i])
	}
	if err != nil && (result.Verdict.Conclusive() || result.FailsControl()) {
		result.Finding, result.Controls = verdict.Unknown("%v", err), nil
	}
}

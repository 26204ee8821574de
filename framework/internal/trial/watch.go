package trial

import (
	"context"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Watch holds a case to the rule that silence proves nothing: a verdict needs signs of life before the trigger, all
// through the case and after its last look.
type Watch struct {
	ctx      context.Context
	Monitor  *liveness.Monitor
	patience time.Duration
	started  time.Time
	// began is the start of the first stage of observing, or else of the trigger, or else of the case.
	began     time.Time
	triggered bool
	observing bool
	debugged  bool
}

// Watched runs a case's steps, and withdraws a verdict that the signs of life do not bear out.
func (c *Case) Watched(
	ctx context.Context, probes []liveness.Probe, steps func(context.Context, *Case) verdict.Finding,
) (_ verdict.Finding, unresponsive bool) {
	w := &Watch{patience: c.Env.Config.Timeouts.Rollout, started: time.Now(), began: time.Now()}
	w.debugged = c.Debugged
	w.Monitor, w.ctx = liveness.Start(ctx, c.Env.Config.Timers.Probe, probes...)
	defer w.Monitor.Stop()
	c.Watch = w
	c.Enter(verdict.Precondition)
	go c.followSteps(w.ctx)
	defer func() { _, c.Result.Stage = c.Taken() }()
	finding := Attempt(context.WithoutCancel(ctx), func() verdict.Finding { return steps(w.ctx, c) })
	if silence := w.Monitor.Err(); silence != nil {
		c.Result.Controls = nil
		return verdict.Unknown("%v", silence), true
	}
	return finding, len(w.Monitor.Signs().At) == 0 && time.Since(w.began) > w.patience
}

// CountSilence ends the case at a long one from now on, unless a breakpoint could be its cause.
func (w *Watch) CountSilence() {
	if !w.debugged {
		w.Monitor.Begin()
	}
}

// Elapsed is how long the case has been observing.
func (w *Watch) Elapsed() time.Duration { return time.Since(w.began) }

// Enter waits for a sign of life before the trigger, and holds the component to its signs from then on.
func (w *Watch) Enter(stage verdict.Stage) error {
	if stage != verdict.Trigger && stage != verdict.Observe || w.observing {
		return nil
	}
	if !w.triggered {
		// A component may still be starting, which is no silence.
		if err := w.Monitor.Await(w.ctx, time.Time{}, w.patience); err != nil {
			return err
		}
		w.CountSilence()
	}
	if w.observing = stage == verdict.Observe; w.observing || !w.triggered {
		w.began, w.triggered = time.Now(), true
	}
	return nil
}

package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/ocp-repro/ocp-repro/framework/internal/judging"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Once waits for the sign that the component has acted on the trigger, without which no judge gives a verdict. Choose
// something that the steps have changed, and that a faulty build does too.
func (r *Run) Once(ctx context.Context, sign string, subject any, matcher types.GomegaMatcher) {
	taken, _ := r.trial.Taken()
	if len(taken) == 0 {
		r.Must(errors.New("the case has no trigger: announce it with By"))
	}
	trigger := taken[len(taken)-1]
	r.Must(r.trial.Watch.Enter(verdict.Trigger))
	r.Must(wait.For(r.paced(ctx), "the sign that "+sign, r.patience(), func(ctx context.Context) error {
		l, err := see(ctx, subject, matcher)
		if r.trial.Subjects = l.of; err == nil && !l.matches {
			return errors.New(l.why)
		}
		return err
	}))
	r.reaction = min(time.Since(trigger.At), time.Since(r.restarted))
	if hub, remembers := r.trial.Topology.(topology.Remembering); remembers {
		stale, err := hub.HeldAllAlong(ctx, trigger.At, func(ctx context.Context) bool {
			l, err := see(ctx, subject, matcher)
			return l.matches && err == nil
		})
		if r.Must(err); stale {
			r.Must(fmt.Errorf("the sign that %s held before the trigger and ever since, so it shows nothing: "+
				"choose one that the component gives in answer to %q", sign, trigger.Text))
		}
	}
	r.trial.NoteSteps()
	r.trial.Acted.Store(true)
}

// patience is how long the component has to act.
func (r *Run) patience() time.Duration { return r.Timeouts.Rollout + 10*r.shortWindow() }

func (r *Run) paced(ctx context.Context) context.Context {
	return wait.WithPace(
		ctx,
		wait.Pace{Interval: r.trial.Poll(), Log: func(line string) { r.trial.Logf("  %s", line) }},
	)
}

// shortWindow is timers.settle, or longer for a component, or a machine, that has shown itself to be slow.
func (r *Run) shortWindow() time.Duration {
	window := max(r.Timers.Settle, 2*r.reaction)
	if r.trial.Quick {
		return window
	}
	return max(window, r.trial.Record.Case(r.trial.Result.Case).Window)
}

func (r *Run) window() *judging.Window {
	c, placement := r.trial, r.trial.Session.Placement(r.trial.Result.Case)
	// No wait makes a rehearsal say more.
	brief := c.Quick || c.Lab != nil && !c.Lab.IsReal(c.Record.Component)
	w := &judging.Window{
		Monitor:  r.trial.Watch.Monitor,
		Short:    r.shortWindow(),
		Live:     r.trial.LiveWindow(),
		Patience: r.Timeouts.Rollout,
		Expected: func(v verdict.Verdict) bool { return brief || placement.Expects(v) },
		LastWork: r.lastWork,
	}
	w.Provisional = func(v verdict.Verdict) {
		c.Logf("%s: provisional: %s. The record does not expect that, so it is watched for %s; --quick skips this",
			r.trial.Result.Case, v, w.Live)
	}
	return w
}

// lastWork is zero on a real hub, which has no proxy to ask.
func (r *Run) lastWork(ctx context.Context) time.Time {
	requests, _ := r.Component.Requests(ctx)
	for _, request := range slices.Backward(requests) {
		if request.Resource != "leases" && request.Resource != "events" {
			return request.At
		}
	}
	return time.Time{}
}

// judge gives the component its window, and words the verdict. The caller adds what was seen.
func (r *Run) judge(
	ctx context.Context, expected string, rule func(context.Context, *judging.Window) (judging.Ruling, error),
) verdict.Finding {
	if r.awaitFaults(ctx); !r.trial.Acted.Load() {
		r.Must(errors.New("nothing shows that the component acted after the last step: call r.Once before the judge"))
	}
	r.Stage(verdict.Observe, "%s", expected)
	r.trial.Acted.Store(true)
	ruling, err := rule(r.paced(ctx), r.window())
	r.Must(err)
	finding := verdict.Finding{Verdict: ruling.Verdict, Expected: expected, Reason: r.cause()}
	if ruling.Verdict == verdict.NotReproduced {
		finding.Reason = "The component acted on the trigger, and things were right for as long as it was watched."
		ruling.Waited = min(
			ruling.Waited,
			cmp.Or(r.trial.Waited, ruling.Waited),
		) // An earlier judge may have been briefer.
	}
	r.trial.Judged, r.trial.Waited = true, ruling.Waited
	return finding
}

func (r *Run) cause() string {
	return cmp.Or(r.trial.Record.Cause, "The component acted on the trigger, and not as expected.")
}

// Should judges that something comes right within the window, and then stays so for another.
func (r *Run) Should(ctx context.Context, expected string, subject any, matcher types.GomegaMatcher) verdict.Finding {
	return r.follow(ctx, expected, subject, matcher, (*judging.Window).Should)
}

// Stays judges that something is right, and remains so for the window.
func (r *Run) Stays(ctx context.Context, expected string, subject any, matcher types.GomegaMatcher) verdict.Finding {
	return r.follow(ctx, expected, subject, matcher, (*judging.Window).Stays)
}

func (r *Run) follow(
	ctx context.Context, expected string, subject any, matcher types.GomegaMatcher,
	rule func(*judging.Window, context.Context, judging.Look) (judging.Ruling, error),
) verdict.Finding {
	seen := &observer{subject: subject, matcher: matcher}
	defer func() { r.trial.Subjects = seen.last.of }()
	finding := r.judge(ctx, expected, func(ctx context.Context, w *judging.Window) (judging.Ruling, error) {
		return rule(w, ctx, seen.look)
	})
	if finding.Actual = seen.sentence(); !seen.last.secret {
		r.Saw(seen.last.value)
	}
	return finding
}

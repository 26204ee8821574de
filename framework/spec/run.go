package spec

import (
	"context"
	"encoding/json"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Run is one case under way. An assertion that fails ends it as inconclusive, at the stage it had reached:
// only a judge's finding can say reproduced or not-reproduced.
type Run struct {
	// Component is the one at fault, as the lab sees it.
	Component Component
	Timeouts  config.Timeouts
	Timers    config.Timers

	trial *trial.Case
	// reaction is how long it took from the last step to the sign of Once, without the time of a restart.
	reaction  time.Duration
	restarted time.Time
	controls  []control
}

func newRun(ctx context.Context, c *trial.Case) *Run {
	r := &Run{Timeouts: c.Env.Config.Timeouts, Timers: c.Env.Config.Timers, trial: c}
	r.Component = Component{r, ctx}
	r.useGomega(ctx)
	return r
}

// conclude holds a verdict to its controls, and to a sign of life after the last look.
func (r *Run) conclude(ctx context.Context, finding verdict.Finding) verdict.Finding {
	if !finding.Verdict.Conclusive() {
		return finding
	}
	r.trial.Result.Watched = &verdict.Watch{
		Seconds: verdict.Seconds(r.trial.Watch.Elapsed()),
		RanOut:  r.trial.Waited > 0,
	}
	if r.trial.Watch.CountSilence(); !r.trial.JudgedCrash {
		finding = r.checkControls(ctx, finding)
		r.Must(r.trial.Watch.Monitor.Await(ctx, time.Now(), r.Timeouts.Rollout))
	}
	return finding
}

// Stage is By for a step that begins a stage.
func (r *Run) Stage(stage verdict.Stage, format string, args ...any) {
	r.trial.Stage(stage, format, args...)
}

// Must ends the case as inconclusive if err is not nil.
func (r *Run) Must(err error) { r.trial.Must(err) }

// Skip ends the case because a stated prerequisite, such as an opt-in, is missing.
func (r *Run) Skip(format string, args ...any) { r.trial.Skip(format, args...) }

// Keep saves the snapshots that were judged, in place of those taken of the same clusters when the case ends.
func (r *Run) Keep(snapshots ...*evidence.Snapshot) {
	r.trial.Kept = append(r.trial.Kept, snapshots...)
}

// Signs are the signs of life of the component so far. Measure a quiet spell by them, not by the clock.
func (r *Run) Signs() liveness.Signs { return r.trial.Watch.Monitor.Signs() }

// Saw saves the judge's input with the evidence, as JSON, so that the verdict can be checked.
func (r *Run) Saw(observation any) {
	var err error
	r.trial.Seen, err = json.Marshal(observation)
	r.Must(err)
}

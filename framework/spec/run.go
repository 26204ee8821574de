package spec

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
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

	session *session
	result  verdict.Result
	kept    []*evidence.Snapshot
	seen    []byte
	watch   *watch
	steps   steps
	// acted is set by Once, and unset by the next step.
	acted atomic.Bool
	// reaction is how long it took from the last step to that sign, without the time of a restart.
	reaction                        time.Duration
	restarted                       time.Time
	judged, judgedCrash, otherCrash bool
	// waited is the shortest window that a shared judge's verdict rests on, or zero.
	waited   time.Duration
	controls []control
}

// ended carries a finding out of a case that cannot go on.
type ended struct{ verdict.Finding }

func newRun(s *session, caseName string) *Run {
	r := &Run{session: s, result: s.batch.unfinished(s.job, caseName)}
	r.Component = Component{r}
	return r
}

// Stage is By for a step that begins a stage.
func (r *Run) Stage(stage verdict.Stage, format string, args ...any) {
	r.enter(stage)
	ginkgo.By(fmt.Sprintf(format, args...))
	r.noteSteps()
	r.Must(r.session.store(r.result))
	if r.watch != nil {
		r.Must(r.watch.enter(stage))
	}
	if stage == verdict.Teardown { // What the lab says of a cluster goes with it.
		ctx, cancel := context.WithTimeout(context.Background(), evidenceTimeout)
		defer cancel()
		r.Must(r.session.readLab(ctx))
	}
}

// Must ends the case as inconclusive if err is not nil.
func (r *Run) Must(err error) {
	if err != nil {
		panic(ended{verdict.Unknown("%v", err)})
	}
}

// Skip ends the case because a stated prerequisite, such as an opt-in, is missing.
func (r *Run) Skip(format string, args ...any) {
	panic(ended{verdict.Finding{Verdict: verdict.Skipped, Reason: fmt.Sprintf(format, args...)}})
}

// Keep saves the snapshots that were judged, in place of those taken of the same clusters when the case ends.
func (r *Run) Keep(snapshots ...*evidence.Snapshot) { r.kept = append(r.kept, snapshots...) }

// Signs are the signs of life of the component so far. Measure a quiet spell by them, not by the clock.
func (r *Run) Signs() liveness.Signs { return r.watch.monitor.Signs() }

// Saw saves the judge's input with the evidence, as JSON, so that the verdict can be checked.
func (r *Run) Saw(observation any) {
	var err error
	r.seen, err = json.Marshal(observation)
	r.Must(err)
}

// attempt gives every way out of steps a finding.
func attempt(ctx context.Context, steps func() verdict.Finding) (finding verdict.Finding) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case ended:
			finding = cause.Finding
		default:
			finding = verdict.Unknown("the spec panicked: %v\n%s", cause, debug.Stack())
		}
		if ctx.Err() != nil && finding.Verdict != verdict.Skipped {
			finding = verdict.Unknown("interrupted or out of time; %s", finding.Reason)
		}
	}()
	return steps()
}

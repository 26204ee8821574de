package spec

import (
	"context"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// watch holds a case to the rule that silence proves nothing: a verdict needs signs of life before the trigger, all
// through the case and after its last look.
type watch struct {
	ctx      context.Context
	monitor  *liveness.Monitor
	patience time.Duration
	// began is the start of the first stage of observing, or else of the trigger, or else of the case.
	began     time.Time
	triggered bool
	observing bool
}

// watched runs a case's steps, and withdraws a verdict that the signs of life do not bear out.
func (s *session) watched(ctx context.Context, r *Run) verdict.Finding {
	probes := []liveness.Probe{liveness.APIServer(s.env.Hub)}
	if probed, ok := s.topology.(topology.Probed); ok {
		probes = append(probes, probed.Probes(s.reproducer.Component)...)
	}
	w := &watch{patience: r.Timeouts.Rollout, began: time.Now()}
	w.monitor, w.ctx = liveness.Start(ctx, r.Timers.Probe, probes...)
	defer w.monitor.Stop()
	r.watch = w
	finding := attempt(ctx, func() verdict.Finding {
		finding := s.reproducer.runCase(w.ctx, r.result.Case, r, s.topology)
		if ended := time.Now(); finding.Verdict.Conclusive() {
			r.result.Watched = &verdict.Watch{Seconds: verdict.Seconds(ended.Sub(w.began))}
			w.monitor.Begin()
			r.Must(w.monitor.Await(w.ctx, ended, w.patience))
		}
		return finding
	})
	silence := w.monitor.Err()
	if s.unresponsive = silence != nil || len(w.monitor.Signs().At) == 0 && time.Since(w.began) > w.patience; silence != nil {
		return verdict.Unknown("%v", silence)
	}
	return finding
}

func (w *watch) enter(stage verdict.Stage) error {
	if stage != verdict.Trigger && stage != verdict.Observe || w.observing {
		return nil
	}
	if !w.triggered {
		// A component may still be starting, which is no silence.
		if err := w.monitor.Await(w.ctx, time.Time{}, w.patience); err != nil {
			return err
		}
		w.monitor.Begin()
	}
	if w.observing = stage == verdict.Observe; w.observing || !w.triggered {
		w.began, w.triggered = time.Now(), true
	}
	return nil
}

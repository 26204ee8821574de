package spec

import (
	"cmp"
	"context"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/component"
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
	started  time.Time
	// began is the start of the first stage of observing, or else of the trigger, or else of the case.
	began     time.Time
	triggered bool
	observing bool
}

// watched runs a case's steps, and withdraws a verdict that the signs of life do not bear out.
func (s *session) watched(ctx context.Context, r *Run) verdict.Finding {
	w := &watch{patience: r.Timeouts.Rollout, started: time.Now(), began: time.Now()}
	w.monitor, w.ctx = liveness.Start(ctx, r.Timers.Probe, s.probes()...)
	defer w.monitor.Stop()
	r.watch = w
	r.enter(verdict.Precondition)
	r.useGomega(w.ctx)
	go r.followSteps(w.ctx)
	defer func() { _, r.result.Stage = r.taken() }()
	finding := attempt(context.WithoutCancel(ctx), func() verdict.Finding {
		finding := s.reproducer.runCase(w.ctx, r.result.Case, r, s.topology)
		if !finding.Verdict.Conclusive() {
			return finding
		}
		r.result.Watched = &verdict.Watch{Seconds: verdict.Seconds(time.Since(w.began)), RanOut: r.waited > 0}
		if w.monitor.Begin(); !r.judgedCrash {
			finding = r.checkControls(w.ctx, finding)
			r.Must(w.monitor.Await(w.ctx, time.Now(), w.patience))
		}
		return finding
	})
	silence := w.monitor.Err()
	s.unresponsive = silence != nil ||
		len(w.monitor.Signs().At) == 0 && time.Since(w.began) > w.patience
	if silence != nil {
		r.result.Controls = nil
		return verdict.Unknown("%v", silence)
	}
	return finding
}

// probes are the hub's, and one for each instance of the component at fault.
func (s *session) probes() []liveness.Probe {
	probes := []liveness.Probe{liveness.APIServer(s.env.Hub)}
	if disposable, ok := s.topology.(topology.Disposable); ok {
		for _, cluster := range disposable.Others() {
			probes = append(probes, liveness.APIServer(cluster))
		}
	}
	c := component.Find(s.reproducer.Component)
	if c == nil {
		return probes
	}
	c = cmp.Or(c.ActsThrough, c)
	add := func(name string, site component.Site) {
		site.Name, site.Version = s.env.Name, s.job.Release.Version
		probes = append(probes,
			liveness.Probe{Name: name, Ask: func(ctx context.Context) (func(context.Context) error, error) {
				return c.Probe(ctx, site)
			}})
	}
	hosting, hasGuests := s.topology.(topology.Hosting)
	switch {
	case s.reproducer.Topology == component.Bare:
		add("the "+c.Name, component.Site{Client: s.env.Hub.Unrecorded, Namespace: c.Namespace})
	case c.Guests == "":
		// A hub's own Hive or HyperShift looks at every namespace, and the run's goes with it.
		add("the hub's "+c.Name, component.Site{Client: s.env.Hub.Client, Namespace: s.topology.Installed().Namespace})
	case hasGuests && c.Guests == s.reproducer.Topology:
		for _, at := range hosting.Sites() {
			site := component.Site{Client: at.Guest.Client, Namespace: c.Namespace, Owner: at.Owner}
			if c.TalksToHub {
				site.Client, site.Namespace = s.env.Hub.Client, at.ControlPlane
			}
			add("the "+c.Name+" of "+at.Owner.Name, site)
		}
	}
	return probes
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

package spec

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/onsi/ginkgo/v2"
	ginkgotypes "github.com/onsi/ginkgo/v2/types"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// steps are what a case has announced with By.
type steps struct {
	mu    sync.Mutex
	stage verdict.Stage
	// read counts the events of Ginkgo's report that have been looked at.
	read int
	// own are those of the spec, as opposed to the runner's.
	own []step
}

type step struct {
	at   time.Time
	text string
}

func (r *Run) enter(stage verdict.Stage) {
	r.noteSteps()
	r.steps.mu.Lock()
	defer r.steps.mu.Unlock()
	r.steps.stage, r.result.Stage = stage, stage
}

// noteSteps prints the steps that are new. Ginkgo keeps them in its report, and tells nobody.
func (r *Run) noteSteps() {
	s := &r.steps
	s.mu.Lock()
	defer s.mu.Unlock()
	events := ginkgo.CurrentSpecReport().SpecEvents
	for _, event := range events[min(s.read, len(events)):] {
		if event.SpecEventType != ginkgotypes.SpecEventByStart {
			continue
		}
		// On a bare hub the fixtures are the precondition, so a step is the trigger.
		if s.stage == verdict.Precondition && r.session.reproducer.Topology == component.Bare {
			s.stage = verdict.Trigger
		}
		if s.stage != verdict.Preflight && s.stage != verdict.Provision {
			s.own = append(s.own, step{event.TimelineLocation.Time, event.Message})
		}
		r.acted.Store(false)
		r.session.print("%s: %s: %s", r.result.Case, s.stage, event.Message)
	}
	s.read = len(events)
}

// followSteps prints each step soon, also if nothing else is printed after it.
func (r *Run) followSteps(ctx context.Context) {
	for tick := time.Tick(r.poll()); ; r.noteSteps() {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// taken returns the spec's steps so far, and the stage that they have reached.
func (r *Run) taken() ([]step, verdict.Stage) {
	r.noteSteps()
	r.steps.mu.Lock()
	defer r.steps.mu.Unlock()
	return slices.Clone(r.steps.own), r.steps.stage
}

// mostWrites keeps a hot loop's picture small.
const mostWrites = 200

// drawWrites gives a result that has no picture the component's writes, beside the spec's steps.
func (r *Run) drawWrites(ctx context.Context) {
	taken, _ := r.taken()
	writes, err := r.Component.Writes(ctx)
	if err != nil || r.watch == nil || r.result.Timeline != nil || r.result.Gauges != nil {
		return
	}
	timeline := verdict.Timeline{Chart: "Writes of " + r.session.reproducer.Component, Start: r.watch.started}
	for _, s := range taken {
		timeline.Mark(s.at, "steps", s.text, false)
	}
	spans := timeline.End(time.Now())
	for _, write := range writes[:min(len(writes), mostWrites)] {
		at := verdict.Seconds(max(write.At.Sub(timeline.Start), 0))
		spans = append(spans, verdict.Span{
			Chart: timeline.Chart, Lane: write.Object(), From: at, To: at, Symptom: write.Code >= http.StatusBadRequest,
			Label: fmt.Sprintf("%s %s (%d)", write.Verb, write.Resource, write.Code),
		})
	}
	r.result.Timeline = spans
}

package trial

import (
	"context"
	"fmt"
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
	own []Step
}

// Step is one that a spec has announced.
type Step struct {
	At    time.Time
	Text  string
	Stage verdict.Stage
}

// Enter begins a stage without a word.
func (c *Case) Enter(stage verdict.Stage) {
	c.NoteSteps()
	c.steps.mu.Lock()
	defer c.steps.mu.Unlock()
	c.steps.stage, c.Result.Stage = stage, stage
}

// Stage is By for a step that begins a stage.
func (c *Case) Stage(stage verdict.Stage, format string, args ...any) {
	c.Enter(stage)
	ginkgo.By(fmt.Sprintf(format, args...))
	c.NoteSteps()
	c.Must(c.Session.Store(c.Result))
	if c.Watch != nil {
		c.Must(c.Watch.Enter(stage))
	}
	if stage == verdict.Teardown { // What the lab says of a cluster goes with it.
		ctx, cancel := context.WithTimeout(context.Background(), EvidenceTimeout)
		defer cancel()
		c.Must(c.Session.ReadLab(ctx))
	}
}

// NoteSteps prints the steps that are new. Ginkgo keeps them in its report, and tells nobody.
func (c *Case) NoteSteps() {
	s := &c.steps
	s.mu.Lock()
	defer s.mu.Unlock()
	events := ginkgo.CurrentSpecReport().SpecEvents
	for _, event := range events[min(s.read, len(events)):] {
		if event.SpecEventType != ginkgotypes.SpecEventByStart {
			continue
		}
		// On a bare hub the fixtures are the precondition, so a step is the trigger.
		if s.stage == verdict.Precondition && c.Record.Topology == component.Bare {
			s.stage = verdict.Trigger
		}
		if s.stage != verdict.Preflight && s.stage != verdict.Provision {
			s.own = append(s.own, Step{event.TimelineLocation.Time, event.Message, s.stage})
		}
		c.Acted.Store(false)
		c.Session.Print("%s: %s: %s", c.Result.Case, s.stage, event.Message)
	}
	s.read = len(events)
}

// followSteps prints each step soon, also if nothing else is printed after it. A step may have a fault to set.
func (c *Case) followSteps(ctx context.Context) {
	for tick := time.Tick(c.Poll()); ; c.NoteSteps() {
		_ = c.setExplored(ctx) // A fault that is not set does not fire, and the result says so.
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// Taken returns the spec's steps so far, and the stage that they have reached.
func (c *Case) Taken() ([]Step, verdict.Stage) {
	c.NoteSteps()
	c.steps.mu.Lock()
	defer c.steps.mu.Unlock()
	return slices.Clone(c.steps.own), c.steps.stage
}

package trial

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// AddStory adds the spec's steps to the result's timeline, with the component's writes if a lab has recorded them.
func (c *Case) AddStory(ctx context.Context) {
	taken, _ := c.Taken()
	if c.Watch == nil {
		return
	}
	writes, err := c.Writes(ctx)
	if err != nil {
		writes = nil
	}
	c.Result.Timeline = slices.Concat(c.Result.Timeline,
		story(c.Record.Component, c.Watch.started, time.Now(), taken, writes))
}

// story keeps steps and writes in the order in which they happened, which their rounded times do not tell.
func story(component string, start, end time.Time, steps []Step, writes []labinfo.Request) (spans []verdict.Span) {
	chart, writes := verdict.StoryChart+component, writes[:min(len(writes), verdict.MostWrites)]
	offset := func(at time.Time) float64 { return verdict.Seconds(max(at.Sub(start), 0)) }
	for len(steps)+len(writes) > 0 {
		if len(steps) == 0 || len(writes) > 0 && writes[0].At.Before(steps[0].At) {
			w := writes[0]
			spans, writes = append(spans, verdict.Span{
				Chart: chart, Lane: w.Object(), Label: fmt.Sprintf("%s %s (%d)", w.Verb, w.Resource, w.Code),
				From: offset(w.At), To: offset(w.At), Symptom: w.Code >= http.StatusBadRequest,
			}), writes[1:]
			continue
		}
		s, until := steps[0], end
		if steps = steps[1:]; len(steps) > 0 {
			until = steps[0].At
		}
		spans = append(spans, verdict.Span{
			Chart: chart, Lane: verdict.StepsLane, Label: s.Text, From: offset(s.At), To: offset(until), Stage: s.Stage,
		})
	}
	return spans
}

package trial

import (
	"context"
	"errors"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/story"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/redact"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// SaveStory writes the steps and a real component's writes into a folder, and gives the result its part of them.
func (c *Case) SaveStory(ctx context.Context, dir string) (err error) {
	var told labinfo.Story
	if query, notReal := c.query(); notReal == nil {
		if told, err = c.Channel.Story(ctx, query); errors.Is(err, socket.ErrGone) { // The result says so.
			return nil
		} else if err != nil {
			return err
		}
	}
	taken, _ := c.Taken()
	var events []story.Timed
	for _, step := range taken {
		events = append(events, story.Timed{Time: step.At, Event: verdict.Event{Step: step.Text, Stage: step.Stage}})
	}
	for _, write := range told.Writes {
		events = append(events, story.Timed{Time: write.At, Event: verdict.Event{Write: &write.Write}})
	}
	if events == nil {
		return nil
	}
	whole, err := redact.Struct(story.New(c.Result.StartedAt, events, slices.Clone(c.Subjects), told.LeftOut))
	if err != nil {
		return err
	}
	c.Result.Story = new(story.Excerpt(whole, c.Result.Actual))
	return story.Save(dir, whole, told.Objects)
}

package spec

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
)

// Component is a real build in the lab. Give its methods to Eventually, or to a judge.
type Component struct {
	run *Run
	// ctx is the case's.
	ctx context.Context
}

// Request is one that the component made.
type Request = labinfo.Request

// Log is the end of what the component has printed, also before a restart.
func (c Component) Log(ctx context.Context) (string, error) {
	subject.Name(ctx, "its log")
	return c.run.trial.Log(ctx)
}

// Crash says how the component ended or panicked, or is empty.
func (c Component) Crash(ctx context.Context) (string, error) { return c.run.trial.Crash(ctx) }

// Metrics is what a component on a bare hub serves at /metrics, in Prometheus' text format.
func (c Component) Metrics(ctx context.Context) (string, error) {
	subject.Name(ctx, "its metrics")
	return c.run.trial.Metrics(ctx)
}

// Requests are the component's during the case, without those about its probe.
func (c Component) Requests(ctx context.Context) ([]Request, error) { return c.run.trial.Requests(ctx) }

// Writes are the requests that change something, other than leases and events.
func (c Component) Writes(ctx context.Context) ([]Request, error) { return c.run.trial.Writes(ctx) }

// Denied are the requests that its RBAC, or a webhook, forbade.
func (c Component) Denied(ctx context.Context) ([]Request, error) {
	all, err := c.Requests(ctx)
	return slices.DeleteFunc(all, func(r Request) bool { return r.Code != http.StatusForbidden }), err
}

// Settings come after a component's own arguments and variables.
type Settings = labinfo.Settings

// Restart ends a component on a bare hub, and returns once it is ready again. The settings take the place of the
// spec's.
func (c Component) Restart(ctx context.Context, settings Settings) error {
	hub, ok := c.run.trial.Topology.(interface {
		Restart(context.Context, Settings) error
	})
	if !ok {
		return errors.New("only a component on a bare hub can be restarted")
	}
	defer c.run.trial.Watch.Monitor.Excuse()()
	err := hub.Restart(ctx, settings)
	c.run.restarted = time.Now()
	return err
}

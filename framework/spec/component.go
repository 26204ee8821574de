package spec

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Component is a real build in the lab. Give its methods to Eventually, or to a judge.
type Component struct{ run *Run }

// Request is one that the component made.
type Request = labinfo.Request

// Log is the end of what the component has printed, also before a restart.
func (c Component) Log(ctx context.Context) (string, error) { return c.run.trial.Log(ctx) }

// Crash says how the component ended or panicked, or is empty.
func (c Component) Crash(ctx context.Context) (string, error) {
	info, err := c.run.trial.LabInfo(ctx)
	if err != nil {
		return "", err
	}
	return info.Crashes[c.run.trial.Record.Component], nil
}

// Metrics is what a component on a bare hub serves at /metrics, in Prometheus' text format.
func (c Component) Metrics(ctx context.Context) (string, error) {
	socket := labinfo.MetricsSocket(c.run.trial.Env.Config.Kubeconfig)
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/metrics", nil) // The URL is sound.
	response, err := transport.RoundTrip(request)
	if err != nil {
		return "", fmt.Errorf("it serves no metrics on its site's MetricsPort: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("asking for its metrics: %s", response.Status)
	}
	text, err := io.ReadAll(response.Body)
	return string(text), err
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
	err := hub.Restart(ctx, settings)
	c.run.restarted = time.Now()
	return err
}

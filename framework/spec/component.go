package spec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Component is a real build in the lab. Give its methods to Eventually, or to a judge.
type Component struct{ run *Run }

// Request is one that the component made.
type Request = labinfo.Request

func (c Component) info(ctx context.Context) (*labinfo.Info, error) {
	s := c.run.session
	name := s.reproducer.Component
	if s.lab == nil || s.topology == nil || !slices.Contains(s.lab.Offered, name) {
		return nil,
			wait.Stop(fmt.Errorf("only a real %s in the lab can be looked into: give the case needs: lab", name))
	}
	return labinfo.Read(ctx, s.env.Hub, cmp.Or(s.topology.Installed().Namespace, s.env.Name))
}

func (c Component) labDir() string { return filepath.Dir(c.run.session.env.Config.Kubeconfig) }

// Log is the end of what the component has printed, also before a restart.
func (c Component) Log(ctx context.Context) (string, error) {
	info, err := c.info(ctx)
	if err != nil {
		return "", err
	}
	var log string
	for _, name := range info.Logs {
		if labinfo.LogName.MatchString(name) &&
			strings.HasPrefix(path.Base(name), c.run.session.reproducer.Component+"-") {
			end, readErr := readEnd(filepath.Join(c.labDir(), name))
			log, err = log+end, errors.Join(err, readErr)
		}
	}
	return log, err
}

// Crash says how the component ended or panicked, or is empty.
func (c Component) Crash(ctx context.Context) (string, error) {
	info, err := c.info(ctx)
	if err != nil {
		return "", err
	}
	return info.Crashes[c.run.session.reproducer.Component], nil
}

// Metrics is what a component on a bare hub serves at /metrics, in Prometheus' text format.
func (c Component) Metrics(ctx context.Context) (string, error) {
	socket := labinfo.MetricsSocket(c.run.session.env.Config.Kubeconfig)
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

// Requests are the component's during the case, from the audit logs, without those about its probe.
func (c Component) Requests(ctx context.Context) ([]Request, error) {
	subject.Name(ctx, "its requests")
	info, err := c.info(ctx)
	if err != nil {
		return nil, err
	}
	s := c.run.session
	s.audit.Dir = c.labDir()
	all, err := s.audit.Requests(info, component.Find(s.reproducer.Component), c.run.result.StartedAt)
	// What the component makes for the probe's object has its name too.
	return slices.DeleteFunc(all, func(r Request) bool {
		return strings.Contains(r.Namespace+"/"+r.Name, component.ProbePrefix+s.env.Name)
	}), err
}

// Writes are the requests that change something, other than leases and events.
func (c Component) Writes(ctx context.Context) ([]Request, error) {
	all, err := c.Requests(ctx)
	return slices.DeleteFunc(all, func(r Request) bool {
		return !r.Writes() || r.Resource == "leases" || r.Resource == "events"
	}), err
}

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
	hub, ok := c.run.session.topology.(interface {
		Restart(context.Context, Settings) error
	})
	if !ok {
		return errors.New("only a component on a bare hub can be restarted")
	}
	err := hub.Restart(ctx, settings)
	c.run.restarted = time.Now()
	return err
}

package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// query asks the lab about the real component.
func (c *Case) query() (labinfo.Query, error) {
	name := c.Record.Component
	if c.Lab == nil || !slices.Contains(c.Lab.Offered, name) {
		return labinfo.Query{},
			wait.Stop(fmt.Errorf("only a real %s in the lab can be looked into: give the case needs: lab", name))
	}
	namespace := cmp.Or(c.Topology.Installed().Namespace, c.Env.Name)
	return labinfo.Query{Namespace: namespace, Component: name, Since: c.Result.StartedAt}, nil
}

// queryProcess is query for what only the program's parent can know.
func (c *Case) queryProcess() (labinfo.Query, error) {
	if c.Held {
		return labinfo.Query{}, wait.Stop(errors.New("the lab sees neither the log nor the exit of a program that " +
			"you start: leave out --debug-component for a verdict"))
	}
	return c.query()
}

// Crash says how the component ended or panicked, or is empty.
func (c *Case) Crash(ctx context.Context) (string, error) {
	query, err := c.queryProcess()
	if err != nil {
		return "", err
	}
	info, err := c.Channel.Info(ctx, query.Namespace)
	return info.Crashes[query.Component], err
}

// Metrics is what the component serves at /metrics.
func (c *Case) Metrics(ctx context.Context) (string, error) {
	if _, err := c.query(); err != nil {
		return "", err
	}
	return c.Channel.Metrics(ctx)
}

// Log is the end of what the component has printed, also before a restart.
func (c *Case) Log(ctx context.Context) (text string, err error) {
	query, err := c.queryProcess()
	if err != nil {
		return "", err
	}
	logs, err := c.Channel.Logs(ctx, query)
	for _, log := range logs {
		text += log.Text
	}
	return text, err
}

// Requests are the component's during the case, without those about its probe.
func (c *Case) Requests(ctx context.Context) ([]labinfo.Request, error) {
	subject.Name(ctx, "its requests")
	query, err := c.query()
	if err != nil {
		return nil, err
	}
	all, err := c.Channel.Requests(ctx, query)
	// What the component makes for the probe's object has its name too.
	return slices.DeleteFunc(all, func(q labinfo.Request) bool {
		return strings.Contains(q.Namespace+"/"+q.Name, component.ProbePrefix+c.Env.Name)
	}), err
}

// Writes are the requests that change something, other than leases and events.
func (c *Case) Writes(ctx context.Context) ([]labinfo.Request, error) {
	all, err := c.Requests(ctx)
	return slices.DeleteFunc(all, func(q labinfo.Request) bool {
		return !q.Writes() || q.Resource == "leases" || q.Resource == "events"
	}), err
}

package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// LabInfo is what the lab now says of the real component.
func (c *Case) LabInfo(ctx context.Context) (*labinfo.Info, error) {
	name := c.Record.Component
	if c.Lab == nil || !slices.Contains(c.Lab.Offered, name) {
		return nil,
			wait.Stop(fmt.Errorf("only a real %s in the lab can be looked into: give the case needs: lab", name))
	}
	return labinfo.Read(ctx, c.Env.Hub, cmp.Or(c.Topology.Installed().Namespace, c.Env.Name))
}

func (c *Case) labDir() string { return filepath.Dir(c.Env.Config.Kubeconfig) }

// Log is the end of what the component has printed, also before a restart.
func (c *Case) Log(ctx context.Context) (string, error) {
	info, err := c.LabInfo(ctx)
	if err != nil {
		return "", err
	}
	var log string
	for _, name := range info.Logs {
		if labinfo.LogName.MatchString(name) &&
			strings.HasPrefix(path.Base(name), c.Record.Component+"-") {
			end, readErr := ReadEnd(filepath.Join(c.labDir(), name))
			log, err = log+end, errors.Join(err, readErr)
		}
	}
	return log, err
}

// Requests are the component's during the case, from the audit logs, without those about its probe.
func (c *Case) Requests(ctx context.Context) ([]labinfo.Request, error) {
	subject.Name(ctx, "its requests")
	info, err := c.LabInfo(ctx)
	if err != nil {
		return nil, err
	}
	c.Audit.Dir = c.labDir()
	all, err := c.Audit.Requests(info, component.Find(c.Record.Component), c.Result.StartedAt)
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

// logLimit is in bytes.
const logLimit = 512 << 10

// keyEnd is the rest of a private key whose first line was cut off, without which its shape is not known.
var keyEnd = regexp.MustCompile(`^[^-]*-----END [A-Z ]*PRIVATE KEY-----`)

// ReadEnd reads a log, or the end of a long one.
func ReadEnd(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return "", err
	}
	end, err := io.ReadAll(io.NewSectionReader(file, max(size-logLimit, 0), min(size, logLimit)))
	if size <= logLimit {
		return string(end), err
	}
	_, lines, _ := strings.Cut(string(end), "\n")
	// The file may itself have lost its beginning, so how much is missing is not known.
	return "[the beginning is left out]\n" + keyEnd.ReplaceAllString(lines, ""), err
}

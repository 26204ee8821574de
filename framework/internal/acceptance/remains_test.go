package acceptance_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/awsapi"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// traceable prepares repro so that every process under it works in its folder.
func traceable(t testing.TB, args ...string) *process {
	dir := ownTemp()
	return command(dir, args...).in(dir)
}

// processes gives the program of each process that works in the run's folder, or has that as its TMPDIR.
func (p *process) processes() map[int]string {
	programs := map[int]string{}
	folder := filepath.Dir(p.artifacts)
	all, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range all {
		dir, _ := os.Readlink(process + "/cwd")
		environment, _ := os.ReadFile(process + "/environ")
		if strings.HasPrefix(dir+"/", folder+"/") || bytes.Contains(environment, []byte("TMPDIR="+folder+"\x00")) {
			pid, _ := strconv.Atoi(filepath.Base(process))
			command, _ := os.ReadFile(process + "/cmdline")
			programs[pid], _, _ = strings.Cut(string(command), "\x00")
		}
	}
	return programs
}

func (p *process) survivors() []string { return slices.Collect(maps.Values(p.processes())) }

func (p *process) awaitEndOfAll(t *testing.T) {
	t.Helper()
	eventually(t, "the run's processes to end", func(context.Context) error {
		if left := p.survivors(); left != nil {
			return fmt.Errorf("%v are left after:\n%s", left, p.output())
		}
		return nil
	})
	p.wait()
}

func (p *process) pending(t *testing.T) []ledger.Entry {
	t.Helper()
	entries, err := ledger.Ledger{Dir: p.artifacts}.Pending()
	must(t, err)
	return entries
}

func (p *process) stored(t *testing.T) report.Run {
	t.Helper()
	run, err := report.Read(filepath.Join(p.artifacts, report.ResultsFile))
	must(t, err)
	return run
}

func (p *process) published(t *testing.T, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(p.artifacts, name))
	must(t, err)
	return string(content)
}

// cleanUp runs repro cleanup against the hub, in a folder that has no ledger.
func (h *hub) cleanUp(t *testing.T, args ...string) *process {
	t.Helper()
	return command(t.TempDir(), append([]string{"cleanup", "--config", h.configFile}, args...)...).launch(t).wait()
}

// holdings names what the hub and the AWS account have of a job.
func (h *hub) holdings(t *testing.T, job string) []string {
	t.Helper()
	names, err := contents(context.Background(), h.Cluster)
	must(t, err)
	return append(
		slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, job) }),
		h.inAWS(t, job)...)
}

func (h *hub) inAWS(t *testing.T, job string) (names []string) {
	t.Helper()
	if h.settings.AWS.Endpoint == "" {
		return nil
	}
	resources, err := awsapi.Remote(h.settings.AWS.Endpoint).Resources(context.Background())
	must(t, err)
	for _, resource := range resources {
		if all, _ := json.Marshal(resource); strings.Contains(string(all), job) {
			names = append(names, fmt.Sprintf("AWS %s %s", resource.Kind, resource.ID))
		}
	}
	return names
}

// ownHosts writes an inventory that shares no host with another run on the same hub.
func ownHosts(t *testing.T, password string) string {
	var hosts strings.Builder
	for i := range 4 {
		mac := net.HardwareAddr{2, 0, 0, 0, 0, 0}
		_, _ = rand.Read(mac[1:])
		fmt.Fprintf(&hosts, "- {name: host-%d, mac: %q, bmc: {address: \"redfish://bmc-%x.lab.invalid/1\", username: "+
			"root, password: %s}}\n", i, mac, []byte(mac), password)
	}
	return writeFile(t, "inventory.yaml", "hosts:\n%s", &hosts)
}

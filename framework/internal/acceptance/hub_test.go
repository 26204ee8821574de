package acceptance_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// outwait is for a run that must get as far as a fault, and then run out of time. It gives it a short time-out, and
// twice that for as long as the machine proves too busy for it.
func outwait(t *testing.T, limit time.Duration, try func(limit string) (gotThere bool)) {
	t.Helper()
	for ; !try(limit.String()); limit *= 2 {
		if t.Logf("%s was too short", limit); limit > patience/2 {
			t.Fatal("the run never got as far as its fault")
		}
	}
}

// hub is a running repro lab up. Write to it through Unrecorded.
type hub struct {
	*kube.Cluster
	configFile string
	settings   config.Config
}

// labUp starts a hub for one test.
func labUp(t testing.TB, args ...string) *hub {
	t.Helper()
	needsLab(t)
	return reach(t, start(t, append([]string{"lab", "up", "--write-config", "lab.yaml"}, args...)...))
}

var common struct {
	sync.Mutex
	hub *hub
}

// sharedLab returns a hub that parallel tests use together. Each must keep to its own runs' objects.
func sharedLab(t testing.TB) *hub {
	t.Helper()
	needsLab(t)
	common.Lock()
	defer common.Unlock()
	if common.hub == nil {
		lab := command(shared, "lab", "up", "--write-config", "lab.yaml").launch(t)
		stopAtExit(lab)
		common.hub = reach(t, lab)
	}
	return common.hub
}

func reach(t testing.TB, lab *process) *hub {
	t.Helper()
	lab.awaitOutput(t, "Press Ctrl-C")
	h := &hub{configFile: filepath.Join(lab.cmd.Dir, "lab.yaml")}
	set := flag.NewFlagSet("", flag.ContinueOnError)
	flags := config.Bind(set)
	must(t, set.Set("config", h.configFile))
	var err error
	h.settings, err = flags.Load()
	must(t, err)
	h.Cluster, err = kube.Connect(h.settings.Kubeconfig, ledger.Ledger{})
	must(t, err)
	return h
}

// run starts repro run --target live against the hub.
func (h *hub) run(t testing.TB, args ...string) *process {
	t.Helper()
	return start(t, append([]string{"run", "--target", "live", "--config", h.configFile}, args...)...)
}

// namespace returns the name that a run of one job gave its namespace and clusters.
func (p *process) namespace(t testing.TB) string {
	t.Helper()
	const before = " topology as "
	p.awaitOutput(t, before)
	_, rest, _ := strings.Cut(p.output(), before)
	return strings.Fields(rest)[0]
}

// contents names every object of a cluster, of whatever kind, but for those that expire by themselves.
func contents(ctx context.Context, cluster *kube.Cluster) (names []string, err error) {
	groups, err := discovery.NewDiscoveryClientForConfigOrDie(cluster.Config).ServerPreferredResources()
	if err != nil {
		return nil, err
	}
	api := metadata.NewForConfigOrDie(cluster.Config)
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			if resource.Kind == "Event" || resource.Kind == "Lease" {
				continue
			}
			version := schema.FromAPIVersionAndKind(group.GroupVersion, "").GroupVersion()
			list, err := api.Resource(version.WithResource(resource.Name)).List(ctx, metav1.ListOptions{})
			if err != nil {
				return nil, err
			}
			for _, item := range list.Items {
				names = append(names, resource.Kind+" "+item.Namespace+"/"+item.Name)
			}
		}
	}
	return names, nil
}

// holdsNothingOf requires that no object's name or namespace has the name of a run's job in it.
func holdsNothingOf(t testing.TB, cluster *kube.Cluster, job string) {
	t.Helper()
	names, err := contents(t.Context(), cluster)
	must(t, err)
	if left := slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, job) }); len(left) > 0 {
		t.Errorf("the %s still holds %s", cluster.Name, strings.Join(left, ", "))
	}
}

func writeFile(t testing.TB, name, format string, args ...any) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	must(t, os.WriteFile(path, fmt.Appendf(nil, format, args...), 0o600))
	return path
}

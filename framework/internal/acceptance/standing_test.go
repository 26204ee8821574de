package acceptance_test

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/sweep"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
)

// standing builds somebody else's cluster on a hub, for a run to reuse. It goes when the test ends.
func standing[T topology.Topology](
	t *testing.T, h *hub, version string, plan func(*topology.Env) (T, error), adjust func(T),
) T {
	t.Helper()
	name := "standing-" + strings.ToLower(rand.Text()[:6])
	book := ledger.Ledger{Dir: t.TempDir(), Run: name}
	cluster, err := kube.Connect(h.settings.Kubeconfig, book)
	must(t, err)
	built, err := plan(&topology.Env{
		Config:  h.settings.Clusters(),
		Name:    name,
		Release: release.Release{Version: release.MustParseVersion(version)},
		Hub:     cluster,
	})
	must(t, err)
	t.Cleanup(func() { must(t, sweep.Run(context.Background(), h.settings.Sweep(), book)) })
	adjust(built)
	must(t, built.Build(t.Context()))
	return built
}

// countIs checks how many of a cluster's objects start with prefix, as contents names them.
func countIs(ctx context.Context, cluster *kube.Cluster, prefix string, want int) error {
	names, err := contents(ctx, cluster)
	names = slices.DeleteFunc(names, func(name string) bool { return !strings.HasPrefix(name, prefix) })
	if err == nil && len(names) != want {
		return fmt.Errorf("want %d of %v", want, names)
	}
	return err
}

func readText(t testing.TB) func(path string) string {
	return func(path string) string {
		data, err := os.ReadFile(path)
		must(t, err)
		return string(data)
	}
}

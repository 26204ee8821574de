package acceptance_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// newestServers is the folder of the newest Kubernetes in the user's cache.
func newestServers(t testing.TB) string {
	newest := release.MustParseVersion(release.Supported[len(release.Supported)-1].String())
	must(t, lab.Fetch(t.Context(), "", newest, os.Stderr))
	cache, err := os.UserCacheDir()
	must(t, err)
	servers, err := filepath.Glob(filepath.Join(cache, "ocp-repro/kubernetes/1.*/kube-apiserver"))
	must(t, err)
	return filepath.Dir(servers[len(servers)-1])
}
